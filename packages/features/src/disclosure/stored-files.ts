import { isUtf8 } from "node:buffer";
import { buffer } from "node:stream/consumers";
import type { CheckpointStore } from "@coppice/machine";
import { type FileNode, type Node, parseTree, type Tree } from "@coppice/machine/trees";
import type { FileHistory } from "@coppice/session";
import type { WorkspaceRedactor } from "@coppice/tools";
import { LRUCache } from "lru-cache";

const LARGEST_SECRET_FILE = 2 ** 20;
/** Each piece of a file is searched with this much of the one before it. No secret is longer. */
const OVERLAP = 20_000;
const MOST_NODES_KEPT = 200_000;

/** Why a file is not shared. */
type Withheld = "secret" | "ignored";

/** What to share of a file: its bytes with secrets masked, its bytes unchanged, or nothing. */
type Release = Buffer | "unchanged" | "withheld";

/** Reads checkpoints, and decides which of their files may be shared. It never opens a workspace. */
export class StoredFiles {
  readonly #trees = new LRUCache<string, Tree>({ maxSize: MOST_NODES_KEPT, sizeCalculation: ({ size }) => size + 1 });
  /** The trees and files that have been searched for secrets, each with its path. */
  readonly #searched = new Set<string>();

  constructor(
    private readonly states: CheckpointStore,
    private readonly redactor: WorkspaceRedactor,
  ) {}

  async tree(hash: string | undefined): Promise<Tree> {
    if (!hash) return new Map();
    const tree = this.#trees.get(hash) ?? parseTree(await buffer(this.states.readObject(hash)));
    this.#trees.set(hash, tree);
    return tree;
  }

  /** The nodes of the folders leading to a path, and then of the path itself, as far as the state has them. */
  async nodesTo(state: string | undefined, path: string): Promise<Node[]> {
    const nodes: Node[] = [];
    let hash = state;
    for (const name of path.split("/")) {
      const node = (await this.tree(hash)).get(name);
      if (!node) break;
      nodes.push(node);
      hash = node.kind === "folder" ? node.hash : undefined;
    }
    return nodes;
  }

  /**
   * `nodes` are the path's own or its folders', from any states. A path that is ignored in one state is withheld in
   * all.
   */
  whyWithheld(path: string, nodes: readonly (Node | undefined)[]): Withheld | undefined {
    if (nodes.at(-1)?.kind !== "folder" && this.#isSecret(path)) return "secret";
    const isIgnored = nodes.some((node) => node?.ignored || (node?.kind === "left_out" && node.cause === "ignored"));
    return isIgnored ? "ignored" : undefined;
  }

  async whyWithheldIn(states: readonly (string | undefined)[], path: string): Promise<Withheld | undefined> {
    const nodes = await Promise.all(states.map((state) => this.nodesTo(state, path).catch(() => [])));
    return this.whyWithheld(path, [...nodes.flat(), undefined]);
  }

  async release({ hash }: Pick<FileNode, "hash">): Promise<Release> {
    const decoder = new TextDecoder();
    let text = "";
    for await (const chunk of this.states.readObject(hash)) {
      text = text.slice(-OVERLAP) + decoder.decode(chunk, { stream: true });
      if (!this.redactor.find(text).length) continue;
      const bytes = await buffer(this.states.readObject(hash));
      return isUtf8(bytes) && !bytes.includes(0) ? Buffer.from(this.redactor.redact(bytes.toString())) : "withheld";
    }
    return "unchanged";
  }

  /** Has the redactor learn every secret file that the session ever had. */
  async learnSecrets({ checkpoints, restores, uploads }: FileHistory): Promise<void> {
    const states = [...checkpoints.map(({ state }) => state), ...[...restores.values()].map(({ before }) => before)];
    for (const hash of states) if (hash) await this.#search("", { kind: "folder", hash, mode: 0 });
    for (const { path, copy } of uploads) if (copy) await this.#search(path, { kind: "file", ...copy });
  }

  #isSecret(path: string): boolean {
    return this.redactor.learnIfSecret(path, "");
  }

  async #search(path: string, node: Node): Promise<void> {
    if (node.kind === "file" ? node.size > LARGEST_SECRET_FILE || !this.#isSecret(path) : node.kind !== "folder")
      return;
    if (!("hash" in node) || this.#searched.has(`${node.hash} ${path}`)) return;
    // A session may have come without its checkpoints.
    if (await this.states.has(node.hash)) {
      if (node.kind === "file") this.redactor.learnBytes(path, await buffer(this.states.readObject(node.hash)));
      else
        for (const [name, inner] of await this.tree(node.hash))
          await this.#search(path ? `${path}/${name}` : name, inner);
    }
    this.#searched.add(`${node.hash} ${path}`);
  }
}
