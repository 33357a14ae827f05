import { addTo, pathTo, type RunSettings, type RunSummary, type SessionEntry } from "@coppice/protocol";
import { keepPreviousData, skipToken, type UseQueryResult, useQuery } from "@tanstack/react-query";
import { useCallback, useMemo, useState } from "react";
import { client, keys } from "./api.ts";
import { runAt, useResends } from "./recording.ts";
import { useServerInfo } from "./server-queries.ts";
import { useLiveRun, useSession, useSessionStore, useShownLeafId } from "./session-context.ts";
import { FILLS_STORE } from "./session-queries.ts";
import { isEmptyFork } from "./session-store.ts";

const PAGE_SIZE = 100;

/** Fetches the page that ends at an entry into the store, and gives the settings at that entry. */
function usePathPage(to: string | null | undefined): UseQueryResult<RunSettings> {
  const store = useSessionStore();
  const { sessionId: id } = store;
  return useQuery({
    ...FILLS_STORE,
    queryKey: [...keys.session(id), "path", to],
    placeholderData: keepPreviousData,
    queryFn:
      id && to
        ? async ({ signal }) => {
            const page = await client.call("sessionPath", { id, query: { to, limit: PAGE_SIZE }, signal });
            store.addPathPage(page);
            return page.settings;
          }
        : skipToken,
  });
}

/** The last page also says how its runs ended. It is not asked for while the stream brings each new entry. */
function useLastPage(leafId: string | null | undefined): UseQueryResult<RunSettings> {
  const isLive = useLiveRun((run) => run.tipId === leafId);
  return usePathPage(isLive ? undefined : leafId);
}

export interface Path {
  /** As far up from the leaf as is loaded, oldest first. */
  entries: readonly SessionEntry[];
  hasEarlier: boolean;
  loadEarlier(): void;
  /** Nothing of it can be shown yet. */
  isLoading: boolean;
  error: Error | null;
}

/** The path to any entry. All paths share their entries, so what one pane loads the others show too. */
export function usePath(leafId: string | null | undefined): Path {
  const known = useSession((state) => state.entries);
  const entries = useMemo(() => pathTo(known.current, leafId ?? null), [known, leafId]);
  const [wanted, setWanted] = useState(PAGE_SIZE);
  const missingId = entries[0] ? entries[0].parentId : leafId;
  const last = useLastPage(leafId);
  const earlier = usePathPage(entries.length < wanted ? missingId : undefined);
  const loadEarlier = useCallback(() => setWanted(entries.length + 1), [entries.length]);
  return {
    entries,
    hasEarlier: Boolean(entries[0]?.parentId),
    loadEarlier,
    isLoading: leafId !== null && !entries.length,
    error: last.error ?? earlier.error,
  };
}

/** By entry id, the runs whose last entry it is, oldest first. A run that wrote none counts under its parent. */
export function useRunsByLeaf(): ReadonlyMap<string | null, readonly RunSummary[]> {
  const runs = useSession((state) => state.runs);
  return useMemo(() => {
    const byLeaf = new Map<string | null, RunSummary[]>();
    const oldestFirst = [...runs.current.values()]
      .filter((run) => !isEmptyFork(run))
      .sort((a, b) => Date.parse(a.startedAt) - Date.parse(b.startedAt));
    for (const run of oldestFirst) addTo(byLeaf, run.leafId, run);
    return byLeaf;
  }, [runs]);
}

/** The settings that the next run inherits. */
export function usePathSettings(): RunSettings | undefined {
  const leafId = useShownLeafId();
  const { data, isPlaceholderData } = useLastPage(leafId);
  // The settings are not fetched while a run writes to the path, so use the run's. Only fetched ones show a missing
  // provider.
  const ofRun = useSession(({ entries, runs }) => runs.current.get(entries.current.get(leafId ?? "")?.runId ?? ""));
  if (leafId === null) return undefined;
  return data && !isPlaceholderData ? data : (ofRun?.settings ?? data);
}

/** The model that the recorded agent asked for, if the next run would send its request. */
export function useRecordedModel(): string | undefined {
  const leafId = useShownLeafId();
  const resends = useResends();
  return useSession((state) => (resends ? runAt(state, leafId)?.model : undefined));
}

/** The model that is answering, or will answer next. */
export function useModelName(): string | undefined {
  const running = useLiveRun((run) => run.model);
  const settings = usePathSettings();
  const info = useServerInfo();
  const recordedModel = useRecordedModel();
  return running ?? settings?.model ?? recordedModel ?? info?.model;
}
