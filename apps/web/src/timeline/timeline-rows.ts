import type { RunSummary, SessionEntry } from "@coppice/protocol";
import { describe } from "./describe-span.ts";
import type { RunView } from "./run-view.ts";
import { type Item, keyOf } from "./spans.ts";

export interface TimelineRow {
  key: string;
  view: RunView;
  /** The spans around it and then its own item. A run's heading has none. */
  trail: readonly Item[];
  isOpen: boolean;
}

interface Kind {
  label: string;
  keeps(item: Item, view: RunView): boolean;
}

export const KINDS = {
  steps: { label: "All steps", keeps: () => true },
  model: { label: "Model calls", keeps: (item) => item.type === "span" && item.kind === "model" },
  tools: { label: "Tool calls", keeps: (item) => item.type === "span" && item.kind === "tool" },
  trouble: { label: "Failures", keeps: (item, view) => ["danger", "warning"].includes(describe(item, view).tone) },
  events: { label: "Every event", keeps: (item) => item.type !== "span" },
} satisfies Record<string, Kind>;

export interface Filter {
  kind: keyof typeof KINDS;
  text: string;
}

export const NO_FILTER: Filter = { kind: "steps", text: "" };

/** These events repeat what the rows around them say, so they are listed only under a filter. */
const IMPLIED = new Set<Item["type"]>(["run_start", "phase", "turn_start", "turn_end", "subagent_usage"]);

export function isFiltering({ kind, text }: Filter): boolean {
  return kind !== "steps" || text.trim() !== "";
}

/** The runs that wrote a path, each with its last entry there, and those that started on it and wrote nothing. */
export function runsOnPath(
  path: readonly SessionEntry[],
  runsByLeaf: ReadonlyMap<string | null, readonly RunSummary[]>,
): [runId: string, lastId: string][] {
  const lastIds = new Map<string, string>();
  for (const { id, runId } of path) {
    if (runId) lastIds.set(runId, id);
    for (const run of runsByLeaf.get(id) ?? []) lastIds.set(run.runId, id);
  }
  return [...lastIds];
}

function matches(item: Item, view: RunView, { kind, text }: Filter): boolean {
  if (!KINDS[kind].keeps(item, view)) return false;
  const { label, detail } = describe(item, view);
  return `${label} ${detail}`.toLowerCase().includes(text.trim().toLowerCase());
}

/** What the user has folded or unfolded, by row. For any other row, its kind and the filter decide. */
export type Folds = ReadonlyMap<string, boolean>;

function rowsBelow(view: RunView, above: readonly Item[], folds: Folds, filter?: Filter): TimelineRow[] {
  const parent = above.at(-1);
  return (parent?.type === "span" ? parent.items : view.items).flatMap((item) => {
    const key = keyOf(item);
    const trail = [...above, item];
    const isTurn = item.type === "span" && item.kind === "turn";
    const isMatch = !filter || matches(item, view, filter);
    if (item.type !== "span") {
      const isListed = filter ? isMatch : !IMPLIED.has(item.type);
      return isListed ? [{ key, view, trail, isOpen: folds.get(key) ?? false }] : [];
    }
    const isOpen = folds.get(key) ?? (isTurn || !isMatch);
    const below = isOpen || !isMatch ? rowsBelow(view, trail, folds, isMatch ? undefined : filter) : [];
    return isMatch || below.length ? [{ key, view, trail, isOpen }, ...(isOpen ? below : [])] : [];
  });
}

/** A run whose outline is not loaded has only its heading, which fetches it when shown. */
export function rowsOf(view: RunView, isOpen: boolean, folds: Folds, filter: Filter): TimelineRow[] {
  const below = isOpen ? rowsBelow(view, [], folds, isFiltering(filter) ? filter : undefined) : [];
  const isLeftOut = isOpen && isFiltering(filter) && view.events.length > 0 && !below.length;
  return isLeftOut ? [] : [{ key: view.runId, view, trail: [], isOpen }, ...below];
}
