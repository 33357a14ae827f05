import { pathTo, type TreeNode } from "@coppice/protocol";

export interface Parting {
  /** The last node that both paths share. There is none when they begin with different first messages. */
  shared: TreeNode | undefined;
  /** What each path has below it, oldest first. */
  branches: [TreeNode[], TreeNode[]];
}

export function partingOf(nodes: ReadonlyMap<string, TreeNode>, firstId: string, secondId: string): Parting {
  const first = pathTo(nodes, firstId);
  const second = pathTo(nodes, secondId);
  let depth = 0;
  while (depth < first.length && first[depth] === second[depth]) depth++;
  return { shared: first[depth - 1], branches: [first.slice(depth), second.slice(depth)] };
}
