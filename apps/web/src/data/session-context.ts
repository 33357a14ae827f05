import { isOver, leavesLeafAlone, type TreeNode } from "@coppice/protocol";
import { createContext, use } from "react";
import { useStore } from "zustand";
import type { LiveRun } from "./live-run.ts";
import { useViewedId } from "./navigation.ts";
import { type SessionState, SessionStore } from "./session-store.ts";

export const SessionContext = createContext(new SessionStore(undefined));

export function useSessionStore(): SessionStore {
  return use(SessionContext);
}

/** True in the panes beside the chat, which follow the session a moment after it. */
export const SidePaneContext = createContext(false);

/** Redraws only when the selected value changes, so select a field or a primitive, never a new object. */
export function useSession<Value>(selector: (state: SessionState) => Value): Value {
  const { state, lateState } = useSessionStore();
  return useStore(use(SidePaneContext) ? lateState : state, selector);
}

export function useNode(id: string | null | undefined): TreeNode | undefined {
  return useSession(({ tree }) => tree.current.nodes.get(id ?? ""));
}

/** The run id of the fork that this part of the page shows. */
export const ForkContext = createContext<string | undefined>(undefined);

/** Something of the run going on: in a fork's column that fork, and elsewhere the one on the shown path, or else at the leaf. */
export function useLiveRun<Value>(selector: (run: LiveRun, state: SessionState) => Value): Value | undefined {
  const forkRunId = use(ForkContext);
  const viewedId = useViewedId();
  return useSession((state) => {
    const { live, leafId } = state;
    const run = forkRunId
      ? live.find(({ runId }) => runId === forkRunId)
      : (live.find(({ forkId, tipId }) => !forkId && tipId && tipId === (viewedId ?? leafId)) ??
        live.find((each) => !leavesLeafAlone(each)));
    return run && selector(run, state);
  });
}

/** The message being streamed. Undefined if its entry is already loaded, as when earlier deltas are replayed. */
export function draftOf({ draft }: LiveRun, { entries }: SessionState): LiveRun["draft"] {
  return draft && !entries.current.has(draft.messageId) ? draft : undefined;
}

/** The entry under which the run going on will write next. */
export function useLiveTipId(): string | null | undefined {
  return useLiveRun((run, { runs }) => run.tipId ?? runs.current.get(run.runId)?.parentId);
}

/** A fork's last entry. While it runs, the streamed outline is newer than its summary. */
export function useForkTipId(runId = ""): string | null | undefined {
  return useSession(({ runs, outlines }) => {
    const run = runs.current.get(runId);
    if (!run || isOver(run.status)) return run?.leafId;
    return outlines.current.get(runId)?.findLast((event) => "entryId" in event)?.entryId ?? run.leafId;
  });
}

/** The group of forks that is running, if there is one. */
export function useLiveForkId(): string | undefined {
  return useSession((state) => state.live.find((run) => run.forkId)?.forkId);
}

export function useLiveForkCount(): number {
  return useSession((state) => state.live.filter((run) => run.forkId).length);
}

/** The entry whose path the panes show: the leaf, unless the user is viewing another node. */
export function useShownLeafId(): string | null | undefined {
  const viewedId = useViewedId();
  return useSession((state) => viewedId ?? state.leafId);
}

export function useIsRunning(): boolean {
  return useSession((state) => state.live.length > 0);
}

/** No server has the run that is going on. */
export function useIsQueued(): boolean {
  return useLiveRun(({ runId }, { runs }) => runs.current.get(runId)?.status === "queued") ?? false;
}

/** A call waits for the user's approval, or a reply is held. */
export function useIsWaiting(): boolean {
  return useSession((state) => state.live.some((run) => run.asks.length || run.heldId));
}
