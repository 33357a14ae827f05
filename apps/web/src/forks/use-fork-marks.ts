import { useMemo } from "react";
import type { TreeIndex } from "../data/tree-index.ts";
import type { Mark, RowText } from "../tree/node-text.ts";
import type { TreeRow } from "../tree/tree-rows.ts";
import { useForkGroups } from "./fork-groups.ts";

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
