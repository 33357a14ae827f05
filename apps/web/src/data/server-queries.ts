import type { ResponseOf, ServerInfo, SessionSummary, ToolDefinition } from "@coppice/protocol";
import {
  keepPreviousData,
  queryOptions,
  type UseInfiniteQueryResult,
  type UseQueryResult,
  useInfiniteQuery,
  useQuery,
} from "@tanstack/react-query";
import { client, keys } from "./api.ts";

export function useServerInfo(): ServerInfo | undefined {
  return useQuery({ queryKey: ["info"], queryFn: ({ signal }) => client.call("info", { signal }) }).data;
}

export const toolsQuery = queryOptions({
  queryKey: ["tools"],
  queryFn: async () => (await client.call("listTools", {})).tools,
});

export function useTools(): UseQueryResult<ToolDefinition[]> {
  return useQuery(toolsQuery);
}

function sessionsOf({ pages }: { pages: ResponseOf<"listSessions">[] }): SessionSummary[] {
  return pages.flatMap((page) => page.sessions);
}

/** Newest first. */
export function useSessionList(search = ""): UseInfiniteQueryResult<SessionSummary[]> {
  return useInfiniteQuery({
    queryKey: [...keys.sessionLists, search],
    queryFn: ({ pageParam: cursor, signal }) =>
      client.call("listSessions", { query: { q: search || undefined, cursor }, signal }),
    initialPageParam: undefined as string | undefined,
    getNextPageParam: (page) => page.nextCursor,
    select: sessionsOf,
    placeholderData: keepPreviousData,
  });
}
