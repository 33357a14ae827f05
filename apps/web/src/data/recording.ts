import type { Recorded, TreeNode } from "@coppice/protocol";
import { create } from "zustand";
import { useSession, useSessionStore, useShownLeafId } from "./session-context.ts";
import { useOverview } from "./session-queries.ts";
import type { SessionState } from "./session-store.ts";

/** By session, whether the user chose to go on with Coppice's own agent. A reload forgets it. */
export const useTakeOver = create<Record<string, true | undefined>>(() => ({}));

export function takeOverOf(sessionId = ""): true | undefined {
  return useTakeOver.getState()[sessionId];
}

export function useIsRecording(): boolean {
  return useOverview().data?.recording !== undefined;
}

interface KnownRun {
  model?: string;
  recorded?: Recorded;
}

function runOf({ runs, live }: SessionState, runId = ""): KnownRun | undefined {
  return runs.current.get(runId) ?? live.find((run) => run.runId === runId);
}

/** The run that wrote an entry, or for an edited one, the nearest above it. */
export function runAt(state: SessionState, entryId: string | null | undefined): KnownRun | undefined {
  const { nodes } = state.tree.current;
  let node = nodes.get(entryId ?? "");
  while (node && !node.runId) node = nodes.get(node.parentId ?? "");
  return runOf(state, node?.runId);
}

/** The path to this entry is another agent's, and Coppice's own has not gone on with it. */
export function useIsRecordedAt(entryId: string | null | undefined): boolean {
  const isRecording = useIsRecording();
  return useSession((state) => {
    if (!isRecording) return false;
    const run = runAt(state, entryId);
    return !run || run.recorded !== undefined;
  });
}

/** The next run would send the recorded agent's request, so Coppice's tools and switches do not apply. */
export function useResends(): boolean {
  const { sessionId = "" } = useSessionStore();
  const takesOver = useTakeOver((chosen) => chosen[sessionId]);
  return useIsRecordedAt(useShownLeafId()) && !takesOver;
}

/** The first message of a sub-agent or a side request. It hangs on the conversation, and is no branch of it. */
export function beginsAside(state: SessionState, { kind, runId, parentId }: TreeNode): boolean {
  const own = runOf(state, runId)?.recorded;
  if (kind !== "user" || !own || own.role === "main") return false;
  const above = runAt(state, parentId)?.recorded;
  return own.role !== above?.role || own.toolCallId !== above.toolCallId;
}

export function branchesOf(state: SessionState, parentId: string | null): TreeNode[] {
  return state.tree.current.childrenOf(parentId).filter((node) => !beginsAside(state, node));
}
