export { FileStore } from "./files/file-store.ts";
export type { JournalReader, JournalWriter, SessionTest, Store, StoredSession } from "./store.ts";
