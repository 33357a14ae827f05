import { pathTo } from "@coppice/protocol";
import { useEffect, useRef } from "react";
import type { Selection } from "../data/navigation.ts";
import type { Path } from "../data/path.ts";
import { useSession, useSessionStore } from "../data/session-context.ts";
import { disclose } from "../ui/disclosure.ts";
import { type ChatRow, selectedCallIn, showsSelection } from "./chat-rows.ts";
import { cardKeyOf } from "./tool-card.tsx";

/** Loads and unfolds whatever hides the selected thing, once for each selection, so the user can fold it again. */
export function useUnfoldSelection(rows: readonly ChatRow[], path: Path, selection: Selection | undefined): void {
  const { sessionId } = useSessionStore();
  const tree = useSession((state) => state.tree);
  const done = useRef<{ card?: Selection; fold?: Selection }>({});
  const { entries, loadEarlier } = path;

  useEffect(() => {
    if (!selection || done.current.fold === selection) return;
    const row = rows.findLast((row) => showsSelection(row, selection));
    if (!row) {
      const { entryId, runId } = selection;
      const above = pathTo(tree.current.nodes, entries[0]?.parentId ?? null);
      if (above.some((node) => (entryId ? node.id === entryId : runId && node.runId === runId))) loadEarlier();
      return;
    }
    const callId = selectedCallIn(row, selection);
    if (callId && selection.from !== "chat" && done.current.card !== selection) disclose(cardKeyOf(sessionId, callId));
    const isFolded = row.kind === "setAside" || row.kind === "note";
    if (isFolded && done.current.card !== selection) disclose(row.entry.id);
    done.current.card = selection;
    // A step that is picked during its run stays in view when the answer arrives.
    if (!row.foldKey) return;
    disclose(row.foldKey);
    done.current.fold = selection;
  }, [rows, selection, sessionId, tree, entries, loadEarlier]);
}
