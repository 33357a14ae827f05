export { FileStore } from "./files/file-store.ts";
export { noSuchSession } from "./names.ts";
export type { Documents, JournalReader, JournalWriter, ListQuery, SessionTest, Store, StoredSession } from "./store.ts";
