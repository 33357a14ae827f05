import { homedir } from "node:os";
import type { SharedWithUsers } from "@coppice/protocol";
import type { Command } from "../../sandbox.ts";
import { cleanEnvironment, programPath } from "../../system/programs.ts";
import type { LocalFolder } from "../local-folder.ts";
import type { ServerInfo } from "./network/routing.ts";
import type { Limits } from "./supervisor/messages.ts";
import type { Launch } from "./supervisor/supervisor.ts";

/** A file or folder of the host that commands see, at the same path unless `at` names another. */
export interface Mount {
  path: string;
  at?: string;
  writable?: boolean;
}

export interface SandboxOptions {
  workspace: LocalFolder;
  /** Folders of the host. The home outlasts the sandbox, and `tmp` does not. */
  home: string;
  tmp: string;
  /** Paths that stay hidden in whatever is mounted. */
  hidden: string[];
  /** They may lie in the workspace. */
  mounts: Mount[];
  /** Variables for commands, which override the few that they always get. */
  env: Record<string, string>;
  /** Every command may reach every host. */
  network: boolean;
  outside: ServerInfo;
  limits: Limits;
  idleSeconds: number;
  /**
   * A user's sandbox: it runs nothing without namespaces, publishes no port, and gets none of the host's git settings.
   */
  isUsers?: boolean;
  /** Users' commands may not run here, and must use another machine. */
  isClosedToUsers?: boolean;
}

/** What every sandbox is given. */
export type SandboxSettings = Omit<SandboxOptions, "workspace" | "home" | "tmp" | "hidden">;

/** A user's sandbox gets only those of the administrator's variables, folders and private hosts that are shared. */
export function settingsForUsers(
  settings: SandboxSettings,
  shared?: Pick<SharedWithUsers, "hosts" | "sandbox">,
): SandboxSettings {
  return {
    ...settings,
    isUsers: true,
    env: shared?.sandbox ? settings.env : {},
    mounts: shared?.sandbox ? settings.mounts.map((mount) => ({ ...mount, writable: false })) : [],
    outside: { ...settings.outside, onlyPrivateHosts: shared?.hosts ?? [] },
  };
}

export type Rights = Pick<Command, "network" | "hosts" | "git" | "irreversible" | "uncopied"> & {
  /** Do not publish the command's servers on the host's loopback, even when every host is allowed. */
  isUnpublished?: boolean;
  /** It may serve on this port of the host. Only asked for where there are no namespaces. */
  port?: number;
};

/** What stands between a sandbox's commands and the host. */
export interface Isolation {
  readonly isIsolated: boolean;
  /** Its commands have a `/tmp`, a loopback and processes of their own. */
  readonly hasNamespaces: boolean;
  /** It changes when a running supervisor's mounts are out of date, so that it has to be replaced. */
  fingerprint(rights: Rights): Promise<string>;
  launch(rights: Rights): Promise<Launch>;
  /** Called before a command. Call the returned function after it, to undo and report what could not be prevented. */
  watch(rights: Rights): Promise<(output: string) => Promise<string[]>>;
}

/** For a system with no sandbox: commands run on the host, kept only from the server's environment. */
export function noIsolation({ workspace, tmp, env }: SandboxOptions): Isolation {
  return {
    isIsolated: false,
    hasNamespaces: false,
    fingerprint: async () => "",
    launch: async () => ({
      program: process.execPath,
      args: [programPath("supervisor")],
      cwd: workspace.root,
      env: { ...cleanEnvironment(), HOME: homedir(), TMPDIR: tmp, ...env },
    }),
    watch: async () => async () => [],
  };
}
