import { existsSync } from "node:fs";
import { join } from "node:path";
import { CoppiceError, type SharedWithUsers } from "@coppice/protocol";
import { FileCheckpointStore } from "../../checkpoints/checkpoint-store.ts";
import type { LocalFolder } from "../../local/local-folder.ts";
import { LocalMachine, type LocalWorkspace } from "../../local/local-machine.ts";
import type { SandboxOptions } from "../../local/sandbox/isolation.ts";
import type { WorkspaceCopy, WorkspaceOwner } from "../../machine.ts";
import { expandHome } from "../../system/paths.ts";

export interface Setup {
  /** Tells this link from others to the same machine, each of which has a store of its own. */
  origin: string;
  sandbox: Pick<SandboxOptions, "mounts" | "env" | "network" | "limits" | "idleSeconds">;
  /** The server's API, which commands must not reach in case both machines are the same host. */
  api: { port: number; names: readonly string[] };
  /** Paths to hide, in addition to Coppice's own folder on that machine. */
  hidden: string[];
  sharedWithUsers?: Pick<SharedWithUsers, "hosts" | "sandbox">;
}

/** How a call names a workspace. */
export interface WorkspaceRef {
  owner: WorkspaceOwner;
  /** The root of one of the owner's copies. */
  copy?: string;
}

export interface FolderRef extends WorkspaceRef {
  /** Each is a subfolder of the one before. */
  below: string[];
}

/** The machine that this program runs on. Its store of states is only a cache of the server's. */
export class Host {
  readonly store: FileCheckpointStore;
  readonly machine: LocalMachine;
  readonly sessionsFolder: string;
  /** By root. */
  readonly copies = new Map<string, LocalWorkspace & WorkspaceCopy>();

  constructor(base: string, { origin, sandbox, api, hidden, sharedWithUsers }: Setup) {
    const variable = (name: string): string | undefined => process.env[name.toLowerCase()] ?? process.env[name];
    const proxies = {
      httpProxy: variable("HTTP_PROXY"),
      httpsProxy: variable("HTTPS_PROXY"),
      noProxy: variable("NO_PROXY"),
    };
    const mounts = sandbox.mounts.map((mount) => ({ ...mount, path: expandHome(mount.path) }));
    this.store = new FileCheckpointStore(join(base, `checkpoints-${origin}`));
    this.sessionsFolder = join(base, "sessions");
    this.machine = new LocalMachine(this.store, {
      sessionsFolder: this.sessionsFolder,
      hidden: [base, ...hidden],
      sharedWithUsers,
      tmpName: `tmp${process.pid}`,
      startingFiles: () => ({}),
      sandbox: { ...sandbox, mounts, outside: { api: () => api, proxies } },
    });
  }

  /** Whether its managed workspace has yet to be made. */
  lacksWorkspace(owner: WorkspaceOwner): boolean {
    return owner.workspace === undefined && !existsSync(this.machine.folderOf(owner));
  }

  async workspace({ owner, copy }: WorkspaceRef): Promise<LocalWorkspace> {
    const gone = (what: string): never => {
      throw new CoppiceError("not_found", `${what} is no longer on the machine.`);
    };
    if (copy) return this.copies.get(copy) ?? gone("This copy of the workspace");
    return this.lacksWorkspace(owner) ? gone("The workspace") : this.machine.open(owner);
  }

  async folder(ref: FolderRef): Promise<LocalFolder> {
    let folder: LocalFolder = await this.workspace(ref);
    for (const path of ref.below) folder = await folder.subfolder(path);
    return folder;
  }
}
