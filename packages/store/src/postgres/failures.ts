import { CoppiceError, hasCode, messageOf, systemCodeOf } from "@coppice/protocol";
import type { DatabaseError } from "pg";

/** Raised by the trigger that keeps an older server from writing. */
export const NEWER_VERSION = "CP001";

/** The connection failed, the server is starting, stopping or full, or a deadlock must be tried again. */
const PASSING_STATES = /^(08|57P0[1235]|53300|25P03|40001|40P01)/;
/** `pg` gives these no code. */
const LOST_CONNECTION =
  /^(Connection terminated|timeout expired|Client (has encountered|was closed)|Cannot use a pool)/;

export const RIGHTS_ADVICE = "Its user must own the schema coppice, or be granted CREATE on the database.";

const START_ADVICE: Record<string, string> = {
  "28P01": "Check the user and the password in COPPICE_DATABASE_URL.",
  "28000": "Check the user in COPPICE_DATABASE_URL, and the server's pg_hba.conf.",
  "3D000": "Create it, or name another in COPPICE_DATABASE_URL.",
  "42501": RIGHTS_ADVICE,
};

const isFromServer = (error: unknown): error is DatabaseError => error instanceof Error && "severity" in error;

/** Whether the operation may work when tried again. A write that failed this way may still have been made. */
export function isUnavailable(error: unknown): boolean {
  return hasCode(error, "unavailable");
}

export function unavailable(cause?: unknown): CoppiceError {
  return new CoppiceError("unavailable", "The database cannot be reached. Try again in a moment.", { cause });
}

export function newerVersion(): CoppiceError {
  const message = "The database was set up by a newer Coppice, so this one writes nothing to it. Upgrade Coppice.";
  return new CoppiceError("unsupported_version", message);
}

/** Words a failure of `pg` for the user. The original is its `cause`. */
export function failureOf(cause: unknown): CoppiceError {
  if (cause instanceof CoppiceError) return cause;
  const code = systemCodeOf(cause) ?? "";
  if (code === NEWER_VERSION) return newerVersion();
  const isPassing = isFromServer(cause)
    ? PASSING_STATES.test(code)
    : /^E(?!RR_)/.test(code) || LOST_CONNECTION.test(messageOf(cause));
  if (isPassing) return unavailable(cause);
  return new CoppiceError("storage_failed", `The database refused: ${messageOf(cause)}.`, { cause });
}

/** A start-up error for the operator. It names the host and database, and never the password. */
export function startFailureOf(error: unknown, url: string): CoppiceError {
  if (error instanceof CoppiceError && !error.cause) return error;
  const cause = error instanceof CoppiceError ? error.cause : error;
  const code = systemCodeOf(cause) ?? "";
  const advice = START_ADVICE[code] ?? "Check that PostgreSQL runs, and COPPICE_DATABASE_URL.";
  const message = `Cannot use the database ${placeOf(url)}: ${messageOf(cause) || code}. ${advice}`;
  return new CoppiceError(isUnavailable(error) ? "unavailable" : "invalid_request", message);
}

/** A URL's host and database, which may be shown. */
export function placeOf(url: string): string {
  const { host, pathname } = new URL(url);
  return host + pathname;
}
