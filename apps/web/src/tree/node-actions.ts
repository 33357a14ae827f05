import { type TreeNode, textOf } from "@coppice/protocol";
import { useMutation } from "@tanstack/react-query";
import { create } from "zustand";
import { client } from "../data/api.ts";
import { putInBox } from "../data/drafts.ts";
import { select, showForks, showLatest, viewNode } from "../data/navigation.ts";
import { newRequestId, useMoveLeaf, useStartRun } from "../data/run-actions.ts";
import { useSessionStore } from "../data/session-context.ts";
import { useSettings } from "../data/settings.ts";
import { showToast } from "../data/toast.ts";

/** By session, where the leaf was before the user began to move it. */
const useDepartures = create<Record<string, string | undefined>>(() => ({}));

export function useDepartureId(sessionId = ""): string | undefined {
  return useDepartures((departures) => departures[sessionId]);
}

export function forgetDeparture(sessionId = ""): void {
  useDepartures.setState({ [sessionId]: undefined });
}

export interface NodeActions {
  /** Moves the leaf there. During a run, which holds the leaf, it only shows the node. */
  goTo(node: TreeNode): void;
  /** Moves the leaf to before a user's message, and puts that message in the input. */
  askInstead(node: TreeNode): void;
  runOn(node: TreeNode): void;
}

export function useNodeActions(): NodeActions {
  const { sessionId = "", state } = useSessionStore();
  const moveLeaf = useMoveLeaf();
  const settings = useSettings();
  const { mutateAsync: startRun } = useStartRun();

  function noteDeparture(id: string | null): void {
    const departureId = useDepartures.getState()[sessionId] ?? state.getState().leafId ?? undefined;
    useDepartures.setState({ [sessionId]: departureId === id ? undefined : departureId });
  }

  function goTo({ id, runId }: TreeNode): void {
    const { live, leafId, runs } = state.getState();
    const forkId = runs.current.get(runId ?? "")?.forkId;
    select({ from: "tree", entryId: id, runId });
    if (!live.length) {
      noteDeparture(id);
      moveLeaf.mutate(id);
    } else if (id === leafId) showLatest();
    else if (forkId && forkId === live[0]?.forkId) showForks(forkId);
    else viewNode(id);
  }

  const { mutate: askInstead } = useMutation({
    async mutationFn(node: TreeNode) {
      const [entry] = (await client.call("sessionPath", { id: sessionId, query: { to: node.id, limit: 1 } })).entries;
      noteDeparture(node.parentId);
      settings.carryOver();
      await moveLeaf.mutateAsync(node.parentId);
      showLatest();
      putInBox(sessionId, entry?.type === "message" ? textOf(entry.message) : "");
    },
  });

  function runOn({ id: parentId }: TreeNode): void {
    startRun({ parentId, requestId: newRequestId() }).then(showLatest, (error: Error) => showToast(error.message));
  }

  return { goTo, askInstead, runOn };
}
