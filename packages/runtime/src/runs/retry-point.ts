import { isPrompt } from "@coppice/agent";
import { isUnfinished, type SessionEntry, toolCallsOf } from "@coppice/protocol";
import { lastEntryIdOf, type RunState, type SessionState } from "@coppice/store";
import type { Launch } from "./begin.ts";

function leavesWorkToDo(entry: SessionEntry): boolean {
  if (entry.type === "verdict") return !!entry.sentBack;
  if (entry.type !== "message" || entry.message.role !== "assistant") return true;
  return !isUnfinished(entry.message) && toolCallsOf(entry.message).length > 0;
}

/** A completed run is answered anew from its prompt. An unfinished one goes on from its last good entry. */
export function retryPoint({ start, entries, end }: RunState): string | null {
  // A run that only summarises has no middle to go on from: past its summary, nothing is left to do.
  if (start.compact || start.summarizes) return start.parentId;
  const [first] = entries;
  const from = end?.status === "completed" ? (isPrompt(first) ? first : undefined) : entries.findLast(leavesWorkToDo);
  return from?.id ?? start.parentId;
}

/** Taking an unfinished run on from where the workspace stands is going on, though its last entry is passed over. */
export function filesOfRetry({ files }: SessionState, run: RunState): "keep" | undefined {
  return run.end?.status !== "completed" && files.standsAt === lastEntryIdOf(run) ? "keep" : undefined;
}

/** A fork that has not been picked is tried again as a fork, so that the leaf and the workspace still stay as they are. */
export function forkOfRetry(state: SessionState, { start, entries: [first] }: RunState): Launch["fork"] {
  if (!start.forkId || (first && state.pathTo(state.leafId).includes(first))) return undefined;
  return { id: start.forkId, check: start.check };
}
