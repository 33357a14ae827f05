export { FileStore } from "./files/file-store.ts";
export { keptInFile } from "./files/kept-in-file.ts";
export { isSessionId, noSuchSession } from "./names.ts";
export type {
  Documents,
  Hold,
  JournalReader,
  JournalWriter,
  ListQuery,
  SessionTest,
  Store,
  StoredSession,
} from "./store.ts";
