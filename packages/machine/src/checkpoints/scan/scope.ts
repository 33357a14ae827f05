import { lstatSync, readFileSync, type Stats, statSync } from "node:fs";
import { join, relative, resolve } from "node:path";
import { attempt } from "../../system/errors.ts";
import { askGitSync, globalIgnoreFile, NAME_GLOBAL_IGNORE_FILE, workTreeOf } from "../../system/git.ts";
import { folderOf, withFolders } from "../../system/paths.ts";
import { IgnoreRules } from "./ignore-rules.ts";

/** What decides, in one folder, whether a path is ignored. Paths are from the workspace's root. */
export interface Scope {
  rules: IgnoreRules;
  /** What goes before a path for `rules`, which start at the top of the repository that the workspace lies in. */
  prefix: string;
  isTracked(path: string): boolean;
}

/** Finds the scopes of one workspace. Keep it from one walk to the next: it remembers rules and repositories. */
export class Scopes {
  readonly #noRules = new IgnoreRules();
  readonly #repositories = new Map<string, Repository>();
  #globalFile?: string;

  /** The scope around the root. `ownFolder` is the user's folder that the workspace is, or is a copy of. */
  outermost(ownFolder: string | undefined): Scope {
    const none: Scope = { rules: this.#noRules, prefix: "", isTracked: () => false };
    if (ownFolder === undefined) return none;
    this.#globalFile ??= globalIgnoreFile(askGitSync(ownFolder, NAME_GLOBAL_IGNORE_FILE));
    const alone = { ...none, rules: this.#noRules.with("", readIgnoreFile(this.#globalFile)) };
    const top = workTreeOf(ownFolder);
    if (!top) return alone;
    const repository = this.#repositoryAt(top);
    const inside = relative(top, ownFolder);
    let rules = alone.rules.with("", repository.refresh());
    for (const folder of withFolders(inside).slice(1).reverse())
      rules = rules.with(folder, readIgnoreFile(join(top, folder, ".gitignore"), lstatSync));
    // Disregard a repository that ignores the whole workspace, as a repository of the user's home folder may.
    if (inside && rules.ignores(inside, true)) return alone;
    const prefix = inside && `${inside}/`;
    return { rules, prefix, isTracked: (path) => repository.tracks(prefix + path) };
  }

  /** The scope inside a folder, from the enclosing scope and whether the folder has a `.git` or a `.gitignore`. */
  enter(outer: Scope, root: string, folder: string, has: { git: boolean; ignoreFile: boolean }): Scope {
    let { rules, isTracked } = outer;
    const at = (outer.prefix + folder).replace(/\/$/, "");
    if (has.git) {
      const repository = this.#repositoryAt(join(root, folder));
      rules = rules.with(at, repository.refresh());
      isTracked = (path) => repository.tracks(folder ? path.slice(folder.length + 1) : path);
    }
    // As in git, a link does not count: it could lead anywhere.
    if (has.ignoreFile) rules = rules.with(at, readIgnoreFile(join(root, folder, ".gitignore"), lstatSync));
    return { ...outer, rules, isTracked };
  }

  #repositoryAt(top: string): Repository {
    const repository = this.#repositories.get(top) ?? new Repository(top);
    this.#repositories.set(top, repository);
    return repository;
  }
}

const MAX_IGNORE_FILE_BYTES = 2 ** 20;

/** Empty if there is no such file to be read. With `lstatSync`, a link counts as none. */
function readIgnoreFile(path: string, stat: (path: string) => Stats = statSync): string {
  const stats = attempt(() => stat(path));
  const bytes = stats?.isFile() && stats.size <= MAX_IGNORE_FILE_BYTES ? attempt(() => readFileSync(path)) : undefined;
  return new TextDecoder().decode(bytes);
}

/** What a git repository says about ignoring, beyond its `.gitignore` files. Reuse it, so that git is seldom run. */
class Repository {
  readonly #index: string;
  readonly #exclude: string;
  #indexVersion = "";
  #tracked?: Set<string>;

  constructor(private readonly top: string) {
    const named = askGitSync(top, ["rev-parse", "--git-path", "index", "--git-path", "info/exclude"])?.split("\n");
    this.#index = resolve(top, named?.[0] ?? join(".git", "index"));
    this.#exclude = resolve(top, named?.[1] ?? join(".git", "info", "exclude"));
  }

  /** To be called once in each walk. Gives the text of `info/exclude`. */
  refresh(): string {
    const stats = attempt(() => statSync(this.#index));
    const version = stats ? `${stats.ino} ${stats.ctimeMs} ${stats.size}` : "";
    if (version !== this.#indexVersion) this.#tracked = undefined;
    this.#indexVersion = version;
    return readIgnoreFile(this.#exclude);
  }

  /** True also of a folder that holds a tracked file. */
  tracks(path: string): boolean {
    if (!this.#tracked) {
      this.#tracked = new Set();
      const files = this.#indexVersion ? askGitSync(this.top, ["ls-files", "-z"])?.split("\0") : undefined;
      for (const file of files ?? []) {
        for (let each = file; each && !this.#tracked.has(each); each = folderOf(each)) this.#tracked.add(each);
      }
    }
    return this.#tracked.has(path);
  }
}
