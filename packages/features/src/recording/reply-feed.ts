import type { ReplyEnd, Turn } from "./turn.ts";
import type { ReplyReader } from "./wire/reply-reader.ts";
import type { UpstreamReply } from "./wire/upstream.ts";

interface Feed {
  newReader(): ReplyReader;
  /** Does work in the session's backlog, unless the request is not being recorded. */
  record(work: (turn: Turn) => Promise<void>): Promise<unknown>;
  signal: AbortSignal;
  /** Called as soon as the reply is stored, which may be before its bytes end. */
  settle(turn: Turn, end: ReplyEnd): Promise<void>;
}

/** Gathers a reply's bytes as they pass, and parses them from the backlog. Resolves once all are parsed. */
export function feedReply({ body }: UpstreamReply, { newReader, record, signal, settle }: Feed): Promise<void> {
  let reader: ReplyReader | undefined;
  const unread: Buffer[] = [];
  let [firstTime, lastTime] = [0, 0];

  async function take(turn: Turn, end?: { cut: unknown }): Promise<void> {
    const [bytes, from, to] = [Buffer.concat(unread.splice(0)), firstTime, lastTime];
    reader ??= newReader();
    if (reader.outcome) return;
    if (bytes.length) await turn.grow(from, await reader.read(bytes));
    if (end) await turn.grow(to, reader.end(end.cut));
    if (reader.outcome) await settle(turn, await turn.store(to, reader.outcome, signal.aborted));
  }

  return new Promise((resolve) => {
    const onEnd = (cut?: unknown): void => {
      lastTime = Date.now();
      void record((turn) => take(turn, { cut })).then(() => resolve());
    };
    if (body.errored) return onEnd(body.errored);
    body.once("end", onEnd).once("error", onEnd);
    body.on("data", (chunk: Buffer) => {
      lastTime = Date.now();
      if (unread.push(chunk) > 1) return;
      firstTime = lastTime;
      void record(take).then(() => reader ?? unread.splice(0));
    });
  });
}
