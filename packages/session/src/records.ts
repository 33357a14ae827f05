import {
  AllowRule,
  CheckResult,
  compiled,
  Delegation,
  departureFields,
  Explanation,
  Failure,
  FinalStatus,
  isObject,
  MessageEntry,
  PermissionMode,
  Recorded,
  RecordingSettings,
  RunSettings,
  SessionEntry,
  Upload,
  Usage,
} from "@coppice/protocol";
import * as z from "zod";
import { ExperimentRecord, GradedRecord, TrialRun } from "./experiment.ts";

export const FORMAT_VERSION = 1;

const timestamp = z.string();
/** Names a stored object. Messages never hold one, so garbage collection only searches the other records. */
const Hash = z.string().regex(/^[0-9a-f]{64}$/);

export const CheckpointRecord = z.object({
  type: z.literal("checkpoint"),
  timestamp,
  entryId: z.string().nullable(),
  /** Not the entry's own state, but what the workspace had become when it was left. */
  later: z.literal(true).optional(),
  /** Either the state, or why there is none. */
  state: Hash.optional(),
  problem: z.string().optional(),
  /** After a tool: the state before it, and how many files differ. */
  from: Hash.optional(),
  changed: z.number().optional(),
  /** How many uploads there had been by then. Default: all before this record. */
  uploadCount: z.number().optional(),
  /** When the files were read, in ms. Default: `timestamp`. */
  takenAt: z.number().optional(),
  /** In a fork's copy: the state that the workspace itself had when the fork began. */
  base: Hash.optional(),
});
export type CheckpointRecord = z.infer<typeof CheckpointRecord>;

export const RestoreRecord = z.object({
  type: z.literal("restore"),
  timestamp,
  id: z.string(),
  before: Hash,
  target: Hash,
  /** When `before` was taken, in ms. Default: `timestamp`. */
  takenAt: z.number().optional(),
  paths: z.array(z.string()).optional(),
  /** Where the workspace stands once it has ended. Absent: at no entry. */
  standsAt: z.string().nullable().optional(),
  /** An upload replaced a file. It is stored as a restore so that it can be undone, and has no `restore_end`. */
  byUpload: z.literal(true).optional(),
  /** Set if the change came from running this tool by hand, which is stored in the same way as an upload. */
  byTool: z.string().optional(),
});
export type RestoreRecord = z.infer<typeof RestoreRecord>;

export const UploadRecord = z.object({
  type: z.literal("upload"),
  ...Upload.shape,
  /** Absent if the file was too large to keep. */
  copy: z.object({ hash: Hash, size: z.number(), mode: z.number() }).optional(),
});
export type UploadRecord = z.infer<typeof UploadRecord>;

export const FileRecord = z.discriminatedUnion("type", [
  CheckpointRecord,
  RestoreRecord,
  z.object({ type: z.literal("restore_end"), timestamp, id: z.string(), changed: z.number() }),
  UploadRecord,
]);
export type FileRecord = z.infer<typeof FileRecord>;

export const SessionHeader = z.object({
  type: z.literal("session"),
  version: z.int().positive(),
  id: z.string(),
  createdAt: z.string().default(""),
  title: z.string().optional(),
  workspace: z.string().optional(),
  key: z.string().optional(),
  /** A user's id. Absent: the administrator, or the one user of a server that has no others. */
  owner: z.string().optional(),
  permissions: PermissionMode.optional(),
  /** The session that this one belongs to, such as a trial's experiment. It is listed only there. */
  partOf: z.string().optional(),
  /** The session in whose workspace it works, if that is not its own. */
  workspaceOf: z.string().optional(),
  /** Where its workspace is. Absent: on the server itself. */
  machine: z.string().optional(),
  subagent: Delegation.optional(),
});
export type SessionHeader = z.infer<typeof SessionHeader>;

export function newHeader(fields: Omit<SessionHeader, "type" | "version">): SessionHeader {
  return { type: "session", version: FORMAT_VERSION, ...fields };
}

export const RunRecord = z.object({
  type: z.literal("run"),
  id: z.string(),
  parentId: z.string().nullable(),
  timestamp,
  /** Its entries do not move the leaf. With the next five fields and `compact`, it stores a `RunKind`. */
  fork: z.boolean(),
  forkId: z.string().optional(),
  check: z.string().optional(),
  summarizes: z.string().optional(),
  recorded: Recorded.optional(),
  trial: TrialRun.optional(),
  model: z.string(),
  /** Where its requests went. Absent for the demo model, an imported run, and one that the first release stored. */
  sentTo: z.object({ provider: z.string(), host: z.string() }).optional(),
  settings: RunSettings,
  compact: z.object({ hint: z.string().optional() }).optional(),
  requestId: z.string().optional(),
  /** It waits for a server, which writes this record again when it takes the run. `text` is that of its prompt. */
  queued: z.object({ text: z.string() }).optional(),
  /** The run ended before it was prepared, so its parent entry's files were never restored. */
  unprepared: z.literal(true).optional(),
});
export type RunRecord = z.infer<typeof RunRecord>;

export const RunEndRecord = z.object({
  type: z.literal("run_end"),
  runId: z.string(),
  timestamp,
  status: FinalStatus,
  leafId: z.string().nullable(),
  error: Failure.optional(),
  check: CheckResult.optional(),
});
export type RunEndRecord = z.infer<typeof RunEndRecord>;

/** Any line of a session's log after its header. */
export const LogRecord = z.discriminatedUnion("type", [
  ...SessionEntry.options,
  RunRecord,
  RunEndRecord,
  // Another worker has the run from here on, and the one before it may write no more.
  z.object({ type: z.literal("taken_over"), timestamp, runId: z.string() }),
  z.object({ type: z.literal("usage"), timestamp, runId: z.string(), usage: Usage }),
  // A rejected answer has no `explanation`, but its usage is still recorded since it was paid for.
  z.object({ type: z.literal("explanation"), timestamp, usage: Usage, explanation: Explanation.optional() }),
  ...FileRecord.options,
  ...ExperimentRecord.options,
  GradedRecord,
  z.object({ type: z.literal("leaf"), timestamp, leafId: z.string().nullable() }),
  z.object({ type: z.literal("title"), timestamp, title: z.string() }),
  z.object({ type: z.literal("label"), timestamp, entryId: z.string(), label: z.string().nullable() }),
  z.object({
    type: z.literal("permissions"),
    timestamp,
    mode: PermissionMode.optional(),
    rules: z.array(AllowRule).optional(),
  }),
  z.object({ type: z.literal("recording"), timestamp, settings: RecordingSettings }),
  z.object({ type: z.literal("replayed"), timestamp, runId: z.string(), at: z.string() }),
  z.object({ type: z.literal("left_record"), timestamp, runId: z.string(), ...departureFields }),
  // An OpenTelemetry span has been taken in. One that comes late corrects the times and messages of `revised`.
  z.object({ type: z.literal("span"), timestamp, key: z.string(), revised: z.array(MessageEntry) }),
  // The memory changes that a fork made in these tool results have been applied.
  z.object({ type: z.literal("memories_kept"), timestamp, entryIds: z.array(z.string()) }),
  z.object({ type: z.literal("steer"), timestamp, runId: z.string(), requestId: z.string() }),
]);
export type LogRecord = z.infer<typeof LogRecord>;

/** Compiled for each record type on first use, since compiling all of them takes longer than reading most logs. */
const quickRecords = new Map<unknown, () => z.ZodType<LogRecord, LogRecord>>(
  LogRecord.options.map((schema) => [schema.shape.type.value, compiled(schema)]),
);

/** Undefined if the value is not a log record. It validates without copying, so unknown fields are kept. */
export function asLogRecord(value: unknown): LogRecord | undefined {
  const schema = isObject(value) ? quickRecords.get(value.type)?.() : undefined;
  return schema?.validate(value) ? value : undefined;
}

/** A value that is nested too deep cannot be stored, since writing it as JSON would overflow the stack. */
export function isDeeperThan(levels: number, value: unknown): boolean {
  if (typeof value !== "object" || value === null) return false;
  return levels === 0 || Object.values(value).some((inner) => isDeeperThan(levels - 1, inner));
}

export function newId(): string {
  return crypto.randomUUID().slice(-12);
}

/** Begins with the time, so that a folder's sessions sort by age. */
export function newSessionId(): string {
  return Date.now().toString(36) + newId().slice(0, 6);
}

/** The `timestamp` of a new record. */
export function now(): string {
  return new Date().toISOString();
}
