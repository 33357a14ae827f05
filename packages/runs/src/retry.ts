import type { RetryRequest, SessionEntry, ToolCall, ToolResultMessage } from "@coppice/protocol";
import { CoppiceError, isPrompt, isUnfinished, messageIn, messagesOf, toolCallsOf } from "@coppice/protocol";
import type { RunState, SessionState } from "@coppice/session";
import { kindOf, lastEntryIdOf } from "@coppice/session";
import type { Job } from "./queue/queue.ts";

function leavesWorkToDo(entry: SessionEntry): boolean {
  if (entry.type === "verdict") return !!entry.sentBack;
  if (entry.type !== "message" || entry.message.role !== "assistant") return true;
  return !isUnfinished(entry.message) && toolCallsOf(entry.message).length > 0;
}

/** A completed run is answered anew from its prompt. An unfinished one goes on from its last good entry. */
function retryPoint({ start, entries, end }: RunState): string | null {
  const [first] = entries;
  const from = end?.status === "completed" ? (isPrompt(first) ? first : undefined) : entries.findLast(leavesWorkToDo);
  return from?.id ?? start.parentId;
}

/** Only the recorded agent can run a reply's calls, so the reply itself is asked for again. */
function beforeReply(state: SessionState, entryId: string | null): string | null {
  const entry = state.entriesById.get(entryId ?? "");
  return entry && messageIn(entry)?.role === "assistant" ? entry.parentId : entryId;
}

/** The job that tries a run again. */
export function retryOf(
  state: SessionState,
  run: RunState,
  { files: askedFiles, takeOver }: Pick<RetryRequest, "files" | "takeOver">,
): Pick<Job, "kind" | "parentId" | "files"> {
  const kind = kindOf(run.start);
  // If the files are as an unfinished run left them, they stay so, even when the retry starts from an earlier entry.
  const goesOn = run.end?.status !== "completed" && state.files.standsAt === lastEntryIdOf(run);
  const files = askedFiles ?? (goesOn ? "keep" : undefined);
  if (kind.type === "compact" || kind.type === "summary") return { kind, parentId: run.start.parentId, files };
  const { recorded } = run.start;
  if (recorded) {
    if (takeOver) return { kind: { type: "answer" }, parentId: retryPoint(run), files };
    return { kind: { type: "resend", recorded }, parentId: beforeReply(state, retryPoint(run)) };
  }
  // A fork that has not been picked stays a fork, so that the leaf and the workspace are still left alone.
  const isPicked = (): boolean => state.pathTo(state.leafId).some((entry) => entry === run.entries[0]);
  const staysFork = kind.type === "fork" && !askedFiles && !isPicked();
  return { kind: staysFork ? kind : { type: "answer" }, parentId: retryPoint(run), files };
}

/** The job that does one call of a run again, in the place of its result. */
export function redoOf(state: SessionState, run: RunState, toolCallId: string): Pick<Job, "parentId" | "redo"> {
  const path = state.pathTo(lastEntryIdOf(run));
  const callsIn = (entry: SessionEntry): ToolCall[] => (entry.type === "message" ? toolCallsOf(entry.message) : []);
  const reply = path.findLast((entry) => callsIn(entry).some(({ id }) => id === toolCallId));
  const calls = reply ? callsIn(reply) : [];
  const index = calls.findIndex(({ id }) => id === toolCallId);
  const call = calls[index];
  if (!reply || !call) throw new CoppiceError("not_found", "The call that started that sub-agent is gone.");

  // The current branch may have newer results of the reply's other calls, from retries of those.
  const branch = [state.pathTo(state.leafId), path].find((each) => each.slice(0, -1).includes(reply)) ?? [reply];
  const below = branch.slice(branch.indexOf(reply) + 1);
  const end = below.findIndex((entry) => messageIn(entry)?.role !== "toolResult");
  const results = end < 0 ? below : below.slice(0, end);
  const resultOf = ({ id }: ToolCall): ToolResultMessage | undefined =>
    messagesOf(results).find(
      (result): result is ToolResultMessage => result.role === "toolResult" && result.toolCallId === id,
    );
  const later = calls.slice(index + 1).flatMap((next) => {
    const result = resultOf(next);
    return result ? { call: next, result } : [];
  });
  const before = calls.slice(0, index).filter(resultOf).length;
  return { parentId: (results[before - 1] ?? reply).id, redo: { call, later } };
}
