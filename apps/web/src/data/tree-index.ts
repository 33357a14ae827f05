import type { TreeNode, TreePage } from "@coppice/protocol";

/** A session's tree as far as it is known. It only grows, by pages from the server and by live entries. */
export class TreeIndex {
  readonly nodes = new Map<string, TreeNode>();
  /** By entry id, how the last run that stopped short there ended. */
  readonly unfinished = new Map<string | null, TreePage["unfinishedRuns"][number]["status"]>();
  /** Where the next page begins. */
  offset = 0;
  readonly #children = new Map<string | null, Set<TreeNode["id"]>>();

  /** Oldest first. The roots are the children of `null`. */
  childrenOf(id: string | null): TreeNode[] {
    return [...(this.#children.get(id) ?? [])].flatMap((child) => this.nodes.get(child) ?? []);
  }

  add(node: TreeNode): void {
    this.nodes.set(node.id, node);
    this.#children.set(node.parentId, (this.#children.get(node.parentId) ?? new Set<string>()).add(node.id));
  }

  addPage({ nodes, unfinishedRuns }: TreePage, offset: number): void {
    for (const node of nodes) {
      // A node that came live may have overtaken its elder siblings.
      this.#children.get(node.parentId)?.delete(node.id);
      this.add(node);
    }
    for (const { leafId, status } of unfinishedRuns) this.unfinished.set(leafId, status);
    this.offset = offset + nodes.length;
  }
}
