import { LocalQueue, type RunQueue } from "@coppice/runs";
import { FileStore, type Store } from "@coppice/store";
import type { Database } from "@coppice/store/postgres";
import type { Config } from "./home/config.ts";
import { openSharedSettings, type Shared } from "./home/shared-settings.ts";
import type { SharedFiles } from "./shared-files/shared-files.ts";

/** Where things are kept, and how runs reach a worker: in the home and this process, or in PostgreSQL. */
export interface Backend {
  store: Store;
  queue: RunQueue;
  database?: Database;
  shared?: Shared;
  files?: SharedFiles;
  close(): Promise<void>;
}

export async function openBackend(config: Config): Promise<Backend> {
  const { home, databaseUrl } = config;
  if (!databaseUrl) {
    const store = await FileStore.open(home.sessions);
    return { store, queue: new LocalQueue(), close: () => store.close() };
  }
  const { Database } = await import("@coppice/store/postgres");
  const { PostgresQueue } = await import("@coppice/runs/postgres");
  const database = await Database.open(databaseUrl);
  const { SharedFiles } = await import("./shared-files/shared-files.ts");
  const files = await SharedFiles.open(database, config);
  const shared = await openSharedSettings(database, config);
  if (shared.problem) console.error(shared.problem);
  const queue = await PostgresQueue.open(database, config.workers, await files.sites.named());
  return {
    store: files.store,
    queue,
    database,
    shared,
    files,
    close: () => queue.close().then(() => database.close()),
  };
}
