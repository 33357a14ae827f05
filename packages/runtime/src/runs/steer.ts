import { CoppiceError, type SteerRequest } from "@coppice/protocol";
import { newId } from "../ids.ts";
import type { Services } from "../services.ts";
import { steeringMessage } from "./steering-queue.ts";

/** Resolves once the message is in the journal, from which a crash brings it back. */
export function steer({ cache, activity }: Services, runId: string, { text, requestId }: SteerRequest): Promise<void> {
  return cache.useRun(runId, async (session) => {
    const live = activity.run(runId);
    if (!live?.steering.isOpen) throw new CoppiceError("run_over", "The run is over. Send the text as a new message.");
    const messageId = newId();
    live.add({ type: "steer", runId, timestamp: Date.now(), messageId, text });
    live.steering.add(steeringMessage(messageId, text));
    await live.sync();
    if (requestId) await session.append({ type: "steer", timestamp: new Date().toISOString(), runId, requestId });
  });
}
