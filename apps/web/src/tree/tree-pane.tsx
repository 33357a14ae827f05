import type { TreeNode } from "@coppice/protocol";
import { lazy, type ReactElement, Suspense, useDeferredValue, useEffect, useMemo, useRef, useState } from "react";
import { flushSync } from "react-dom";
import { useDisk } from "../data/disk-query.ts";
import { IS_READER } from "../data/link.ts";
import { closeView, compareNodes, select, showPane, useComparison, useSelection } from "../data/navigation.ts";
import { useNodeActions } from "../data/node-actions.ts";
import { openExperimentDialog, trySeveral } from "../data/overlays.ts";
import { useIsRunning, useSession, useShownLeafId } from "../data/session-context.ts";
import { useIsReadOnly, useLabels, useTree } from "../data/session-queries.ts";
import { Button } from "../ui/button.tsx";
import { useCommand } from "../ui/commands.ts";
import { formatCount } from "../ui/format.ts";
import { Pane, Placeholder } from "../ui/pane.tsx";
import { FilterBar, filterRows, isFiltering, NO_FILTER, useFoundEntries } from "./filter.tsx";
import { type RowText, textOfRow, useAsideMarks, useForkMarks } from "./row-text.ts";
import type { RowState } from "./tree-item.tsx";
import { TreeList, type TreeListHandle } from "./tree-list.tsx";
import styles from "./tree-pane.module.css";
import { rowOf, spansTo, standsFor, type TreeRow } from "./tree-rows.ts";
import { useLayout } from "./use-layout.ts";

const LabelDialog = lazy(async () => ({ default: (await import("./label-dialog.tsx")).LabelDialog }));

/**
 * Calls `reveal` for the node that the user selected or that the chat shows, whichever changed last.
 * A new `listing` moves the rows, so the shown node is revealed again.
 * It is called again after each drawing until it succeeds, since the node's row may not be there yet.
 */
function useReveal(
  shownId: string | null | undefined,
  listing: unknown,
  reveal: (id: string, isPointedAt: boolean) => boolean,
): void {
  const selection = useSelection();
  const wanted = useRef<{ id: string; isPointedAt: boolean }>(undefined);
  useEffect(() => {
    if (shownId) wanted.current = { id: shownId, isPointedAt: false };
  }, [shownId, listing]);
  useEffect(() => {
    if (selection?.entryId && selection.from !== "tree") wanted.current = { id: selection.entryId, isPointedAt: true };
  }, [selection]);
  useEffect(() => {
    if (wanted.current && reveal(wanted.current.id, wanted.current.isPointedAt)) wanted.current = undefined;
  });
}

export function TreePane(): ReactElement {
  const { tree: latestTree, isLoading, error } = useTree();
  // A fork or a filter walks the whole tree, so its values are deferred behind the chat and typing.
  const tree = useDeferredValue(latestTree);
  const leafId = useDeferredValue(useSession((state) => state.leafId));
  const isLeafPassing = useDeferredValue(useSession((state) => state.isLeafPassing));
  const shownId = useDeferredValue(useShownLeafId());
  const [typedFilter, setFilter] = useState(NO_FILTER);
  const filter = useDeferredValue(typedFilter);
  const [labelled, setLabelled] = useState<TreeNode>();
  const list = useRef<TreeListHandle>(null);
  const filterInput = useRef<HTMLInputElement>(null);
  const labels = useLabels();
  const selection = useSelection();
  const comparison = useComparison();
  const isRunning = useIsRunning();
  const markForks = useForkMarks(tree.current);
  const markAsides = useAsideMarks();
  const disk = useDisk().data;
  const { goTo } = useNodeActions();

  const { layout: graph, toggle, uncover } = useLayout(tree);
  const { data: found, isLoading: isSearching, error: searchError } = useFoundEntries(filter.text);
  const matches = useMemo(
    () => (isFiltering(filter) ? filterRows(tree.current, labels, filter, found) : undefined),
    [tree, labels, filter, found],
  );
  const layout = matches ?? graph;
  const path = useMemo(() => spansTo(rowOf(layout.rows, shownId)), [layout, shownId]);
  const pickingForId = comparison?.secondId ? undefined : comparison?.firstId;
  const shown = shownId ? tree.current.nodes.get(shownId) : undefined;

  useReveal(shownId, filter, (id, isPointedAt) => {
    // A run's newest step stays folded.
    if (!matches && (isPointedAt || !isLeafPassing || id !== leafId) && uncover(id)) return false;
    const row = rowOf(layout.rows, id);
    // The list may not have loaded yet.
    if (row && !list.current) return false;
    if (row) list.current?.reveal(row);
    return Boolean(row ?? matches);
  });

  function focusOn(target: { focus(): void } | null): void {
    flushSync(() => showPane("tree"));
    target?.focus();
  }
  const enabled = graph.rows.length > 0;
  useCommand({
    id: "tree.focus",
    title: "Go to the session tree",
    shortcut: "g t",
    enabled,
    run: () => focusOn(list.current),
  });
  useCommand({ id: "tree.filter", title: "Filter the session tree", enabled, run: () => focusOn(filterInput.current) });
  useCommand({ id: "tree.label", title: "Label this node", enabled: Boolean(shown), run: () => setLabelled(shown) });
  useCommand({
    id: "tree.compare",
    title: "Compare this branch with another",
    enabled: Boolean(shown),
    run() {
      if (shown) compareNodes(shown.id);
      focusOn(list.current);
    },
  });
  useCommand({ id: "forks.try", title: "Try several prompts or models", enabled: !isRunning, run: () => trySeveral() });
  useCommand({
    id: "case.keep",
    title: "Keep as a test case…",
    enabled: !useIsReadOnly() && Boolean(shown),
    run: () => shown && openExperimentDialog({ kind: "keep", entryId: shown.id }),
  });

  function stateOf(row: TreeRow): RowState {
    return {
      isLeaf: standsFor(row, leafId),
      isShown: standsFor(row, shownId),
      isSelected: standsFor(row, selection?.entryId),
      onDisk: standsFor(row, disk?.nearest?.entryId) ? disk?.nearest : undefined,
      later: disk?.later.find(({ entryId }) => standsFor(row, entryId)),
      side: standsFor(row, comparison?.firstId) ? "A" : standsFor(row, comparison?.secondId) ? "B" : undefined,
    };
  }

  function textOf(row: TreeRow): RowText {
    const text = markForks(markAsides(textOfRow(row, tree.current, labels), row), row);
    const match = found?.get(row.node.id);
    return match && !text.preview.includes(match.found) ? { ...text, preview: match.excerpt } : text;
  }

  function pick(row: TreeRow): void {
    if (row.steps) toggle(row);
    else if (!pickingForId) {
      const { id: entryId, runId } = row.node;
      goTo(row.node);
      if (found?.has(entryId)) select({ from: "tree", entryId, runId, words: found.get(entryId)?.found });
    } else if (row.node.id !== pickingForId) compareNodes(pickingForId, row.node.id);
  }

  function endLabelling(): void {
    setLabelled(undefined);
    list.current?.focus();
  }

  const filterBar = (
    <FilterBar ref={filterInput} filter={typedFilter} onChange={setFilter} onLeave={() => list.current?.focus()} />
  );
  return (
    <Pane title="Session tree" aside={enabled && filterBar}>
      {pickingForId && <Strip text="Pick a node to compare with A" action="Cancel" onAction={closeView} />}
      {matches && (
        <Strip
          text={formatCount(matches.rows.length, "match", "matches")}
          action="Clear filter"
          onAction={() => setFilter(NO_FILTER)}
        />
      )}
      {layout.rows.length ? (
        <TreeList
          ref={list}
          layout={layout}
          path={path}
          textOf={textOf}
          stateOf={stateOf}
          onPick={pick}
          onToggle={toggle}
          onLabel={(row) => setLabelled(row.node)}
        />
      ) : (
        <Placeholder error={error ?? searchError}>
          {matches && !isSearching
            ? "The filter looks at labels, tool names, messages and results."
            : isLoading || isSearching
              ? "Loading…"
              : "Each message and tool step becomes a node that you can go back to."}
        </Placeholder>
      )}
      <Suspense>{labelled && !IS_READER && <LabelDialog node={labelled} onClose={endLabelling} />}</Suspense>
    </Pane>
  );
}

function Strip({ text, action, onAction }: { text: string; action: string; onAction(): void }): ReactElement {
  return (
    <div className={styles.strip}>
      <span role="status">{text}</span>
      <Button variant="quiet" onClick={onAction}>
        {action}
      </Button>
    </div>
  );
}
