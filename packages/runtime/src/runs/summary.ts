import { messagesOf, type RunSummary, textOf } from "@coppice/protocol";
import { lastEntryIdOf, type RunState } from "@coppice/store";
import type { Activity } from "../activity.ts";

/** Only a completed run has an answer. */
export function answerOf({ entries, end }: RunState): string {
  const reply = messagesOf(entries).findLast((message) => message.role === "assistant");
  return reply && end?.status === "completed" ? textOf(reply) : "";
}

export function summarizeRun(activity: Activity, sessionId: string, run: RunState): RunSummary {
  const { start, end } = run;
  const live = activity.run(start.id);
  return {
    runId: start.id,
    sessionId,
    status: live ? (live.approvals.isWaiting ? "waiting" : "running") : (end?.status ?? "interrupted"),
    parentId: start.parentId,
    leafId: lastEntryIdOf(run),
    model: start.model,
    settings: start.settings,
    usage: run.usage,
    startedAt: start.timestamp,
    endedAt: end?.timestamp,
    error: end?.error,
    forkId: start.forkId,
    check: end?.check,
  };
}
