import { createParser, type EventSourceMessage } from "eventsource-parser";
import { Failure } from "./failure.ts";

const MAX_KEPT_BODY = 64 * 1024;

/** The server-sent events of a response, one batch for each read from the network. Throws `Failure`. */
export async function* readEvents(response: Response): AsyncGenerator<EventSourceMessage[]> {
  const batch: EventSourceMessage[] = [];
  const parser = createParser({ onEvent: (event) => batch.push(event) });
  const decoder = new TextDecoder();
  let hasEvents = false;
  let start = "";
  try {
    for await (const bytes of response.body ?? []) {
      const text = decoder.decode(bytes, { stream: true });
      parser.feed(text);
      hasEvents ||= batch.length > 0;
      if (batch.length > 0) yield batch.splice(0);
      else if (!hasEvents && start.length < MAX_KEPT_BODY) start += text;
    }
  } catch (error) {
    throw new Failure("cut", error);
  }
  // Some servers leave out the blank line after their last event.
  parser.feed("\n");
  if (batch.length > 0) return yield batch;
  if (hasEvents) return;
  // The content type alone does not decide: some servers stream under a wrong one.
  const claimsToStream = response.headers.get("content-type")?.includes("text/event-stream");
  throw new Failure(claimsToStream ? "cut" : "not_a_stream", start);
}
