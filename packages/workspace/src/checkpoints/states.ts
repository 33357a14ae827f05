import { IgnoreRules } from "../scan/ignore-rules.ts";
import { type Node, type ObjectStore, type Tree, treeText } from "./objects.ts";

export type Content = Exclude<Node, { kind: "left_out" }>;
export type Cause = Extract<Node, { kind: "left_out" }>["cause"];

/** One path that differs between two states. A folder comes before what it holds. */
export interface Change {
  path: string;
  before?: Content;
  after?: Content;
}

const subtreeOf = (node: Node | undefined): string | undefined => (node?.kind === "folder" ? node.hash : undefined);

/**
 * Only folders that differ are opened. What either state left out is unknown, so it is no change.
 * `onUnknown` hears of such a path if the other state has it.
 */
export function changesBetween(
  store: ObjectStore,
  from: string | undefined,
  to: string | undefined,
  onUnknown?: (path: string, cause: Cause) => void,
): Change[] {
  const changes: Change[] = [];
  const pending = [{ prefix: "", from, to }];
  for (const pair of pending) {
    if (pair.from === pair.to) continue;
    const [old, current] = [store.readTree(pair.from), store.readTree(pair.to)];
    for (const name of new Set([...old.keys(), ...current.keys()])) {
      const [before, after, path] = [old.get(name), current.get(name), pair.prefix + name];
      if (before?.kind === "left_out" || after?.kind === "left_out") {
        const causes = [before, after].flatMap((node) => (node?.kind === "left_out" ? node.cause : []));
        if (before && after && causes[0] && !causes[1]) onUnknown?.(path, causes[0]);
        continue;
      }
      const isSame =
        before?.kind === "folder" && after?.kind === "folder"
          ? before.mode === after.mode
          : JSON.stringify(before) === JSON.stringify(after);
      if (!isSame) changes.push({ path, before, after });
      pending.push({ prefix: `${path}/`, from: subtreeOf(before), to: subtreeOf(after) });
    }
  }
  return changes;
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

/** One state, with each folder read at most once. */
export class StateReader {
  readonly #folders = new Map<string, { tree: Tree; rules: IgnoreRules }>();

  constructor(
    private readonly store: ObjectStore,
    private readonly state: string,
  ) {}

  nodeAt(path: string): Node | undefined {
    const slash = path.lastIndexOf("/");
    return this.#folder(path.slice(0, Math.max(0, slash))).tree.get(path.slice(slash + 1));
  }

  /** By the state's own ignore files, whether or not it has such a path. */
  ignores(path: string, isFolder: boolean): boolean {
    return this.#folder(path.slice(0, Math.max(0, path.lastIndexOf("/")))).rules.ignores(path, isFolder);
  }

  #folder(path: string): { tree: Tree; rules: IgnoreRules } {
    const known = this.#folders.get(path);
    if (known) return known;
    const tree = this.store.readTree(path ? subtreeOf(this.nodeAt(path)) : this.state);
    const outer = path ? this.#folder(path.slice(0, Math.max(0, path.lastIndexOf("/")))).rules : new IgnoreRules();
    const text = this.#ignoreText(tree.get(".gitignore"));
    const folder = { tree, rules: text === undefined ? outer : outer.with(path, text) };
    this.#folders.set(path, folder);
    return folder;
  }

  #ignoreText(node: Node | undefined): string | undefined {
    if (node?.kind === "left_out") return node.rules;
    return node?.kind === "file" ? new TextDecoder().decode(this.store.read(node.hash)) : undefined;
  }
}

/** The state with this file in it, in place of whatever stood in its way. */
export function withFile(
  store: ObjectStore,
  state: string | undefined,
  [name = "", ...rest]: string[],
  file: Node,
): string {
  const tree = new Map(store.readTree(state));
  const there = tree.get(name);
  if (state && there?.kind === "left_out") return state;
  const mode = there?.kind === "folder" ? there.mode : 0o755;
  tree.set(name, rest.length ? { kind: "folder", mode, hash: withFile(store, subtreeOf(there), rest, file) } : file);
  return store.putText(treeText(tree));
}
