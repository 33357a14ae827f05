import type { AgentMessage, EventBody } from "@coppice/protocol";
import type { Run } from "./run.ts";

/** A run appends under its own last entry, never under the session's leaf. */
export function nextEntry(run: Run, entryId: string): { entryId: string; parentId: string | null } {
  return { entryId, parentId: run.path.at(-1)?.id ?? null };
}

export function messageEnd(run: Run, messageId: string, message: AgentMessage): EventBody {
  return { type: "message_end", messageId, ...nextEntry(run, messageId), message };
}

/** Announces a message that is not streamed. */
export function* wholeMessage(run: Run, message: AgentMessage, messageId = run.host.newId()): Generator<EventBody> {
  yield { type: "message_start", messageId, role: message.role };
  yield messageEnd(run, messageId, message);
}

/** Adds what the user has sent meanwhile to the path. */
export function* addSteering(run: Run): Generator<EventBody> {
  for (const { id, message } of run.host.steering.take()) yield* wholeMessage(run, message, id);
}
