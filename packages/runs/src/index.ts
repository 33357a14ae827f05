export { AgentRuns } from "./agent/agent-runs.ts";
export { readRootInstructions } from "./agent/instruction-files.ts";
export type { Parent } from "./agent/parent.ts";
export type { RunMemory } from "./agent/run-memory.ts";
export { DEFAULT_SYSTEM_PROMPT } from "./agent/system-prompt.ts";
export {
  checkpointToBring,
  destinationAt,
  goalOf,
  lastFilesOf,
  previewRestoreTo,
  recordLaterState,
  stateAt,
  stateOf,
} from "./checkpoints/goals.ts";
export { restore } from "./checkpoints/restore.ts";
export type { CopyOrigin } from "./checkpoints/run-checkpoints.ts";
export { RunCheckpoints } from "./checkpoints/run-checkpoints.ts";
export { answerServers, askServers } from "./queue/lines.ts";
export { LocalQueue } from "./queue/local-queue.ts";
export type { Job, News, RunOrder, RunQueue } from "./queue/queue.ts";
export { sessionBusy, whenOver } from "./queue/queue.ts";
export { RunReports } from "./reports.ts";
export { promptOf, Runs } from "./runs.ts";
export { readOutline, readWholeJournal } from "./sessions/journal.ts";
export { noSuchRun, OpenSession } from "./sessions/open-session.ts";
export { Sessions } from "./sessions/sessions.ts";
export { SettingsResolver } from "./settings.ts";
export type { Frame, Sink } from "./streams.ts";
export { Streams } from "./streams.ts";
export type { Allowance } from "./worker/allowance.ts";
export type { Inbox } from "./worker/inbox.ts";
export type { EventLine } from "./worker/live-journal.ts";
export type { PreparedRun } from "./worker/run-writer.ts";
export type { Preparer } from "./worker/worker.ts";
export { Worker } from "./worker/worker.ts";
