export { hasCallInText } from "./call-in-text.ts";
export { carriedOn, isSelfContained, pathInReach, splitAtCompaction } from "./compacted-path.ts";
export { digestOfHeader, requestOf, SessionDigest, titleOf, updateDigest } from "./digest.ts";
export { editedEntries, editedReply, pendingCallsAt } from "./edited-entries.ts";
export { closingEvents, cutShort, entryOf, eventsOf, recordOf } from "./events.ts";
export { type Excerpt, type ExcerptSize, excerptOf, partOf, stateOfExcerpt } from "./excerpt.ts";
export type { ExperimentEnd, ExperimentPlan, ExperimentState, StoredCase, TrialRun } from "./experiment.ts";
export { machineOfTrial } from "./experiment.ts";
export type { Checkpoint, Restore } from "./file-history.ts";
export { FileHistory } from "./file-history.ts";
export { instructionsAt, instructionsOnPath } from "./instructions.ts";
export {
  asLogRecord,
  CheckpointRecord,
  FORMAT_VERSION,
  isDeeperThan,
  LogRecord,
  newHeader,
  newId,
  newSessionId,
  now,
  RunEndRecord,
  RunRecord,
  SessionHeader,
} from "./records.ts";
export type { RunKind, RunState } from "./run.ts";
export { answerOf, fieldsOfKind, kindOf, lastEntryIdOf, startMovesLeaf, summarizeRun } from "./run.ts";
export { SessionState } from "./session-state.ts";
