import { createParser, type EventSourceMessage } from "eventsource-parser";
import { Failure } from "./failure.ts";

const MAX_KEPT_BODY = 64 * 1024;

function isProgress({ event, data }: EventSourceMessage): boolean {
  return data !== "" && event !== "ping" && event !== "keepalive";
}

async function readWithin(
  reader: ReadableStreamDefaultReader<Uint8Array>,
  ms: number,
): Promise<Uint8Array | undefined> {
  let timer: NodeJS.Timeout | undefined;
  try {
    return await new Promise((resolve, reject) => {
      timer = setTimeout(() => reject(new Failure("stalled")), Math.ceil(ms));
      reader.read().then(
        ({ value }) => resolve(value),
        (error: unknown) => reject(new Failure("cut", error)),
      );
    });
  } finally {
    clearTimeout(timer);
  }
}

/**
 * The server-sent events of a response, one batch for each read from the network. Throws `Failure`, also when only
 * comments and pings have come for `stallMs`.
 */
export async function* readEvents(response: Response, stallMs: number): AsyncGenerator<EventSourceMessage[]> {
  const batch: EventSourceMessage[] = [];
  const parser = createParser({ onEvent: (event) => batch.push(event) });
  const decoder = new TextDecoder();
  let hasEvents = false;
  let start = "";
  let deadline = performance.now() + stallMs;
  const reader = response.body?.getReader();
  try {
    while (reader) {
      const left = deadline - performance.now();
      if (left <= 0) throw new Failure("stalled");
      const bytes = await readWithin(reader, left);
      if (!bytes) break;
      const text = decoder.decode(bytes, { stream: true });
      parser.feed(text);
      hasEvents ||= batch.length > 0;
      if (!hasEvents && start.length < MAX_KEPT_BODY) start += text;
      if (!batch.some(isProgress)) continue;
      yield batch.splice(0);
      // Set after the yield: the time that the caller takes is not the server's.
      deadline = performance.now() + stallMs;
    }
  } finally {
    // A stream that has failed rejects this with the error that was just thrown.
    await reader?.cancel().catch(() => undefined);
  }
  // Some servers leave out the blank line after their last event.
  parser.feed("\n");
  if (batch.length > 0) return yield batch;
  if (hasEvents) return;
  // The content type alone does not decide: some servers stream under a wrong one.
  const claimsToStream = response.headers.get("content-type")?.includes("text/event-stream");
  throw new Failure(claimsToStream ? "cut" : "not_a_stream", start);
}
