import { folderOf, nameOf } from "../system/paths.ts";
import { type Node, type ObjectStore, treeText } from "./objects.ts";

export type Content = Exclude<Node, { kind: "left_out" }>;
export type Cause = Extract<Node, { kind: "left_out" }>["cause"];

/** One path that differs between two states. A folder comes before what it holds. */
export interface Change {
  path: string;
  before?: Content;
  after?: Content;
}

const subtreeOf = (node: Node | undefined): string | undefined => (node?.kind === "folder" ? node.hash : undefined);

/** Equal for equal versions of a path. What a folder holds is no part of its version. */
export function versionOf(node: Node | undefined): string {
  if (!node || node.kind === "left_out") return node?.kind ?? "absent";
  return node.kind === "link" ? `link ${node.target}` : `${node.mode} ${node.kind === "file" ? node.hash : "folder"}`;
}

/** Git would not show it: the path is ignored wherever it exists. */
export function isIgnoredChange({ before, after }: Pick<Change, "before" | "after">): boolean {
  return (!before || !!before.ignored) && (!after || !!after.ignored);
}

interface Comparison {
  /** A change that this refuses is skipped, with everything below its path. */
  wants?(change: Change): boolean;
  /** Called for a path that one state left out and the other has. */
  onUnknown?(path: string, cause: Cause): void;
  /** Count a path that only the later state left out as deleted, since its copy may be needed. */
  countsLost?: boolean;
}

/** Only folders that differ are opened. What either state left out is unknown, so it is no change. */
export function changesBetween(
  store: ObjectStore,
  from: string | undefined,
  to: string | undefined,
  { wants, onUnknown, countsLost }: Comparison = {},
): Change[] {
  const changes: Change[] = [];
  const pending = [{ prefix: "", from, to }];
  for (const pair of pending) {
    if (pair.from === pair.to) continue;
    const [old, current] = [store.readTree(pair.from), store.readTree(pair.to)];
    for (const name of new Set([...old.keys(), ...current.keys()])) {
      const [before, later, path] = [old.get(name), current.get(name), pair.prefix + name];
      const after = countsLost && later?.kind === "left_out" ? undefined : later;
      if (before?.kind === "left_out" || after?.kind === "left_out") {
        const causes = [before, after].flatMap((node) => (node?.kind === "left_out" ? node.cause : []));
        if (before && after && causes[0] && !causes[1]) onUnknown?.(path, causes[0]);
        continue;
      }
      const change = { path, before, after };
      if (wants && !wants(change)) continue;
      if (versionOf(before) !== versionOf(after)) changes.push(change);
      pending.push({ prefix: `${path}/`, from: subtreeOf(before), to: subtreeOf(after) });
    }
  }
  return changes;
}

/** Like `changesBetween`, without what is ignored. */
export function visibleChanges(store: ObjectStore, from: string | undefined, to: string | undefined): Change[] {
  return changesBetween(store, from, to, { wants: (change) => !isIgnoredChange(change) });
}

export function* nodesOf(store: ObjectStore, state: string): Generator<[path: string, node: Node]> {
  const pending = [{ prefix: "", hash: state }];
  for (const { prefix, hash } of pending) {
    for (const [name, node] of store.readTree(hash)) {
      yield [prefix + name, node];
      if (node.kind === "folder") pending.push({ prefix: `${prefix}${name}/`, hash: node.hash });
    }
  }
}

interface OpenFolder {
  tree: Map<string, Node>;
  inner: Map<string, OpenFolder>;
  isEdited?: boolean;
}

/** A state to read, or to make another from. Each folder is read at most once. */
export class State {
  readonly #top: OpenFolder;

  constructor(
    private readonly store: ObjectStore,
    private readonly hash: string | undefined,
  ) {
    this.#top = this.#read(hash);
  }

  /** The hash of a folder's node is out of date once something in it has been edited. */
  nodeAt(path: string): Node | undefined {
    return this.#folder(folderOf(path))?.tree.get(nameOf(path));
  }

  namesIn(folder: string): string[] {
    return [...(this.#folder(folder)?.tree.keys() ?? [])];
  }

  /** The path itself or a folder around it, if the state left that out. */
  leftOutAt(path: string): string | undefined {
    if (!path) return undefined;
    return this.nodeAt(path)?.kind === "left_out" ? path : this.leftOutAt(folderOf(path));
  }

  /** Gives a path a version, in place of whatever stands in its way. A folder that is there keeps what it holds. */
  set(path: string, node: Node | undefined): void {
    if (!node && !this.nodeAt(path)) return;
    const staysFolder = node?.kind === "folder" && this.#folder(path);
    const { tree, inner } = this.#edit(folderOf(path));
    const name = nameOf(path);
    if (node) tree.set(name, node);
    else tree.delete(name);
    if (node?.kind !== "folder") inner.delete(name);
    else inner.set(name, { ...(staysFolder || this.#read(undefined)), isEdited: true });
  }

  /** Like `set`, but a folder brings all that it holds. */
  graft(path: string, node: Node | undefined): void {
    this.set(path, node);
    this.#folder(folderOf(path))?.inner.delete(nameOf(path));
  }

  save(): string {
    return this.hash && !this.#top.isEdited ? this.hash : this.#write(this.#top);
  }

  #write({ tree, inner }: OpenFolder): string {
    for (const [name, folder] of inner) {
      const node = tree.get(name);
      if (folder.isEdited && node?.kind === "folder") tree.set(name, { ...node, hash: this.#write(folder) });
    }
    return this.store.putText(treeText(tree));
  }

  #read(hash: string | undefined): OpenFolder {
    return { tree: new Map(this.store.readTree(hash)), inner: new Map() };
  }

  #folder(path: string): OpenFolder | undefined {
    if (!path) return this.#top;
    const [outer, name] = [this.#folder(folderOf(path)), nameOf(path)];
    const node = outer?.tree.get(name);
    if (!outer || node?.kind !== "folder") return undefined;
    const folder = outer.inner.get(name) ?? this.#read(node.hash);
    outer.inner.set(name, folder);
    return folder;
  }

  /** Makes the folder if it is missing. */
  #edit(path: string): OpenFolder {
    if (path && !this.#folder(path)) this.set(path, { kind: "folder", mode: 0o755, hash: "" });
    else if (path) this.#edit(folderOf(path));
    const folder = this.#folder(path) ?? this.#top;
    folder.isEdited = true;
    return folder;
  }
}
