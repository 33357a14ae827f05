import { messagesOf, type TreeNode, textOf } from "@coppice/protocol";
import { useMutation } from "@tanstack/react-query";
import { useMemo } from "react";
import { create } from "zustand";
import { client, keys, refresh, showFailure } from "./api.ts";
import { changeBeforeRuns } from "./changes-before-runs.ts";
import { imagesOf, keepImages } from "./draft-images.ts";
import { putInMessageBox } from "./drafts.ts";
import { select, showForks, showLatest, viewNode } from "./navigation.ts";
import { useMoveLeaf, useStartRun } from "./run-actions.ts";
import { useSessionStore } from "./session-context.ts";
import { useIsReadOnly } from "./session-queries.ts";
import { useSettings } from "./settings.ts";

/** By session, where the leaf was before the user began to move it. */
const usePreviousLeaves = create<Record<string, string | undefined>>(() => ({}));

export function usePreviousLeafId(sessionId = ""): string | undefined {
  return usePreviousLeaves((leaves) => leaves[sessionId]);
}

export function forgetPreviousLeaf(sessionId = ""): void {
  usePreviousLeaves.setState({ [sessionId]: undefined });
}

interface NodeActions {
  /** Moves the leaf there. During a run, which holds the leaf, it only shows the node. */
  goTo(node: TreeNode): void;
  /** Moves the leaf to before the first of these messages of the user's, and puts them in the input. */
  askInstead(...nodes: Pick<TreeNode, "id" | "parentId">[]): void;
  runOn(node: TreeNode): void;
}

export function useNodeActions(): NodeActions {
  const { sessionId = "", state } = useSessionStore();
  const moveLeaf = useMoveLeaf();
  const isReadOnly = useIsReadOnly();
  const settings = useSettings();
  const { mutateAsync: startRun } = useStartRun();

  function notePreviousLeaf(id: string | null): void {
    const previousLeafId = usePreviousLeaves.getState()[sessionId] ?? state.getState().leafId ?? undefined;
    usePreviousLeaves.setState({ [sessionId]: previousLeafId === id ? undefined : previousLeafId });
  }

  function goTo({ id, runId }: TreeNode): void {
    const { live, leafId, runs } = state.getState();
    const forkId = runs.current.get(runId ?? "")?.forkId;
    select({ from: "tree", entryId: id, runId });
    if (!live.length && !isReadOnly) {
      notePreviousLeaf(id);
      moveLeaf.mutate(id);
    } else if (id === leafId) showLatest();
    else if (forkId && forkId === live[0]?.forkId) showForks(forkId);
    else viewNode(id);
  }

  const { mutate: takeBack } = useMutation({
    async mutationFn(nodes: Pick<TreeNode, "id" | "parentId">[]) {
      const pages = await Promise.all(
        nodes.map(({ id: to }) => client.call("sessionPath", { id: sessionId, query: { to, limit: 1 } })),
      );
      const messages = messagesOf(pages.flatMap((page) => page.entries));
      const images = await keepImages(messages.flatMap(imagesOf));
      const parentId = nodes[0]?.parentId ?? null;
      notePreviousLeaf(parentId);
      settings.carryOver();
      await moveLeaf.mutateAsync(parentId);
      showLatest();
      putInMessageBox(sessionId, messages.map(textOf).join("\n\n"), images);
    },
  });

  function runOn({ id: parentId }: TreeNode): void {
    startRun({ parentId }).then(showLatest, showFailure);
  }

  return { goTo, askInstead: (...nodes) => takeBack(nodes), runOn };
}

type Place = string | null | undefined;

interface BranchSummary {
  /** The branch has entries that the path to `toId` lacks. */
  isPossible: boolean;
  isPending: boolean;
  take(): void;
}

/** Moves the leaf to `toId`, with a summary of the branch that ends at `fromId`. */
export function useBranchSummary(fromId: Place, toId: Place): BranchSummary {
  const { sessionId, state } = useSessionStore();
  const isPossible = useMemo(() => {
    if (!fromId || toId === undefined) return false;
    const { nodes } = state.getState().tree.current;
    let id = toId;
    while (id && id !== fromId) id = nodes.get(id)?.parentId ?? null;
    return id !== fromId;
  }, [state, fromId, toId]);

  const { mutate, isPending } = useMutation({
    ...changeBeforeRuns(sessionId, "leaf"),
    async mutationFn({ from, to }: { from: string | null; to: string | null }) {
      const query = { session: "none" } as const;
      // The server summarises the branch of its leaf, which a click in the tree may have moved.
      await client.call("branch", { query, body: { sessionId, leafId: from } });
      await client.call("branch", { query, body: { sessionId, leafId: to, summarize: true } });
      await refresh(keys.session(sessionId));
      showLatest();
    },
  });
  return { isPossible, isPending, take: () => mutate({ from: fromId ?? null, to: toId ?? null }) };
}
