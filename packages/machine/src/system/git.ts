import { execFile, spawnSync } from "node:child_process";
import { existsSync } from "node:fs";
import { homedir } from "node:os";
import { delimiter, dirname, join } from "node:path";
import { isWithin } from "./paths.ts";
import { inherited, pathFolders } from "./programs.ts";

/** The top of the work tree that a folder lies in, which may be the folder itself. */
export function workTreeOf(folder: string): string | undefined {
  if (existsSync(join(folder, ".git"))) return folder;
  return folder === dirname(folder) ? undefined : workTreeOf(dirname(folder));
}

/** A repository's settings are untrusted, so override those that would make a read-only command run a program. */
function gitCall(top: string, args: string[]): [string, string[], { encoding: "utf8" }] {
  const env = {
    ...inherited(["HOME", "XDG_CONFIG_HOME", "GIT_CONFIG_GLOBAL"]),
    PATH: [...pathFolders().filter((folder) => !isWithin(top, folder)), "/usr/bin"].join(delimiter),
    GIT_DIR: join(top, ".git"),
    GIT_WORK_TREE: top,
    GIT_ALLOW_PROTOCOL: "none",
    GIT_OPTIONAL_LOCKS: "0",
  };
  const options = { cwd: top, env, maxBuffer: 256 * 2 ** 20, timeout: 20_000, encoding: "utf8" as const };
  return ["git", ["-c", "core.fsmonitor=", ...args], options];
}

/** Asks the host's git about a work tree, and gives its output, or undefined if it fails. Only for commands that read. */
export function askGit(top: string, args: string[]): Promise<string | undefined> {
  return new Promise((resolve) => execFile(...gitCall(top, args), (error, out) => resolve(error ? undefined : out)));
}

/** The same for a worker, which may block. */
export function askGitSync(top: string, args: string[]): string | undefined {
  const { status, stdout } = spawnSync(...gitCall(top, args));
  return status === 0 ? stdout : undefined;
}

export const NAME_GLOBAL_IGNORE_FILE = ["config", "--global", "--includes", "--path", "core.excludesFile"];

/** The user's own ignore file, for all their repositories, from git's answer to the above. It need not exist. */
export function globalIgnoreFile(named: string | undefined): string {
  return named?.trim() || join(process.env.XDG_CONFIG_HOME || join(homedir(), ".config"), "git/ignore");
}
