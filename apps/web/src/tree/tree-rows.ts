import type { TreeNode } from "@coppice/protocol";
import type { TreeIndex } from "../data/tree-index.ts";

/** A vertical line of the graph. It starts at `firstIndex`, where it splits from `parent`, one lane to its left. */
interface Branch {
  lane: number;
  firstIndex: number;
  parent?: Branch;
}

export interface TreeRow {
  key: string;
  index: number;
  /** The node it stands for; of folded steps, the last. */
  node: TreeNode;
  /** Set on the row that heads a stretch of tool steps. */
  steps?: readonly TreeNode[];
  /** Every lane to the left of this branch's lane passes through this row. */
  branch: Branch;
  joinsAbove: boolean;
  joinsBelow: boolean;
  /** Set where something folds: a row's steps, or a fork's side branches. */
  isOpen?: boolean;
  /** The row that folds this one away. */
  holder?: TreeRow;
  level: number;
  /** From 1, among the rows of the same holder. */
  position: number;
  heldCount: number;
}

/** By row key, what the user has opened or closed. */
export type Folds = ReadonlyMap<string, boolean>;

export interface TreeLayout {
  rows: readonly TreeRow[];
  /** How many rows have no holder. */
  topCount: number;
  /** How many of `tree.arrivals` it covers. */
  seen: number;
}

interface Visit {
  node: TreeNode;
  /** With `turnsOff`, the branch that this one splits from. */
  branch: Branch;
  turnsOff?: boolean;
  holder?: TreeRow;
}

function isStep({ kind }: TreeNode): boolean {
  return kind === "toolCalls" || kind === "toolResult";
}

/** The tool steps in a straight line from a node. A fork is never among them, since it needs its own row. */
function stepsFrom(tree: TreeIndex, first: TreeNode): TreeNode[] {
  const steps: TreeNode[] = [];
  for (let node: TreeNode | undefined = first; node && isStep(node); ) {
    const children = tree.childrenOf(node.id);
    if (children.length > 1) break;
    steps.push(node);
    node = children[0];
  }
  return steps;
}

/**
 * By parent, the child under which work began most recently. That child keeps its parent's lane, so the latest work
 * is at the bottom left. Only a run's first node counts, or runs that write side by side would keep changing places.
 */
function mainChildrenOf(tree: TreeIndex): Map<string | null, TreeNode> {
  const main = new Map<string | null, TreeNode>();
  for (const newest of tree.inOrder().reverse()) {
    const siblings = tree.childrenOf(newest.parentId);
    const goesOn = newest.runId && siblings.length === 1 && newest.runId === tree.parentOf(newest)?.runId;
    if (goesOn) continue;
    for (let node: TreeNode | undefined = newest; node && !main.has(node.parentId); node = tree.parentOf(node)) {
      main.set(node.parentId, node);
    }
  }
  return main;
}

/** Adds rows depth first, with a fork's side branches right under it. Gives the new count of rows with no holder. */
function addRows(
  rows: TreeRow[],
  pending: Visit[],
  topCount: number,
  { tree, folds, main }: { tree: TreeIndex; folds: Folds; main?: ReadonlyMap<string | null, TreeNode> },
): number {
  let top = topCount;
  function add(key: string, node: TreeNode, branch: Branch, holder: TreeRow | undefined): TreeRow {
    const row: TreeRow = {
      key,
      index: rows.length,
      node,
      steps: undefined,
      branch,
      joinsAbove: rows.length > 0 || branch.lane > 0,
      joinsBelow: tree.childrenOf(node.id).length > 0,
      isOpen: undefined,
      holder,
      level: (holder?.level ?? 0) + 1,
      position: holder ? ++holder.heldCount : ++top,
      heldCount: 0,
    };
    rows.push(row);
    return row;
  }

  for (let visit = pending.pop(); visit; visit = pending.pop()) {
    const { holder, turnsOff } = visit;
    const branch = turnsOff
      ? { lane: visit.branch.lane + 1, firstIndex: rows.length, parent: visit.branch }
      : visit.branch;
    const steps = stepsFrom(tree, visit.node);
    const node = steps.at(-1) ?? visit.node;
    const row = add(steps.length > 1 ? `steps ${visit.node.id}` : node.id, node, branch, holder);
    if (steps.length > 1) {
      row.steps = steps;
      row.isOpen = folds.get(row.key) ?? false;
      row.joinsBelow ||= row.isOpen;
      if (row.isOpen) for (const step of steps) add(step.id, step, branch, row);
    }
    const children = tree.childrenOf(node.id);
    if (children.length > 1) row.isOpen = folds.get(row.key) ?? true;
    visitChildren(pending, row.isOpen ? children : [], main?.get(node.id) ?? children[0], branch, holder, row);
  }
  return top;
}

function visitChildren(
  pending: Visit[],
  shown: readonly TreeNode[],
  main: TreeNode | undefined,
  branch: Branch,
  holder?: TreeRow,
  fork?: TreeRow,
): void {
  if (main) pending.push({ node: main, branch, holder });
  for (const node of shown.toReversed()) {
    if (node !== main) pending.push({ node, branch, turnsOff: true, holder: fork });
  }
}

export function layOut(tree: TreeIndex, folds: Folds): TreeLayout {
  const main = mainChildrenOf(tree);
  const rows: TreeRow[] = [];
  const pending: Visit[] = [];
  visitChildren(pending, tree.childrenOf(null), main.get(null), { lane: 0, firstIndex: 0 });
  return { rows, topCount: addRows(rows, pending, 0, { tree, folds, main }), seen: tree.arrivals.length };
}

/** The same as `layOut`. Nodes that only go on from the last row, as a run's do, are laid out without the rest. */
export function extendLayout(before: TreeLayout, tree: TreeIndex, folds: Folds): TreeLayout {
  const added = tree.arrivals.slice(before.seen);
  const newest = added.at(-1);
  if (!newest) return before;
  const last = before.rows.at(-1);
  const goesStraightOn = added.every((node, index) => node.parentId === (added[index - 1] ?? last?.node)?.id);
  if (!last || !goesStraightOn || tree.childrenOf(newest.id).length) return layOut(tree, folds);

  const { index, position, steps, node, branch } = last.holder ?? last;
  const rows = before.rows.slice(0, index);
  const topCount = addRows(rows, [{ node: steps?.[0] ?? node, branch }], position - 1, { tree, folds });
  return { rows, topCount, seen: tree.arrivals.length };
}

/** A node is shown by its own row, or by that of the folded steps it is among. */
export function standsFor({ node, steps, isOpen }: TreeRow, id: string | null | undefined): boolean {
  return steps ? !isOpen && steps.some((step) => step.id === id) : node.id === id;
}

export function rowOf(rows: readonly TreeRow[], id: string | null | undefined): TreeRow | undefined {
  return id ? rows.findLast((row) => standsFor(row, id)) : undefined;
}

/** For each lane, the first and last row of the path in it. The last is where the next lane's branch starts. */
export type PathSpans = readonly { from: number; to: number }[];

export function spansTo(row: TreeRow | undefined): PathSpans {
  const spans: { from: number; to: number }[] = [];
  let to = row?.index ?? 0;
  for (let branch: Branch | undefined = row?.branch; branch; branch = branch.parent) {
    spans.push({ from: branch.firstIndex, to });
    to = branch.firstIndex;
  }
  return spans.reverse();
}

export function isOnPath({ index, branch }: TreeRow, spans: PathSpans): boolean {
  const span = spans[branch.lane];
  return span !== undefined && span.from <= index && index <= span.to;
}

/** Whether the path leaves a row's lower edge in a lane. */
export function runsBelow({ index }: TreeRow, lane: number, spans: PathSpans): boolean {
  const span = spans[lane];
  return span !== undefined && span.from <= index && index < span.to;
}
