import type { Branch, TreeRow } from "./tree-rows.ts";

/** By lane, the rows between which the path runs in it. It leaves each lane but the last by a side branch's first row. */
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
