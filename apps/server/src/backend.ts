import { LocalQueue, type RunQueue } from "@coppice/runs";
import { FileStore, type Store } from "@coppice/store";
import type { Database } from "@coppice/store/postgres";
import type { Config } from "./home/config.ts";

/** Where things are kept, and how runs reach a worker: in the home and this process, or in PostgreSQL. */
export interface Backend {
  store: Store;
  queue: RunQueue;
  database?: Database;
  close(): Promise<void>;
}

export async function openBackend({ home, databaseUrl }: Config): Promise<Backend> {
  if (!databaseUrl) {
    const store = await FileStore.open(home.sessions);
    return { store, queue: new LocalQueue(), close: () => store.close() };
  }
  const { Database, PostgresStore } = await import("@coppice/store/postgres");
  const database = await Database.open(databaseUrl);
  const store = new PostgresStore(database);
  return { store, queue: new LocalQueue(), database, close: () => database.close() };
}
