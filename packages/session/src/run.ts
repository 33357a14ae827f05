import type { Recorded, Rerun, RunSummary, SessionEntry, Usage } from "@coppice/protocol";
import { leavesLeafAlone, messagesOf, textOf } from "@coppice/protocol";
import type { TrialRun } from "./experiment.ts";
import type { RunEndRecord, RunRecord } from "./records.ts";

/** What a run is for. */
export type RunKind =
  | { type: "answer" }
  /** An answer in a copy of the files, which leaves the leaf and the workspace alone. */
  | { type: "fork"; forkId: string; check?: string }
  | { type: "compact"; hint?: string }
  /** A summary of the branch that is being left, which ends at `branchEnd`. */
  | { type: "summary"; branchEnd: string }
  /** Another agent's loop, as its requests show it. */
  | { type: "recorded"; recorded: Recorded }
  /** One request in a recorded agent's own form. It runs no tool. */
  | { type: "resend"; recorded: Recorded; forkId?: string }
  /** An answer in a copy of a case's files, or on a recorded path one request, which is then graded. */
  | { type: "trial"; trial: TrialRun; recorded?: Recorded };

type KindFields = Pick<RunRecord, "fork" | "forkId" | "check" | "compact" | "summarizes" | "recorded" | "trial">;

/** Format version 1 stores the kind as separate fields. */
export function fieldsOfKind(kind: RunKind): KindFields {
  switch (kind.type) {
    case "answer":
      return { fork: false };
    case "fork":
      return { fork: true, forkId: kind.forkId, check: kind.check };
    case "compact":
      return { fork: false, compact: { hint: kind.hint } };
    case "summary":
      return { fork: false, summarizes: kind.branchEnd };
    case "recorded":
      return { fork: leavesLeafAlone(kind), recorded: kind.recorded };
    case "resend":
      return { fork: leavesLeafAlone(kind), forkId: kind.forkId, recorded: { ...kind.recorded, resent: true } };
    case "trial":
      return { fork: kind.trial.gradesOnly === true, trial: kind.trial, recorded: kind.recorded };
  }
}

export function kindOf({ forkId, check, compact, summarizes, recorded, trial }: KindFields): RunKind {
  if (trial) return { type: "trial", trial, recorded };
  if (recorded) return recorded.resent ? { type: "resend", recorded, forkId } : { type: "recorded", recorded };
  if (summarizes !== undefined) return { type: "summary", branchEnd: summarizes };
  if (compact) return { type: "compact", hint: compact.hint };
  return forkId ? { type: "fork", forkId, check } : { type: "answer" };
}

/** A run as the log has it so far. */
export interface RunState {
  readonly start: RunRecord;
  readonly entries: SessionEntry[];
  usage: Usage;
  rerun?: Rerun;
  takeovers?: number;
  end?: RunEndRecord;
}

export function lastEntryIdOf({ entries, rerun, start }: RunState): string | null {
  return entries.at(-1)?.id ?? rerun?.left?.at ?? rerun?.lastId ?? start.parentId;
}

/** Forks, summaries and recorded agents start without moving the leaf. */
export function startMovesLeaf(start: RunRecord): boolean {
  return !start.fork && !["summary", "recorded"].includes(kindOf(start).type);
}

/** Only a completed run has an answer. */
export function answerOf({ entries, end }: RunState): string {
  const reply = messagesOf(entries).findLast((message) => message.role === "assistant");
  return reply && end?.status === "completed" ? textOf(reply) : "";
}

/** `active` is what the queue says of the run, if it has it. */
export function summarizeRun(sessionId: string, run: RunState, active?: "queued" | "running" | "waiting"): RunSummary {
  const { start, end } = run;
  return {
    runId: start.id,
    sessionId,
    status: active ?? end?.status ?? "interrupted",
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
    recorded: start.recorded,
    rerun: run.rerun,
    queuedText: start.queued?.text,
  };
}
