import { randomBytes } from "node:crypto";
import { existsSync } from "node:fs";
import { lstat, readdir, readFile, readlink, realpath, rename, stat, symlink, writeFile } from "node:fs/promises";
import { homedir } from "node:os";
import { basename, dirname, join, resolve } from "node:path";
import { isCacheFolder } from "../../../checkpoints/scan/cache-folders.ts";
import { askGit, globalIgnoreFile, NAME_GLOBAL_IGNORE_FILE, workTreeOf } from "../../../system/git.ts";
import { isWithin } from "../../../system/paths.ts";
import type { LocalFolder } from "../../local-folder.ts";
import type { Mount, Rights } from "../isolation.ts";

const MOST_BYTES = 64_000;

async function readSmallFile(file: string): Promise<string | undefined> {
  const stats = await stat(file).catch(() => undefined);
  return stats?.isFile() && stats.size <= MOST_BYTES ? readFile(file, "utf8").catch(() => undefined) : undefined;
}

/** Where the path that `pattern` finds in a file really leads, from that file's folder. */
async function pathNamedIn(file: string, pattern: RegExp): Promise<string | undefined> {
  const named = pattern.exec((await readSmallFile(file)) ?? "")?.[1];
  return named && realpath(resolve(dirname(file), named.trim())).catch(() => undefined);
}

/**
 * The real paths that make up a workspace's repository. The `.git` of a worktree or a submodule is a file that names a
 * folder. Anyone could have written that file, so an outside folder counts only if it points back to this workspace.
 */
async function gitPaths(root: string): Promise<string[]> {
  const git = await realpath(join(root, ".git")).catch(() => undefined);
  if (!git || git === root || !isWithin(root, git)) return [];
  const folder = await pathNamedIn(git, /^gitdir: (.+)/);
  if (!folder || isWithin(folder, root)) return [git];
  if (isWithin(root, folder)) return [git, folder];
  if ((await pathNamedIn(join(folder, "gitdir"), /(.+)/)) === git) {
    return [git, (await pathNamedIn(join(folder, "commondir"), /(.+)/)) ?? folder];
  }
  return (await pathNamedIn(join(folder, "config"), /^\s*worktree = (.+)/m)) === root ? [git, folder] : [git];
}

/** The stores that a git folder borrows objects from, as a clone made with `--shared` or `--reference` does. */
export async function alternateObjects(gitFolder: string): Promise<string[]> {
  const stores = new Set([join(gitFolder, "objects")]);
  for (const store of stores) {
    const lines = (await readSmallFile(join(store, "info/alternates")))?.split("\n") ?? [];
    for (const named of lines.filter(Boolean).map((line) => resolve(store, line))) {
      // The file may name any folder, and only a repository's objects are shown.
      const real = await realpath(named).catch(() => "");
      if (basename(real) === "objects" && existsSync(join(real, "../HEAD"))) stores.add(named);
    }
  }
  return [...stores].slice(1);
}

/**
 * A `.git` that is missing or a link cannot be mounted read-only. So if a command creates one, it is moved aside
 * afterwards, and the user's git never runs its hooks.
 */
export async function watchGit({ root, isManaged }: LocalFolder, rights: Rights): Promise<() => Promise<string[]>> {
  if (rights.git || isManaged) return async () => [];
  const git = join(root, ".git");
  const look = async (): Promise<{ exists: boolean; link?: string }> => {
    const stats = await lstat(git).catch(() => undefined);
    return { exists: !!stats, link: stats?.isSymbolicLink() ? await readlink(git) : undefined };
  };
  const before = await look();
  if (before.exists && before.link === undefined) return async () => [];
  return async () => {
    const after = await look();
    if (after.exists === before.exists && after.link === before.link) return [];
    const aside = `.git-refused-${randomBytes(3).toString("hex")}`;
    if (after.exists) await rename(git, join(root, aside));
    if (before.link !== undefined) await symlink(before.link, git);
    const undone = after.exists ? `The new .git was moved to ${aside}.` : "The link was put back.";
    return [`Only a command with git: true may change .git. ${undone}`];
  };
}

/** The git settings that affect a commit. Others may hold credentials, or name programs that the sandbox lacks. */
const SHARED = "^(user\\.(name|email)|core\\.(autocrlf|eol)|init\\.defaultbranch|pull\\.(rebase|ff))$";

/** Gives the sandbox's home some of the user's git settings, and returns the mount of their ignore file, at `at` if given. */
export async function shareGitSettings(home: string, root: string, at?: string): Promise<Mount[]> {
  const top = workTreeOf(root) ?? root;
  const [found = "", ignoreFile] = await Promise.all([
    askGit(top, ["config", "--global", "--includes", "--null", "--get-regexp", SHARED]),
    askGit(top, NAME_GLOBAL_IGNORE_FILE).then(globalIgnoreFile),
  ]);
  const settings = [...found.matchAll(/(\w+)\.(\w+)\n([^\0]*)\0/g)].map(
    ([, section, key, value]) => `[${section}]\n\t${key} = ${JSON.stringify(value)}\n`,
  );
  const text = `${settings.join("")}[core]\n\texcludesFile = ${JSON.stringify(at ?? ignoreFile)}\n`;
  // Never over what a command has put there, which could be a link to a file of the host.
  await writeFile(join(home, ".gitconfig"), text, { flag: "wx" }).catch(() => undefined);
  return existsSync(ignoreFile) ? [{ path: ignoreFile, at }] : [];
}

/** Each path shown slows the sandbox's start. */
const MOST_SHOWN = 2000;

interface OuterRepository {
  top: string;
  /** Its tracked files, folders and links around the workspace. */
  shown: { path: string; link?: string }[];
}

/**
 * The repository that a workspace is a subfolder of. Git must see the files around the workspace, or it would take
 * them for deleted, and commit that. Only those that it tracks are shown, with dependency folders.
 */
async function outerRepositoryOf(root: string): Promise<OuterRepository | undefined> {
  const top = workTreeOf(root);
  // A repository of the whole home holds the user's settings, not a project.
  if (!top || top === root || isWithin(top, await realpath(homedir()).catch(homedir))) return undefined;
  const others = await askGit(top, ["ls-files", "-z", "--others", "--directory"]);
  if (others === undefined) return undefined;
  const untracked = others
    .split("\0")
    .filter(Boolean)
    .map((path) => join(top, path.replace(/\/$/, "")));
  const unseen = new Set([
    root,
    join(top, ".git"),
    ...untracked.filter((path) => !isWithin(root, path) && !isCacheFolder(path)),
  ]);
  const partlySeen = new Set([top]);
  for (const path of unseen) for (let up = dirname(path); !partlySeen.has(up); up = dirname(up)) partlySeen.add(up);

  const shown: OuterRepository["shown"] = [];
  const folders = [top];
  for (const folder of folders) {
    for (const entry of await readdir(folder, { withFileTypes: true }).catch(() => [])) {
      const at = join(folder, entry.name);
      if (unseen.has(at)) continue;
      if (partlySeen.has(at)) folders.push(at);
      else shown.push({ path: at, link: entry.isSymbolicLink() ? await readlink(at) : undefined });
      if (shown.length >= MOST_SHOWN) return undefined;
    }
  }
  return { top, shown };
}

export interface Repository {
  /** Read-only without the right to change them. */
  git: string[];
  outer?: OuterRepository;
}

export async function repositoryOf({ root, isManaged }: LocalFolder): Promise<Repository> {
  if (isManaged) return { git: [] };
  const outer = await outerRepositoryOf(root);
  return { git: await gitPaths(outer?.top ?? root), outer };
}
