export { FileStore } from "./files/file-store.ts";
export type { Documents, JournalReader, JournalWriter, SessionTest, Store, StoredSession } from "./store.ts";
