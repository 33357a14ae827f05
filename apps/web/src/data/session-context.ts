import { createContext, use } from "react";
import { useStore } from "zustand";
import type { LiveRun } from "./live-run.ts";
import { useViewedId } from "./navigation.ts";
import { type SessionState, SessionStore } from "./session-store.ts";

export const SessionContext = createContext(new SessionStore(undefined));

export function useSessionStore(): SessionStore {
  return use(SessionContext);
}

/** Redraws only when the selected value changes, so select a field or a primitive, never a new object. */
export function useSession<Value>(selector: (state: SessionState) => Value): Value {
  return useStore(useSessionStore().state, selector);
}

/** Something of the run going on, if there is one. */
export function useLiveRun<Value>(selector: (run: LiveRun) => Value): Value | undefined {
  return useSession(({ live: [run] }) => run && selector(run));
}

/** The message being streamed. There is none on a replay whose entry was fetched before its deltas arrived. */
export function draftOf({ live: [run], entries }: SessionState): LiveRun["draft"] {
  return run?.draft && !entries.current.has(run.draft.messageId) ? run.draft : undefined;
}

/** The entry under which the run going on will write next. */
export function useLiveTipId(): string | null | undefined {
  return useSession(({ live: [run], runs }) => run && (run.tipId ?? runs.current.get(run.runId)?.parentId));
}

/** The entry whose path the panes show: the leaf, unless the user is viewing another node. */
export function useShownLeafId(): string | null | undefined {
  const viewedId = useViewedId();
  return useSession((state) => viewedId ?? state.leafId);
}

export function useIsRunning(): boolean {
  return useSession((state) => state.live.length > 0);
}

/** A call waits for the user's approval. */
export function useIsWaiting(): boolean {
  return useSession((state) => state.live.some((run) => run.ask));
}
