import { type AgentEvent, type Notice, sessionIdOfRun } from "@coppice/protocol";
import type { Frame, Sink } from "@coppice/runs";
import type { Disclosures } from "../disclosure/disclosures.ts";
import { EventMask } from "../disclosure/event-mask.ts";

/**
 * Masks a stream for a link's reader. It must be fed each run from its start, since it could not recognize a secret
 * that it joins halfway. It passes on only the events after the `seq` in `after`.
 */
export function maskedSink(sink: Sink, disclosures: Disclosures, after: ReadonlyMap<string, number>): Sink {
  const masks = new Map<string, EventMask>();
  const send = async (frames: readonly Frame[]): Promise<void> => {
    const items = frames.map(({ json }): AgentEvent | Notice => JSON.parse(json));
    // A batch holds either notices, or the events of one run.
    const events = items.filter((item) => "seq" in item);
    const runId = events[0]?.runId;
    if (runId === undefined) return sink.send(frames);
    const disclosure = await disclosures.ofSession(sessionIdOfRun(runId));
    const mask = masks.get(runId) ?? new EventMask();
    masks.set(runId, mask);
    if (events.at(-1)?.type === "run_done") masks.delete(runId);
    const unseen = mask.batch(events, disclosure).filter(({ seq }) => seq > (after.get(runId) ?? 0));
    if (unseen.length)
      await sink.send(unseen.map((event) => ({ seq: event.seq, type: event.type, json: JSON.stringify(event) })));
  };
  return { ...sink, send };
}
