export type { SessionDigest } from "./digest.ts";
export type { Checkpoint, FileHistory } from "./file-history.ts";
export type { CheckpointRecord } from "./file-records.ts";
export { FileStore } from "./files/file-store.ts";
export { writing } from "./files/writing.ts";
export { recognise } from "./formats/recognise.ts";
export { FORMAT_VERSION, type LogRecord, type RunEndRecord, type RunRecord, type SessionHeader } from "./records.ts";
export { isAside, lastEntryIdOf, type RunState, SessionState } from "./session-state.ts";
export type { JournalReader, JournalWriter, SessionStore } from "./session-store.ts";
