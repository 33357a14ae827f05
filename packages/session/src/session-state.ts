import {
  type AllowRule,
  addUsage,
  type Explanation,
  type Grading,
  type MemoryChange,
  type MessageEntry,
  NO_USAGE,
  type PermissionMode,
  PLAIN_RECORDING,
  pathTo,
  RECORDING_KEY,
  type Recorded,
  type RecordingSettings,
  type SessionEntry,
  type TreePage,
  todosIn,
  toolCallsOf,
  type Upload,
  type Usage,
} from "@coppice/protocol";
import { digestOfHeader, requestOf, type SessionDigest, updateDigest } from "./digest.ts";
import { ExperimentState } from "./experiment.ts";
import { FileHistory } from "./file-history.ts";
import type { LogRecord, RunEndRecord, SessionHeader } from "./records.ts";
import type { RunState } from "./run.ts";
import { lastEntryIdOf } from "./run.ts";
import { treePageOf } from "./tree-page.ts";

const MOST_WARNINGS = 20;

/** A session as its records so far make it. Applying one costs the same however long the session is. */
export class SessionState {
  readonly digest: SessionDigest;
  readonly entries: SessionEntry[] = [];
  readonly entriesById = new Map<string, SessionEntry>();
  readonly runs = new Map<string, RunState>();
  /** The runs that have no end yet. */
  readonly unfinished = new Set<string>();
  /** The latest run that ended at each entry, which for a run that wrote none is its parent. */
  readonly runEndingAt = new Map<string | null, RunState>();
  readonly labels = new Map<string, string>();
  /** By run. */
  readonly explanations = new Map<string, Explanation>();
  readonly requests = new Map<string, string>();
  /** The keys of the OpenTelemetry spans that it holds. */
  readonly spans = new Set<string>();
  /** By entry, the changes to memory that wait for their fork to be picked. */
  readonly waitingMemories = new Map<string, MemoryChange>();
  readonly files = new FileHistory(this.entriesById);
  readonly warnings: string[] = [];
  leafId: string | null = null;
  usage = NO_USAGE;
  /** Whether any branch has a to-do list. If none has, no path needs to be searched for one. */
  hasTodos = false;
  /** Undefined while the session follows the server's default. */
  permissions?: PermissionMode;
  allowRules: AllowRule[] = [];
  /** Undefined unless it holds, or waits for, another agent's runs. */
  recording?: RecordingSettings;
  /** Set if this log holds an experiment. */
  experiment?: ExperimentState;
  /** For a trial: its latest grading, and the run that made it. */
  grading?: Grading;
  gradedBy?: string;
  /** For each entry that was lost with a damaged line, the one that takes its place as a parent. */
  readonly #replacedParents = new Map<string, string | null>();
  readonly #lastEntryOfRun = new Map<string | undefined, string>();
  /** The ids of the tool calls on every branch. An id that is not among them needs no walk of the path. */
  readonly #callIds = new Set<string>();
  readonly #lastCallSearch = new Map<string, { from?: SessionEntry; isFound: boolean }>();
  /** By entry, the uploads that a message told the model of. */
  readonly #uploadsTold = new Map<string, Upload[]>();
  #isLastRunAFork = false;

  constructor(readonly header: SessionHeader) {
    this.digest = digestOfHeader(header);
    this.permissions = header.permissions;
    if (header.key?.startsWith(RECORDING_KEY)) this.recording = PLAIN_RECORDING;
  }

  get id(): string {
    return this.header.id;
  }

  get forks(): RunState[] {
    return [...this.runs.values()].filter(({ start }) => start.forkId);
  }

  pathTo(entryId: string | null, limit?: number): SessionEntry[] {
    return pathTo(this.entriesById, entryId, limit);
  }

  treePage(offset: number, limit: number): TreePage {
    return treePageOf(this, offset, limit);
  }

  /** The entries on the path to `leafId` that are not on the path to `otherId`. */
  branchOff(leafId: string | null, otherId: string | null): SessionEntry[] {
    const other = this.pathTo(otherId);
    return this.pathTo(leafId).filter((entry, depth) => entry !== other[depth]);
  }

  /** Some servers give every call the same id, so a search stops where the last search for that id began. */
  hasCallOnPath(entryId: string | null, callId: string): boolean {
    if (!this.#callIds.has(callId)) return false;
    const last = this.#lastCallSearch.get(callId);
    const holdsIt = (entry: SessionEntry): boolean =>
      entry.type === "message" && toolCallsOf(entry.message).some(({ id }) => id === callId);
    let entry = this.entriesById.get(entryId ?? "");
    while (entry && entry !== last?.from && !holdsIt(entry)) entry = this.entriesById.get(entry.parentId ?? "");
    const isFound = !!entry && (entry !== last?.from || last.isFound);
    this.#lastCallSearch.set(callId, { from: this.entriesById.get(entryId ?? ""), isFound });
    return isFound;
  }

  /** Oldest first. */
  uploadsToldOnPath(entryId: string | null): Upload[] {
    return this.#uploadsTold.size ? this.pathTo(entryId).flatMap(({ id }) => this.#uploadsTold.get(id) ?? []) : [];
  }

  runOf(entry: SessionEntry | undefined): RunState | undefined {
    return entry?.runId === undefined ? undefined : this.runs.get(entry.runId);
  }

  /** The last run on the path to an entry, whose settings the next one inherits. */
  runAt(entryId: string | null): RunState | undefined {
    for (let id = entryId; id !== null && this.runs.size; ) {
      const entry = this.entriesById.get(id);
      const original = entry?.type === "message" && entry.editedFrom ? this.entriesById.get(entry.editedFrom) : entry;
      const run = this.runOf(original);
      if (run) return run;
      id = entry?.parentId ?? null;
    }
    return undefined;
  }

  /** The recorded agent that a run from this entry would follow. Undefined once Coppice's own has taken over. */
  recordedAt(entryId: string | null): Recorded | undefined {
    if (!this.recording) return undefined;
    const run = this.runAt(entryId);
    return run ? run.start.recorded : { role: "main" };
  }

  warn(warning: string): void {
    if (this.warnings.length < MOST_WARNINGS) this.warnings.push(warning);
    else this.warnings[MOST_WARNINGS] = "There is more damage than is listed here.";
  }

  apply(record: LogRecord): void {
    updateDigest(this.digest, record);
    const request = requestOf(record);
    if (request) this.requests.set(...request);
    switch (record.type) {
      case "title":
      case "steer":
        return;
      case "leaf":
        this.leafId = this.#existing(record.leafId, this.leafId);
        return;
      case "permissions":
        this.permissions = record.mode ?? this.permissions;
        this.allowRules = record.rules ?? this.allowRules;
        return;
      case "upload":
      case "checkpoint":
      case "restore":
      case "restore_end":
        this.files.apply(record, this.#isLastRunAFork);
        return;
      case "label":
        if (record.label === null) this.labels.delete(record.entryId);
        else this.labels.set(record.entryId, record.label);
        return;
      case "run": {
        const start = { ...record, parentId: this.#existing(record.parentId, this.leafId) };
        this.runs.set(record.id, { start, entries: [], usage: NO_USAGE });
        this.unfinished.add(record.id);
        this.#isLastRunAFork = record.fork && !record.recorded;
        if (record.recorded) this.recording ??= PLAIN_RECORDING;
        return;
      }
      case "experiment":
        this.experiment = new ExperimentState(record.plan);
        return;
      case "trial":
      case "trial_dropped":
      case "graders":
      case "experiment_end":
        this.experiment?.apply(record);
        return;
      case "graded":
        [this.grading, this.gradedBy] = [record.grading, record.runId];
        return;
      case "recording":
        this.recording = record.settings;
        return;
      case "replayed":
      case "left_record":
        this.#followRecord(record);
        return;
      case "span":
        this.spans.add(record.key);
        for (const { id, timestamp, message } of record.revised) {
          const entry = this.entriesById.get(id);
          if (entry?.type === "message") Object.assign(entry, { timestamp, message });
        }
        return;
      case "memories_kept":
        for (const id of record.entryIds) this.waitingMemories.delete(id);
        return;
      case "usage":
        this.#spend(this.runs.get(record.runId), record.usage);
        return;
      case "explanation":
        this.#spend(undefined, record.usage);
        if (record.explanation) this.explanations.set(record.explanation.runId, record.explanation);
        return;
      case "taken_over": {
        const run = this.runs.get(record.runId);
        if (run) run.takeovers = (run.takeovers ?? 0) + 1;
        return;
      }
      case "run_end":
        this.#endRun(record);
        return;
      default:
        this.#addEntry(record);
    }
  }

  #spend(run: RunState | undefined, usage: Usage | undefined): void {
    this.usage = addUsage(this.usage, usage);
    if (run) run.usage = addUsage(run.usage, usage);
  }

  /** A rerun writes no entry for the steps that it takes from the record. */
  #followRecord(record: Extract<LogRecord, { type: "replayed" | "left_record" }>): void {
    const run = this.runs.get(record.runId);
    if (!run) return;
    const at = this.#existing(record.at, lastEntryIdOf(run));
    const { replies = 0, lastId } = run.rerun ?? {};
    if (record.type === "left_record") run.rerun = { replies, lastId, left: { at, reason: record.reason } };
    else run.rerun = { replies: replies + 1, lastId: at ?? undefined };
    if (!run.start.fork) this.files.standsAt = at;
  }

  #endRun(record: RunEndRecord): void {
    const run = this.runs.get(record.runId);
    if (!run) return;
    // A later span has lengthened the run.
    if (run.end && this.runEndingAt.get(run.end.leafId) === run) this.runEndingAt.delete(run.end.leafId);
    run.end = record;
    this.unfinished.delete(record.runId);
    const lastId = this.#existing(record.leafId, lastEntryIdOf(run));
    // A fork or a summary that wrote nothing must not replace the run that ended at its parent.
    if (run.entries.length || !(run.start.fork || run.start.summarizes)) this.runEndingAt.set(lastId, run);
  }

  #addEntry(entry: SessionEntry): void {
    if (this.entriesById.has(entry.id)) {
      this.warn(`The entry ${entry.id} is written twice. The first is used.`);
      return;
    }
    const run = this.runOf(entry);
    if (entry.parentId !== null && !this.entriesById.has(entry.parentId)) {
      const fallback = this.#lastEntryOfRun.get(entry.runId) ?? (run ? run.start.parentId : this.leafId);
      this.warn(`The entry ${entry.id} lost its parent, and was joined to the entry before that.`);
      entry.parentId = this.#existing(entry.parentId, fallback);
    }
    this.entries.push(entry);
    this.entriesById.set(entry.id, entry);
    if (entry.runId !== undefined) this.#lastEntryOfRun.set(entry.runId, entry.id);
    run?.entries.push(entry);
    this.hasTodos ||= todosIn(entry) !== undefined;
    if (entry.type === "message") this.#noteMessage(entry, run);
    if (run?.start.fork) return;
    this.leafId = entry.id;
    const leavesFilesAlone = entry.type === "branch_summary" || run?.start.recorded?.resent || run?.start.trial;
    if (run?.start.unprepared && this.files.standsAt !== entry.parentId) return;
    if (entry.runId !== undefined && !leavesFilesAlone) this.files.standsAt = entry.id;
  }

  #noteMessage({ id, message }: MessageEntry, run: RunState | undefined): void {
    if (message.role === "user" && message.uploads) this.#uploadsTold.set(id, message.uploads);
    const change = message.role === "toolResult" ? message.details?.memory : undefined;
    if (change?.waits) this.waitingMemories.set(id, change);
    if (message.role !== "assistant") return;
    this.#spend(run, message.usage);
    for (const block of message.content) if (block.type === "toolCall") this.#callIds.add(block.id);
  }

  #existing(entryId: string | null, fallback: string | null): string | null {
    if (entryId === null || this.entriesById.has(entryId)) return entryId;
    if (!this.#replacedParents.has(entryId)) this.#replacedParents.set(entryId, fallback);
    return this.#replacedParents.get(entryId) ?? null;
  }
}
