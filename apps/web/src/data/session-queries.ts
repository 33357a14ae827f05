import { type ForkGroup, isOver, type SessionOverview } from "@coppice/protocol";
import { skipToken, type UseQueryResult, useQuery } from "@tanstack/react-query";
import { useMemo } from "react";
import { client, keys } from "./api.ts";
import { IS_READER } from "./link.ts";
import { useSession, useSessionStore } from "./session-context.ts";
import type { Growing } from "./session-store.ts";
import type { TreeIndex } from "./tree-index.ts";

/** A query that fills the session's store must not outlive it, or the next store would never be filled. */
export const FILLS_STORE = { gcTime: 0 };

export function useOverview(): UseQueryResult<SessionOverview> {
  const store = useSessionStore();
  const { sessionId: id } = store;
  return useQuery({
    ...FILLS_STORE,
    queryKey: keys.overview(id),
    queryFn: id
      ? async ({ signal }) => {
          const setLeaf = store.expectLeaf();
          const overview = await client.call("sessionOverview", { id, signal });
          store.addRuns(overview.activeRuns);
          setLeaf(overview.leafId, overview.activeRuns.length > 0);
          return overview;
        }
      : skipToken,
  });
}

/** A sub-agent's session can only be read, and so can any that a link has opened. */
export function useIsReadOnly(): boolean {
  return useIsSubagent() || IS_READER;
}

export function useIsSubagent(): boolean {
  return useOverview().data?.subagent !== undefined;
}

/** The whole tree, in light nodes. Only what is new is fetched. */
export function useTree(): { tree: Growing<TreeIndex>; isLoading: boolean; error: Error | null } {
  const store = useSessionStore();
  const { sessionId: id } = store;
  const tree = useSession((state) => state.tree);
  const { isLoading, error } = useQuery({
    ...FILLS_STORE,
    queryKey: [...keys.session(id), "tree"],
    queryFn: id
      ? async ({ signal }) => {
          for (;;) {
            const { offset } = tree.current;
            const page = await client.call("sessionTree", { id, query: { offset }, signal });
            store.addTreePage(page, offset);
            if (tree.current.offset >= page.total) return page.total;
          }
        }
      : skipToken,
  });
  return { tree, isLoading, error };
}

/** Fetches a past run's outline into the store's `outlines`. That of a run going on comes by the stream. */
export function useOutlineFetch(runId: string): Error | null {
  const leafId = useSession(({ runs }) => runs.current.get(runId)?.leafId);
  const store = useSessionStore();
  const isMissing = useSession(
    ({ runs, outlines }) => !outlines.current.has(runId) && isOver(runs.current.get(runId)?.status ?? "running"),
  );
  return useQuery({
    ...FILLS_STORE,
    queryKey: ["outline", runId, leafId],
    enabled: isMissing,
    async queryFn({ signal }) {
      const { events } = await client.call("runOutline", { id: runId, signal });
      store.addOutline(runId, events);
      return events.length;
    },
  }).error;
}

export type Labels = ReadonlyMap<string, string>;

export function useLabels(): Labels {
  const labels = useOverview().data?.labels;
  return useMemo(() => new Map(Object.entries(labels ?? {})), [labels]);
}

export function useForkGroups(): UseQueryResult<ForkGroup[]> {
  const store = useSessionStore();
  const { sessionId: id } = store;
  return useQuery({
    ...FILLS_STORE,
    queryKey: [...keys.session(id), "forks"],
    queryFn: id
      ? async ({ signal }) => {
          const { forks } = await client.call("listForks", { id, signal });
          if (forks.length) store.addRuns(forks.flatMap(({ runs }) => runs));
          return forks;
        }
      : skipToken,
  });
}
