import type { FindingFilter, ResponseOf, ServerInfo, SessionSummary, ToolList } from "@coppice/protocol";
import {
  keepPreviousData,
  type UseInfiniteQueryResult,
  type UseQueryOptions,
  type UseQueryResult,
  useInfiniteQuery,
  useQuery,
} from "@tanstack/react-query";
import { client, keys } from "./api.ts";
import { IS_READER } from "./link.ts";
import { useSessionStore } from "./session-context.ts";

export function useServerInfo(): ServerInfo | undefined {
  return useQuery({ queryKey: keys.info, queryFn: ({ signal }) => client.call("info", { signal }) }).data;
}

/** Also true for someone who works alone. Others are shown no control that the server would refuse. */
export function useIsAdministrator(): boolean {
  return useServerInfo()?.caller === "administrator";
}

export function toolsQuery(sessionId: string | undefined): UseQueryOptions<ToolList> {
  return {
    queryKey: [...keys.tools, sessionId],
    queryFn: () => client.call("listTools", { query: { sessionId } }),
    placeholderData: keepPreviousData,
    enabled: !IS_READER,
  };
}

export function useToolList(): UseQueryResult<ToolList> {
  return useQuery(toolsQuery(useSessionStore().sessionId));
}

function sessionsOf({ pages }: { pages: ResponseOf<"listSessions">[] }): SessionSummary[] {
  return pages.flatMap((page) => page.sessions);
}

/** Newest first. */
export function useSessionList(search = "", finding?: FindingFilter): UseInfiniteQueryResult<SessionSummary[]> {
  return useInfiniteQuery({
    queryKey: [...keys.sessionLists, search, finding],
    queryFn: ({ pageParam: cursor, signal }) =>
      client.call("listSessions", { query: { q: search || undefined, finding, cursor }, signal }),
    initialPageParam: undefined as string | undefined,
    getNextPageParam: (page) => page.nextCursor,
    select: sessionsOf,
    enabled: !IS_READER,
    placeholderData: keepPreviousData,
  });
}
