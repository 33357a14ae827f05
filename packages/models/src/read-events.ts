import { createParser, type EventSourceMessage } from "eventsource-parser";
import { Failure } from "./failure.ts";
import { bodyOf } from "./plain-fetch.ts";

const MAX_KEPT_BODY = 64 * 1024;

function isProgress({ event, data }: EventSourceMessage): boolean {
  return data !== "" && event !== "ping" && event !== "keepalive";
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
  const body = bodyOf(response);
  let isReading = true;
  let hasStalled = false;
  const stall = setTimeout(() => {
    // The time that the caller takes is not the server's.
    if (!isReading) return;
    hasStalled = true;
    body.destroy();
  }, stallMs);
  try {
    for await (const bytes of body) {
      const text = decoder.decode(bytes, { stream: true });
      parser.feed(text);
      hasEvents ||= batch.length > 0;
      if (!hasEvents && start.length < MAX_KEPT_BODY) start += text;
      if (!batch.some(isProgress)) continue;
      isReading = false;
      yield batch.splice(0);
      isReading = true;
      stall.refresh();
    }
  } catch (error) {
    throw hasStalled ? new Failure("stalled") : new Failure("cut", error);
  } finally {
    clearTimeout(stall);
  }
  // Some servers leave out the blank line after their last event.
  parser.feed("\n");
  if (batch.length > 0) return yield batch;
  if (hasEvents) return;
  // The content type alone does not decide: some servers stream under a wrong one.
  const claimsToStream = response.headers.get("content-type")?.includes("text/event-stream");
  throw new Failure(claimsToStream ? "cut" : "not_a_stream", start);
}
