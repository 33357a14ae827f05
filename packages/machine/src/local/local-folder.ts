import { access, constants, lstat, readdir, realpath, stat } from "node:fs/promises";
import { basename, dirname, isAbsolute, join, resolve } from "node:path";
import { CoppiceError, messageOf } from "@coppice/protocol";
import type { Access, FileTracker, Folder, ServerFolder } from "../folder.ts";
import { plainCauseOf } from "../system/errors.ts";
import { expandHome, followLinks, isWithin, mayBeWithin, realPathsOf, relativePath } from "../system/paths.ts";
import { LocalFileTracker } from "./file-tracker.ts";
import { LocalEntry } from "./local-entry.ts";

export interface FolderOptions {
  root: string;
  /** Absolute paths of the home's own files and folders. They need not exist. */
  hidden: string[];
  /** Only a managed folder may lie inside the hidden paths. */
  isManaged: boolean;
}

/** Paths in a copy that are empty on the disk: its sandbox shows the original's files there, read-only. */
export interface SharedPaths {
  original: LocalFolder;
  paths: string[];
}

const GIT_FOLDER = /(^|\/)\.git(\/|$)/i;

/** A folder on the server's own disk. */
export class LocalFolder implements Folder {
  protected constructor(
    readonly root: string,
    private readonly hidden: string[],
    readonly isManaged: boolean,
    private readonly shared?: SharedPaths,
  ) {}

  static async open({ root, hidden, isManaged }: FolderOptions): Promise<LocalFolder> {
    return new LocalFolder(await resolveFolder(root, isManaged ? [] : hidden), hidden, isManaged);
  }

  get original(): LocalFolder | undefined {
    return this.shared?.original;
  }

  async resolve(path: string, access: Access): Promise<LocalEntry> {
    const entry = await this.resolveExactly(path, access);
    if (!isWithin(this.root, entry.absolute)) return entry;
    const onDisk = await spellingOnDisk(this.root, entry.absolute);
    return onDisk === entry.absolute ? entry : this.resolveExactly(onDisk, access);
  }

  async resolveExactly(path: string, access: Access): Promise<LocalEntry> {
    const entry = await this.#resolveHere(path, access);
    const { shared } = this;
    const isShared = (it: LocalEntry): boolean => !!shared?.paths.some((at) => isWithin(at, join(this.root, it.path)));
    if (!shared || !isShared(entry)) return entry;
    if (access === "write") {
      throw new CoppiceError("forbidden", `${path} is shared with the original workspace, so a fork may only read it.`);
    }
    const inOriginal = await shared.original.resolve(entry.path, access);
    // A link among the shared files may lead back to the copy's own.
    return isShared(inOriginal) ? inOriginal : this.#resolveHere(inOriginal.path, access);
  }

  async subfolder(path: string): Promise<LocalFolder> {
    const root = await resolveFolder((await this.resolve(path, "read")).absolute, []);
    return new LocalFolder(root, this.hidden, this.isManaged);
  }

  track(wanted: RegExp, maxBytes: number): FileTracker {
    return new LocalFileTracker(this, wanted, maxBytes);
  }

  async withServerFolder<Result>(use: (folder: ServerFolder) => Promise<Result>): Promise<Result> {
    return use({ root: this.root, hidden: await this.hiddenPaths() });
  }

  /** The home's own files that lie in this folder. Found anew each time, since links can change. */
  async hiddenPaths(): Promise<string[]> {
    return (await realPathsOf(this.hidden)).filter((path) => isWithin(this.root, path));
  }

  /** What a checkpoint worker needs to know to walk it. */
  async bounds(): Promise<ServerFolder & { ownFolder?: string }> {
    const { root, isManaged } = this;
    const git = join(root, ".git");
    const linked = isManaged ? [] : await realPathsOf([git]);
    const gitByAnotherName = linked.filter((path) => path !== git && path !== root && isWithin(root, path));
    const hidden = [...(await this.hiddenPaths()), ...gitByAnotherName];
    return { root, hidden, ownFolder: isManaged ? undefined : root };
  }

  async #resolveHere(path: string, access: Access): Promise<LocalEntry> {
    const refusal = (cause: string): CoppiceError => new CoppiceError("forbidden", `${path} ${cause}.`);
    const absolute = await followLinks(this.root, expandHome(path));
    if (absolute === undefined) throw refusal("leads through links that go round in a circle");

    const asWritten = resolve(this.root, expandHome(path));
    if (!isWithin(this.root, absolute)) {
      const how = isWithin(this.root, asWritten)
        ? "leads out of the workspace through a link"
        : "is outside the workspace";
      throw refusal(`${how}. Tools reach only files inside it, by paths relative to its root`);
    }
    if ((await this.hiddenPaths()).some((own) => mayBeWithin(own, absolute))) {
      throw refusal("is among Coppice's own files, which are hidden from tools");
    }
    if (access === "write" && !this.isManaged && (await this.#belongsToGit(asWritten, absolute))) {
      throw refusal("is part of .git, which tools may read but not change");
    }
    return new LocalEntry(this, absolute, access);
  }

  async #belongsToGit(asWritten: string, absolute: string): Promise<boolean> {
    if ([asWritten, absolute].some((path) => GIT_FOLDER.test(relativePath(this.root, path)))) return true;
    // .git may itself be a link to a folder of another name.
    return (await realPathsOf([join(this.root, ".git")])).some((git) => mayBeWithin(git, absolute));
  }
}

/** The real path of a folder that can serve as a workspace. Otherwise it throws, and says why not. */
export async function resolveFolder(path: string, hidden: string[]): Promise<string> {
  const refusal = (cause: string, advice: string): CoppiceError =>
    new CoppiceError("invalid_request", `Cannot use "${path}" as a workspace: ${cause}. ${advice}.`);
  const refuseUnreadable = (error: unknown): never => {
    throw refusal(plainCauseOf(error) ?? messageOf(error), "Choose an existing folder that Coppice may read");
  };

  const expanded = expandHome(path);
  if (!isAbsolute(expanded)) throw refusal("the path is relative", "Give an absolute path, or one that starts with ~/");
  const folder = await realpath(expanded).catch(refuseUnreadable);
  if ((await realPathsOf(hidden)).some((own) => mayBeWithin(own, folder))) {
    throw refusal("it is among Coppice's own files, which are hidden from tools", "Choose another folder");
  }
  const stats = await stat(folder).catch(refuseUnreadable);
  if (!stats.isDirectory()) throw refusal("it is a file, not a folder", "Choose the folder that holds it");
  await access(folder, constants.R_OK | constants.X_OK).catch(refuseUnreadable);
  return folder;
}

/**
 * Normalizes a name to how it looks: macOS puts a narrow space in screenshots' names, and may store accents separately.
 */
function lookOf(name: string): string {
  return name
    .normalize()
    .replace(/\p{Zs}/gu, " ")
    .replace(/[‘’ʼ]/g, "'")
    .replace(/[“”]/g, '"')
    .replace(/[\u200B\u200E\u200F\u202A-\u202E\uFEFF]/g, "");
}

/**
 * An absolute path below `root` as the disk spells it. A name that does not exist stands for the one beside it that
 * looks the same, since no one can type the difference. Throws if several do.
 */
async function spellingOnDisk(root: string, path: string): Promise<string> {
  if (path === root || (await lstat(path).catch(() => undefined))) return path;
  const folder = await spellingOnDisk(root, dirname(path));
  const name = basename(path);
  const names = await readdir(folder).catch((): string[] => []);
  const look = lookOf(name);
  const [alike, another] = names.includes(name) ? [] : names.filter((each) => lookOf(each) === look);
  if (alike === undefined || another === undefined) return join(folder, alike ?? name);
  const spell = (text: string): string => text.replace(/\P{ASCII}/gu, (c) => `\\u{${c.codePointAt(0)?.toString(16)}}`);
  throw new CoppiceError(
    "invalid_request",
    `${name} does not exist, and two names look like it: ${spell(alike)} and ${spell(another)}.`,
  );
}
