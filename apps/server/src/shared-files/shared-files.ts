import type { LocalMachineOptions, WorkspaceOwner } from "@coppice/machine";
import { CachedCheckpointStore, FollowingMachine } from "@coppice/machine/shared";
import type { RunQueue, Sessions } from "@coppice/runs";
import { ObjectCatalog } from "@coppice/store/objects";
import type { Database } from "@coppice/store/postgres";
import type { Config } from "../home/config.ts";
import { fileLogs } from "./file-logs.ts";
import { noteOn, refuseOtherFolder } from "./notes.ts";
import { OwnSites } from "./own-sites.ts";
import { SendingStore } from "./sending-store.ts";

const MAX_CACHE_BYTES = 4 * 2 ** 30;
const WEIGH_EVERY_MS = 10 * 60 * 1000;
const TIDY_EVERY_MS = 60 * 60 * 1000;

/** Checkpoints and managed workspaces, for a server among several. */
export class SharedFiles {
  readonly states: CachedCheckpointStore;
  readonly store: SendingStore;

  private constructor(
    database: Database,
    readonly catalog: ObjectCatalog,
    readonly sites: OwnSites,
    private readonly config: Config,
  ) {
    this.states = new CachedCheckpointStore(config.home.checkpointCache, catalog);
    this.store = new SendingStore(database, catalog, this.states);
  }

  static async open(database: Database, config: Config): Promise<SharedFiles> {
    const bucket = config.bucket && (await (await import("@coppice/store/bucket")).BucketObjects.open(config.bucket));
    return new SharedFiles(
      database,
      new ObjectCatalog(database, bucket),
      new OwnSites(config.home.workspaceCopies),
      config,
    );
  }

  /** The server's own machine. From now on, what is no longer needed is cleared away. */
  makeMachine(options: LocalMachineOptions, queue: RunQueue, sessions: () => Sessions): FollowingMachine {
    const { store, states, catalog } = this;
    const machine = new FollowingMachine(
      states,
      { ...options, sessionsFolder: this.config.home.workspaceCopies },
      {
        useLog: fileLogs(store, queue, sessions),
        checkFolder: async (owner: WorkspaceOwner) => {
          await refuseOtherFolder(owner, owner.id ? await noteOn(store.documents, owner.id) : {});
          if (owner.id) this.sites.noteFolder(owner.id);
        },
      },
    );
    const removeUnused = (): Promise<void> => machine.removeUnused((id) => store.has(id));
    const tidy = async (): Promise<void> => {
      await removeUnused();
      await states.trim(MAX_CACHE_BYTES, () => store.findFileReferences());
    };
    queue.subscribe((news) => {
      if (news.type === "session_deleted") machine.discard({ id: news.sessionId }).catch(() => undefined);
      else if (news.type === "ready") removeUnused().catch(() => undefined);
    });
    tidy().catch(() => undefined);
    setInterval(() => Promise.allSettled([tidy(), catalog.collect()]), TIDY_EVERY_MS).unref();
    setInterval(() => states.trim(MAX_CACHE_BYTES).catch(() => undefined), WEIGH_EVERY_MS).unref();
    return machine;
  }
}
