import type { TreeNode } from "@coppice/protocol";
import { useMemo } from "react";
import { type Change, changeOf } from "../changes/changed-files.tsx";
import { KIND_NAMES, type Mark, TROUBLE_MARKS, troubleCountsOf, troubleOf } from "../data/node-text.ts";
import { beginsAside, runAt } from "../data/recording.ts";
import { useSession, useSessionStore } from "../data/session-context.ts";
import { type Labels, useForkGroups } from "../data/session-queries.ts";
import type { TreeIndex } from "../data/tree-index.ts";
import { formatCount } from "../ui/format.ts";
import type { TreeRow } from "./tree-rows.ts";

const ASIDE_NAMES = { main: undefined, subagent: "Sub-agent", side: "Side request", raw: "Side request" };

const EDITED: Mark = { text: "edited", tone: "quiet" };

function previewOfNode({ kind, preview }: TreeNode): string {
  return kind === "compaction" && !preview ? "Oldest turns slid out" : preview;
}

export interface RowText {
  kind: string;
  preview: string;
  labels: string[];
  marks: Mark[];
  change?: Change;
  /** What goes on from it, such as "2 branches". */
  ways: string;
}

function stepMarks(tree: TreeIndex, results: readonly TreeNode[], last: TreeNode): (Mark | undefined)[] {
  const ending = TROUBLE_MARKS[tree.endingAt(last.id) ?? ""];
  return [...troubleCountsOf(results), ending && { ...ending, text: `run ${ending.text}` }];
}

/** What a row says. A row of folded steps sums up all their nodes. */
export function textOfRow({ node, steps, isOpen }: TreeRow, tree: TreeIndex, labels: Labels): RowText {
  const nodes = steps ? (isOpen ? [] : steps) : [node];
  const results = steps?.filter((step) => step.kind === "toolResult") ?? [];
  const marks = steps ? stepMarks(tree, results, node) : [troubleOf(tree, node)];
  const detail = nodes.find(({ filesProblem }) => filesProblem)?.filesProblem;
  if (detail) marks.unshift({ text: "no checkpoint", tone: "warning", detail });
  return {
    kind: steps ? formatCount(results.length, "step") : KIND_NAMES[node.kind],
    preview: steps ? [...new Set(results.map((result) => result.toolName))].join(", ") : previewOfNode(node),
    labels: nodes.flatMap(({ id }) => labels.get(id) ?? []),
    change: changeOf(nodes),
    ways: `${tree.childrenOf(node.id).length} branches`,
    marks: [nodes.some(({ edited }) => edited) ? EDITED : undefined, ...marks].filter((mark) => mark !== undefined),
  };
}

/** Marks a recorded agent's sub-agents and side requests, which are neither the user's words nor real branches. */
export function useAsideMarks(): (text: RowText, row: TreeRow) => RowText {
  const store = useSessionStore();
  // Subscribes to the runs, which may arrive after their nodes.
  useSession((state) => state.runs);
  return (text, { node }) => {
    const state = store.state.getState();
    const nameOf = ({ id }: TreeNode): string | undefined => ASIDE_NAMES[runAt(state, id)?.recorded?.role ?? "main"];
    const children = state.tree.current.childrenOf(node.id);
    const asides = children.filter((child) => beginsAside(state, child));
    const branchCount = children.length - asides.length;
    const [first = "", ...others] = new Set(asides.map(nameOf));
    const asideCount = formatCount(asides.length, others.length ? "aside" : first.toLowerCase());
    return {
      ...text,
      kind: (node.kind === "user" && node.runId && nameOf(node)) || text.kind,
      ways: asides.length ? (branchCount > 1 ? `${branchCount} branches, ${asideCount}` : asideCount) : text.ways,
    };
  };
}

const PASSED: Mark = { text: "check passed", tone: "good" };
const FAILED: Mark = { text: "check failed", tone: "danger" };

/** Adds a fork's number to its first row, and its check's result to its last. */
export function useForkMarks(tree: TreeIndex): (text: RowText, row: TreeRow) => RowText {
  const { data: groups } = useForkGroups();
  const forks = useMemo(
    () => new Map(groups?.flatMap(({ runs }) => runs.map((run, index) => [run.runId, { run, index }] as const))),
    [groups],
  );
  return (text, { node, steps, isOpen }) => {
    const fork = forks.get(node.runId ?? "");
    if (!fork || (steps && isOpen)) return text;
    const { run, index } = fork;
    const marks = [...text.marks];
    if (tree.parentOf(steps?.[0] ?? node)?.runId !== run.runId)
      marks.unshift({ text: `fork ${index + 1}`, tone: "quiet" });
    if (run.check && run.leafId === node.id) marks.push(run.check.exitCode ? FAILED : PASSED);
    return { ...text, marks };
  };
}
