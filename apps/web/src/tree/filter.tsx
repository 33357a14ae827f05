import { type EntryMatch, searchTermsOf, type TreeNode } from "@coppice/protocol";
import { type UseQueryResult, useQuery } from "@tanstack/react-query";
import { CircleAlert, Tag } from "lucide-react";
import type { KeyboardEvent, ReactElement, Ref } from "react";
import { client, keys } from "../data/api.ts";
import { troubleOf } from "../data/node-text.ts";
import { useSessionStore } from "../data/session-context.ts";
import type { Labels } from "../data/session-queries.ts";
import type { TreeIndex } from "../data/tree-index.ts";
import { IconButton } from "../ui/button.tsx";
import { isComposing } from "../ui/keyboard.ts";
import { SearchField } from "../ui/search-field.tsx";
import styles from "./tree-pane.module.css";
import type { TreeLayout } from "./tree-rows.ts";

interface Filter {
  text: string;
  isLabelled: boolean;
  isFailed: boolean;
}

export const NO_FILTER: Filter = { text: "", isLabelled: false, isFailed: false };

export function isFiltering({ text, isLabelled, isFailed }: Filter): boolean {
  return text.trim() !== "" || isLabelled || isFailed;
}

type Found = ReadonlyMap<string, EntryMatch>;

/** The page has only the start of each message, so the server looks through the rest. */
export function useFoundEntries(text: string): UseQueryResult<Found> {
  const { sessionId: id = "" } = useSessionStore();
  const q = text.trim();
  return useQuery({
    queryKey: [...keys.session(id), "search", q],
    enabled: q !== "",
    gcTime: 0,
    async queryFn({ signal }) {
      const { matches } = await client.call("searchSession", { id, query: { q }, signal });
      return new Map(matches.map((match) => [match.entryId, match]));
    },
  });
}

/** The nodes that match, on any branch and inside folded steps too, as a flat list in the order written. */
export function filterRows(tree: TreeIndex, labels: Labels, filter: Filter, found?: Found): TreeLayout {
  const words = searchTermsOf(filter.text.toLowerCase());
  function matches(node: TreeNode): boolean {
    if (filter.isLabelled && !labels.has(node.id)) return false;
    if (filter.isFailed && !troubleOf(tree, node)) return false;
    const text = `${node.preview} ${node.toolName ?? ""} ${labels.get(node.id) ?? ""}`.toLowerCase();
    return found?.has(node.id) || words.every((word) => text.includes(word));
  }
  const rows = tree
    .inOrder()
    .filter(matches)
    .map((node, index) => ({
      key: node.id,
      index,
      node,
      branch: { lane: 0, firstIndex: index },
      joinsAbove: false,
      joinsBelow: false,
      level: 1,
      position: index + 1,
      heldCount: 0,
    }));
  return { rows, topCount: rows.length, seen: tree.arrivals.length };
}

interface FilterBarProps {
  ref: Ref<HTMLInputElement>;
  filter: Filter;
  onChange(filter: Filter): void;
  /** Moves the focus from the field to the rows. */
  onLeave(): void;
}

export function FilterBar({ ref, filter, onChange, onLeave }: FilterBarProps): ReactElement {
  function onKeyDown(event: KeyboardEvent): void {
    // These keys belong to an input method while it composes.
    if (isComposing(event)) return;
    if (event.key === "Escape") onChange(NO_FILTER);
    else if (event.key === "ArrowDown" || event.key === "Enter") {
      event.preventDefault();
      onLeave();
    }
  }

  return (
    <div className={styles.filter}>
      <SearchField
        className={styles.search}
        ref={ref}
        aria-label="Filter the tree"
        placeholder="Filter"
        value={filter.text}
        onChange={(event) => onChange({ ...filter, text: event.target.value })}
        onKeyDown={onKeyDown}
      />
      <IconButton
        label="Only labelled nodes"
        icon={Tag}
        aria-pressed={filter.isLabelled}
        onClick={() => onChange({ ...filter, isLabelled: !filter.isLabelled })}
      />
      <IconButton
        label="Only failed or stopped nodes"
        icon={CircleAlert}
        aria-pressed={filter.isFailed}
        onClick={() => onChange({ ...filter, isFailed: !filter.isFailed })}
      />
    </div>
  );
}
