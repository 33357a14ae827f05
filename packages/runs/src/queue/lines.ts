import type { Duplex } from "node:stream";
import { text } from "node:stream/consumers";
import { CoppiceError, type ErrorCode, messageOf, parseJson } from "@coppice/protocol";

/** Private connections between servers, for what only one of them can do, since it has the state in memory. */
export interface Lines {
  /** Accepts the connections that other servers open under this name. Returns a function that stops accepting. */
  answer(name: string, take: (line: Duplex) => void): () => void;
  /** Waits until another server answers under this name. A line ends when either side ends it, dies or freezes. */
  call(name: string, signal: AbortSignal): Promise<Duplex>;
}

type Sent<Answer> = { answer?: Answer; error?: { code: ErrorCode; message: string } };

/** Answers each question that `askServers` sends under this name. Returns a function that stops answering. */
export function answerServers<Question>(
  { lines }: { lines?: Lines },
  name: string,
  reply: (question: Question) => unknown,
): () => void {
  const take = (line: Duplex): void => {
    let read = "";
    line.setEncoding("utf8").on("data", async (piece: string) => {
      read += piece;
      if (!piece.endsWith("\n")) return;
      const sent: Sent<unknown> = {};
      try {
        sent.answer = await reply(JSON.parse(read));
      } catch (error) {
        sent.error = { code: error instanceof CoppiceError ? error.code : "internal", message: messageOf(error) };
      }
      if (line.writable) line.end(JSON.stringify(sent));
    });
  };
  return lines?.answer(name, take) ?? (() => undefined);
}

/** Undefined if no other server takes the call within `ms`, or the one that does is gone before it answers. */
export async function askServers<Answer>(
  { lines }: { lines?: Lines },
  name: string,
  question: object,
  ms: number,
): Promise<Answer | undefined> {
  const line = await lines?.call(name, AbortSignal.timeout(ms)).catch(() => undefined);
  if (!line) return undefined;
  line.write(`${JSON.stringify(question)}\n`);
  const sent = parseJson(await text(line).catch(() => "")) as Sent<Answer> | undefined;
  if (sent?.error) throw new CoppiceError(sent.error.code, sent.error.message);
  return sent?.answer;
}
