import { CoppiceError, messageOf, systemCodeOf, type Table } from "@coppice/protocol";
import type { TextRow } from "../tables/first-rows.ts";

export const CONNECT_SECONDS = 5;
export const LOCK_SECONDS = 5;

/** Returns whether more rows are wanted. */
export type OnRow = (row: TextRow) => boolean;

/** One job's way into a database. It only reads, whatever it is given. */
export interface Connection {
  /** The query whose first column names the tables, and then the views. */
  tablesSql: string;
  /** The query for a table's columns and keys. The name is as a query would write it. */
  describeSql(table: string): string;
  /** A name from `tablesSql`, as a query would write it. */
  quote(table: string): string;
  /**
   * Hands over each row as it comes, bytes as `\x` and hex. Gives the columns, with DuckDB's names for their types.
   * `most` is how many rows may be wanted. Once `onRow` has wanted no more, the connection can only be closed.
   */
  read(sql: string, onRow: OnRow, most?: number): Promise<Table["columns"]>;
  /** Also ends, on the server, a query that is under way. */
  close(): Promise<void>;
}

export function hexOf(bytes: Uint8Array): string {
  return `\\x${Buffer.from(bytes).toString("hex")}`;
}

export function refusal(message: string): CoppiceError {
  return new CoppiceError("forbidden", message);
}

/** The SQL statements must be the last lines of the message, where the page looks for them. */
export function accountRefusal(cause: string, statements: string[]): CoppiceError {
  const remedy = "Have an administrator make an account that only reads, and put that in the URL:";
  return refusal(
    `This account is refused: ${cause}, so nothing can hold it to reading. ${remedy}\n\n${statements.join("\n")}`,
  );
}

const NO_ANSWER = `Its server did not answer within ${CONNECT_SECONDS} s`;
const UNKNOWN_HOST = "Its host's name was not found";
const CAUSES: Record<string, string> = {
  ECONNREFUSED: "Nothing listens at its host and port. Check that it is running",
  ENOTFOUND: UNKNOWN_HOST,
  EAI_AGAIN: UNKNOWN_HOST,
  ETIMEDOUT: NO_ANSWER,
  EHOSTUNREACH: "Its host cannot be reached",
  ENETUNREACH: "Its host cannot be reached",
};
/** By how a driver's message starts, where it has no code. */
const OTHER_CAUSES = [
  ["timeout expired", NO_ANSWER],
  ["Hostname/IP does not match", "Its certificate is for another host"],
  ["Server requested authentication using", "Its server takes a password only over TLS"],
] as const;

/** Uses our own wording where the system's message would reveal the address. */
export function connectionFailure(error: unknown): CoppiceError {
  const message = messageOf(error);
  const cause =
    CAUSES[systemCodeOf(error) ?? ""] ?? OTHER_CAUSES.find(([text]) => message.startsWith(text))?.[1] ?? message;
  return new CoppiceError("invalid_request", `Cannot connect to the database. ${cause.replace(/\.$/, "")}.`);
}
