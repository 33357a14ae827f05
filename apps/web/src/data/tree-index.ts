import type { RunStatus, TreeNode, TreePage } from "@coppice/protocol";

const NONE: readonly TreeNode[] = [];

/** A session's tree as far as it is known. It only grows, by pages from the server and by live entries. */
export class TreeIndex {
  readonly nodes = new Map<string, TreeNode>();
  /** Each node once, in the order it became known, so that a reader can resume where it left off. */
  readonly arrivals: TreeNode[] = [];
  /** By entry id, how the last run that ended early there ended. */
  readonly unfinished = new Map<string | null, TreePage["unfinishedRuns"][number]["status"]>();
  /** Where the next page begins. */
  offset = 0;
  readonly #children = new Map<string | null, TreeNode[]>();
  readonly #paged: TreeNode[] = [];
  readonly #unpaged = new Set<TreeNode>();

  /** Oldest first. The roots are the children of `null`. */
  childrenOf(id: string | null): readonly TreeNode[] {
    return this.#children.get(id) ?? NONE;
  }

  parentOf({ parentId }: TreeNode): TreeNode | undefined {
    return parentId === null ? undefined : this.nodes.get(parentId);
  }

  /** As written, so a parent comes before its children. */
  inOrder(): TreeNode[] {
    return this.#paged.concat([...this.#unpaged]);
  }

  newest(): TreeNode | undefined {
    return [...this.#unpaged].at(-1) ?? this.#paged.at(-1);
  }

  /** The status of a run that ended early at a node, unless another run continued it. */
  endingAt(id: string): RunStatus | undefined {
    const status = this.unfinished.get(id);
    return status && this.childrenOf(id).every((child) => child.kind === "user") ? status : undefined;
  }

  add(node: TreeNode): void {
    if (this.nodes.has(node.id)) return;
    this.#insert(node);
    this.#unpaged.add(node);
  }

  /** A live entry's checkpoint is announced after the entry. */
  noteFiles(id: string, { filesChanged, filesProblem }: Pick<TreeNode, "filesChanged" | "filesProblem">): void {
    const node = this.nodes.get(id);
    if (node) Object.assign(node, { filesChanged, filesProblem });
  }

  addPage({ nodes, unfinishedRuns }: TreePage, offset: number): void {
    for (const node of nodes.slice(this.offset - offset)) {
      const live = this.nodes.get(node.id);
      if (live) {
        // A live node may have arrived before its older siblings, so move it after them.
        const others = this.childrenOf(live.parentId).filter((sibling) => sibling !== live);
        this.#children.set(live.parentId, [...others, live]);
        this.#unpaged.delete(live);
        this.noteFiles(node.id, node);
      } else this.#insert(node);
      this.#paged.push(live ?? node);
    }
    for (const { leafId, status } of unfinishedRuns) this.unfinished.set(leafId, status);
    this.offset = this.#paged.length;
  }

  #insert(node: TreeNode): void {
    this.nodes.set(node.id, node);
    this.arrivals.push(node);
    const siblings = this.#children.get(node.parentId);
    if (siblings) siblings.push(node);
    else this.#children.set(node.parentId, [node]);
  }
}
