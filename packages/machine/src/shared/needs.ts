import type { Wanted } from "../checkpoints/between-servers.ts";
import type { InputOf, Name } from "../checkpoints/checkpoint-store.ts";
import type { Span } from "../checkpoints/operations.ts";
import type { Goal } from "../checkpoints/restore/goal.ts";

const statesOf = ({ from, to }: Span): string[] => [from.state, to.state];

function treesOf({ state, base, own = [], others = [] }: Goal): (string | undefined)[] {
  return [state, base, ...[...own, ...others].flatMap(({ from, to }) => [from, to])];
}

/** The goal's own files hold its ignore rules. */
function forPlan({ from, goal }: { from: string; goal: Goal }): Required<Wanted> {
  const files = (goal.uploads ?? []).flatMap(({ copy }) => copy?.hash ?? []);
  return { trees: [from, ...treesOf(goal)], whole: [goal.state], files };
}

/** What each operation reads that another server may have stored. The others read only what was just made here. */
export const NEEDS: { [N in Name]?: (input: InputOf<N>) => Wanted } = {
  list: ({ state }) => ({ trees: [state] }),
  leftOut: ({ state }) => ({ trees: [state] }),
  nodeAt: ({ state }) => ({ trees: [state] }),
  madeHarmless: ({ state }) => ({ trees: [state] }),
  changedPaths: ({ from, to }) => ({ trees: [from, to] }),
  withChanges: ({ state, from, to }) => ({ trees: [state, from, to] }),
  distances: ({ state, states }) => ({ trees: [state, ...states] }),
  diffSizes: ({ spans }) => ({ trees: spans.flatMap(statesOf) }),
  diff: (span) => ({ whole: statesOf(span) }),
  patches: (span) => ({ whole: statesOf(span) }),
  objectsOf: ({ state, except }) => ({ whole: [state], trees: [except] }),
  fill: ({ state }) => ({ whole: [state] }),
  withUploads: ({ state, uploads }) => ({ trees: [state], files: uploads.map(({ copy }) => copy.hash) }),
  restore: ({ from, to }) => ({ whole: [to], trees: [from] }),
  bringUpToDate: ({ to }) => ({ whole: [to] }),
  syncReplaced: ({ from, to }) => ({ whole: [from], trees: [to] }),
  pathsToLookAt: ({ goal }) => ({ trees: treesOf(goal) }),
  plan: forPlan,
  preview({ lineage: { steps, stepsToGoal, edits }, ...input }) {
    const { trees, ...rest } = forPlan(input);
    return { ...rest, trees: [...trees, ...[...steps, ...stepsToGoal, ...edits].flat()] };
  },
};
