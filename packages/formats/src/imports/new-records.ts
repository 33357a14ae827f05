import { hash, randomUUID } from "node:crypto";
import { isPrompt, isUnfinished, makeRunId, messageIn, type SessionEntry, toolCallsOf } from "@coppice/protocol";
import { type LogRecord, lastEntryIdOf, type RunEndRecord, type RunRecord, type SessionState } from "@coppice/session";
import { inSlices } from "@coppice/session/slices";
import type { RecordedRun } from "./format.ts";
import type { SoundConversation } from "./repair.ts";

interface ImportedRun extends Pick<RecordedRun, "start" | "usage"> {
  last: SessionEntry;
  outcome?: Pick<RunEndRecord, "status" | "error" | "check" | "timestamp">;
}

/** The session that entries go into. */
interface Target {
  id: string;
  /** Absent for a new session. */
  state?: SessionState;
  /** The user has entries of their own here. New runs are then marked as forks, which move neither the leaf nor the files. */
  hasOwnEntries: boolean;
}

const SAFE_SUFFIX = /^[\w-]{1,40}$/;

function isFinalReply(entry: SessionEntry): boolean {
  const message = messageIn(entry);
  return message?.role === "assistant" && (isUnfinished(message) || !toolCallsOf(message).length);
}

/** Keeps a run's role, which a replay needs. The agent's command is not imported, since the page offers to run it. */
function agentOf({ recorded }: RunRecord, { fork }: RunRecord): Partial<RunRecord> {
  if (!recorded) return {};
  const { role, toolCallId, client, resent } = recorded;
  return { recorded: { role, toolCallId, client, resent }, fork: fork || role !== "main" };
}

/** Gives each new entry its `runId`, and remembers the runs. */
class RunMaker {
  readonly runs = new Map<string, ImportedRun>();
  /** By last entry, the runs that may go on from there. */
  readonly #open = new Map<string | null, ImportedRun>();
  readonly #answered = new Set<string | null>();
  readonly #followed = new Set<string | null>();

  constructor(
    private readonly source: SoundConversation,
    private readonly target: Target,
  ) {}

  async assign(entries: readonly SessionEntry[]): Promise<void> {
    for (const entry of entries) {
      this.#followed.add(entry.parentId);
      if (!isPrompt(entry) && entry.type !== "branch_summary") this.#answered.add(entry.parentId);
    }
    for await (const slice of inSlices(entries)) {
      for (const entry of slice) {
        const run = this.source.runs ? this.#recorded(entry) : this.#inferred(entry);
        entry.runId = run?.start.id;
        if (!run) continue;
        run.last = entry;
        this.runs.set(run.start.id, run);
        const message = messageIn(entry);
        if (message?.role === "assistant") run.start.model ||= message.model;
      }
    }
  }

  endOf({ start, last, outcome }: ImportedRun): RunEndRecord {
    const end = { type: "run_end", runId: start.id, timestamp: last.timestamp, leafId: last.id } as const;
    if (outcome) return { ...end, ...outcome };
    const message = messageIn(last);
    const stopReason = message?.role === "assistant" ? message.stopReason : undefined;
    if (stopReason === "error") {
      const reason =
        this.source.errors?.get(last.id) ?? "The model's reply failed. The imported file does not say why.";
      return { ...end, status: "failed", error: { code: "provider_error", message: reason } };
    }
    if (stopReason === "aborted") return { ...end, status: "cancelled" };
    const wasCompactedAway = last.type === "compaction" && this.#followed.has(last.id);
    if (start.compact || wasCompactedAway || isFinalReply(last)) return { ...end, status: "completed" };
    return { ...end, status: this.#followed.has(last.id) ? "cancelled" : "interrupted" };
  }

  #start(suffix: string, { parentId, timestamp }: SessionEntry): RunRecord {
    const { id, hasOwnEntries } = this.target;
    const settings = { systemPrompt: this.source.systemPrompt };
    return { type: "run", id: makeRunId(id, suffix), parentId, timestamp, fork: hasOwnEntries, model: "", settings };
  }

  /** Neither a fork's command nor the choice of model is taken from a file. */
  #recorded(entry: SessionEntry): ImportedRun | undefined {
    const recorded = entry.runId === undefined ? undefined : this.source.runs?.get(entry.runId);
    if (!recorded) return undefined;
    const { id, timestamp, model, settings, compact, summarizes } = recorded.start;
    const given = id.slice(id.lastIndexOf(".") + 1);
    const suffix = SAFE_SUFFIX.test(given) ? given : hash("sha256", id).slice(0, 12);
    const start = this.#start(suffix, entry);
    const told = { timestamp, model, compact, summarizes };
    const { end, usage } = recorded;
    return (
      this.runs.get(start.id) ?? {
        start: { ...start, ...told, ...agentOf(recorded.start, start), settings: { ...settings, model: undefined } },
        last: entry,
        usage,
        outcome: end && { status: end.status, error: end.error, check: end.check, timestamp: end.timestamp },
      }
    );
  }

  /** A run goes from a prompt down to the next. Where the tree forks, the first child carries it on. */
  #inferred(entry: SessionEntry): ImportedRun | undefined {
    const leadsToNextPrompt = isPrompt(entry) && this.#followed.has(entry.id) && !this.#answered.has(entry.id);
    if (entry.type === "branch_summary" || leadsToNextPrompt) return undefined;
    let run = isPrompt(entry) ? undefined : (this.#open.get(entry.parentId) ?? this.#importedBefore(entry.parentId));
    if (run && entry.type === "compaction" && isFinalReply(run.last)) run = undefined;
    if (run) this.#open.delete(entry.parentId);
    else {
      run = { start: this.#start(randomUUID().slice(-12), entry), last: entry };
      if (entry.type === "compaction") run.start.compact = {};
    }
    if (!run.start.compact) this.#open.set(entry.id, run);
    return run;
  }

  /** The source may have been in the middle of a run when it was last imported. */
  #importedBefore(parentId: string | null): ImportedRun | undefined {
    const { state, hasOwnEntries } = this.target;
    const last = parentId === null || hasOwnEntries ? undefined : state?.entriesById.get(parentId);
    const run = state?.runOf(last);
    if (!last || !run || run.start.compact || this.runs.has(run.start.id)) return undefined;
    return lastEntryIdOf(run) === parentId ? { start: { ...run.start }, last } : undefined;
  }
}

interface Addition {
  records: LogRecord[];
  entryCount: number;
  /** Where the session's leaf is to be once the records are in. */
  leafId: string | null;
}

/** What a session lacks of a conversation: everything, if it has no `state` yet. */
export async function newRecords(source: SoundConversation, id: string, state?: SessionState): Promise<Addition> {
  const entries = source.entries.filter((entry) => !state?.entriesById.has(entry.id));
  const hasOwnEntries = !!state && state.entries.length > source.entries.length - entries.length;
  const maker = new RunMaker(source, { id, state, hasOwnEntries });
  await maker.assign(entries);

  const records: LogRecord[] = [];
  const started = new Set(state?.runs.keys());
  for await (const slice of inSlices(entries)) {
    for (const entry of slice) {
      const { id: entryId, timestamp, runId = "" } = entry;
      const run = maker.runs.get(runId);
      if (run && !started.has(runId)) {
        started.add(runId);
        records.push(run.start);
        for (const usage of run.usage ?? []) records.push({ type: "usage", timestamp, runId, usage });
      }
      records.push(entry);
      if (run?.last === entry) records.push(maker.endOf(run));
      const label = source.labels?.get(entryId);
      if (label) records.push({ type: "label", timestamp, entryId, label });
    }
  }
  const hasGoneBack = state?.entries.some(({ parentId }) => parentId === state.leafId);
  const leafId = state && (hasOwnEntries || hasGoneBack) ? state.leafId : source.leafId;
  return { records, entryCount: entries.length, leafId };
}
