import { type EditedCalls, type MessageEntry, type TreeNode, treeNodeOf } from "@coppice/protocol";
import { type UseMutationResult, useIsMutating, useMutation } from "@tanstack/react-query";
import { createContext } from "react";
import { client, keys, refresh } from "../data/api.ts";
import { imagesOf } from "../data/draft-images.ts";
import { chosenFiles } from "../data/files-choice.ts";
import { showLatest } from "../data/navigation.ts";
import { rerunFrom } from "../data/overlays.ts";
import { useStartRun } from "../data/run-actions.ts";
import { useIsRunning, useSessionStore } from "../data/session-context.ts";
import type { SessionState } from "../data/session-store.ts";
import { settingsToSend } from "../data/settings.ts";

/** When true, rows offer no actions and cannot be selected. */
export const ReadOnlyContext = createContext(false);

/** Nothing may change the tree during a run, or while a change is on its way. */
export function useIsBusy(): boolean {
  const isRunning = useIsRunning();
  return useIsMutating() > 0 || isRunning;
}

/** Where Regenerate restarts: the nearest user message above the answer, or an edited or imported step. */
function restartPointOf(answer: MessageEntry, { entries, tree }: SessionState): string | null {
  // A long session's last page is loaded well before the end of its tree.
  function nodeOf(id: string | null): TreeNode | undefined {
    const entry = entries.current.get(id ?? "");
    return entry ? treeNodeOf(entry) : tree.current.nodes.get(id ?? "");
  }
  let node = nodeOf(answer.parentId);
  while (node?.runId && node.kind !== "user") node = nodeOf(node.parentId);
  return node?.id ?? answer.parentId;
}

/** A recorded reply is asked for again with the request that led to it. */
export function useRegenerate(isRecorded: boolean): UseMutationResult<unknown, Error, MessageEntry> {
  const store = useSessionStore();
  const { mutateAsync: startRun } = useStartRun();
  return useMutation({
    mutationFn(answer) {
      if (isRecorded) return startRun({ parentId: answer.parentId, takeOver: false });
      const parentId = restartPointOf(answer, store.state.getState());
      return startRun({ parentId });
    },
    onSuccess: showLatest,
  });
}

interface Edit {
  text: string;
  isError?: boolean;
  calls?: EditedCalls;
  runsOn: boolean;
  /** Leads on to "Rerun from here". */
  reruns?: boolean;
}

/** Saves the edit as a sibling entry. `onSaved` is called once that is stored, even if no run then starts. */
export function useSaveEdit(entry: MessageEntry, onSaved: () => void): UseMutationResult<void, Error, Edit> {
  const store = useSessionStore();
  const { sessionId: id = "", state } = store;
  const { mutateAsync: startRun } = useStartRun();
  return useMutation({
    async mutationFn({ text, isError, calls, runsOn, reruns }) {
      const { message, parentId } = entry;
      if (message.role === "user") {
        await startRun({ parentId, text: text.trim() ? text : undefined, images: imagesOf(message) });
        return onSaved();
      }
      // Read these first, since the edit moves the leaf, which changes the settings and the choice of files on screen.
      const files = chosenFiles(store);
      const settings = runsOn ? await settingsToSend(id, state.getState().leafId) : {};
      const { leafId } = await client.call("editEntry", { id, entryId: entry.id, body: { text, isError, calls } });
      onSaved();
      await refresh(keys.session(id));
      if (reruns && leafId) rerunFrom(leafId);
      if (runsOn) await startRun({ ...settings, files, parentId: leafId });
    },
    onSuccess: showLatest,
  });
}
