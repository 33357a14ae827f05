import type { SessionEntry } from "@coppice/protocol";
import { splitAtCompaction } from "@coppice/session";
import type { ReactElement } from "react";
import { useIsReadOnly } from "../data/session-queries.ts";
import type { ChatRow } from "./chat-rows.ts";
import { ReadOnlyContext } from "./message-actions.ts";
import { RowView } from "./row-view.tsx";
import styles from "./transcript.module.css";

const COMPACTED = "The model no longer sees this: a compaction took it out of the context.";

function findCompacted(path: readonly SessionEntry[]): ReadonlySet<SessionEntry> {
  const latest = path.findLast((entry) => entry.type === "compaction");
  // Only the end of a long path is loaded, and the cut may lie above it.
  const keptId = latest?.firstKeptEntryId;
  if (!latest || (keptId && path[0]?.parentId && !path.some(({ id }) => id === keptId))) return new Set();
  const { pinned, kept } = splitAtCompaction(path);
  return new Set(path.slice(0, path.length - kept.length).filter((entry) => !pinned.includes(entry)));
}

/** Cached by path, since every row needs it. */
const compactedOn = new WeakMap<readonly SessionEntry[], ReadonlySet<SessionEntry>>();

function isCompacted(row: ChatRow, path: readonly SessionEntry[]): boolean {
  const compacted = compactedOn.get(path) ?? findCompacted(path);
  compactedOn.set(path, compacted);
  // A line of folded steps ends with their answer.
  const entry = row.kind === "steps" ? row.entries.at(-2) : "entry" in row ? row.entry : undefined;
  return entry !== undefined && compacted.has(entry);
}

interface TranscriptRowProps {
  row: ChatRow;
  path: readonly SessionEntry[];
  selectedId: string | undefined;
}

export function TranscriptRow({ row, path, selectedId }: TranscriptRowProps): ReactElement {
  return (
    <div
      className={styles.row}
      data-in-fold={Boolean(row.foldKey)}
      data-selected={"entry" in row && row.entry.id === selectedId}
      {...(isCompacted(row, path) && { "data-compacted": true, role: "group", title: COMPACTED })}
    >
      <ReadOnlyContext value={useIsReadOnly()}>
        <RowView row={row} />
      </ReadOnlyContext>
    </div>
  );
}
