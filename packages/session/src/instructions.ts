import type { Instructions } from "@coppice/protocol";
import { messageIn, upFrom } from "@coppice/protocol";
import type { SessionState } from "./session-state.ts";

/** What the replies on the path to an entry say of a recorded agent's instructions. Each holds only what changed. */
export function instructionsOnPath(state: SessionState, entryId: string | null): Instructions {
  let found: Instructions = {};
  for (const entry of upFrom(state.entriesById, entryId)) {
    const message = messageIn(entry);
    if (message?.role === "assistant" && message.instructions) found = { ...message.instructions, ...found };
    if (found.tools && found.systemPrompt !== undefined) break;
  }
  return found;
}

/** A recorded agent's system prompt and tools at an entry. Above its first reply, those of the reply that came next. */
export function instructionsAt(state: SessionState, entryId: string | null): Required<Instructions> {
  let found = instructionsOnPath(state, entryId);
  if (!found.tools) {
    const replies = state.entries.filter((entry) => messageIn(entry)?.role === "assistant");
    const next = replies.findLast(({ parentId }) => parentId === entryId);
    const latest = replies.findLast((entry) => !state.runOf(entry)?.start.fork);
    found = instructionsOnPath(state, (next ?? latest)?.id ?? null);
  }
  return { systemPrompt: "", tools: [], ...found };
}
