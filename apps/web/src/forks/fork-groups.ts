import type { ForkGroup } from "@coppice/protocol";
import { skipToken, type UseQueryResult, useQuery } from "@tanstack/react-query";
import { client, keys } from "../data/api.ts";
import { useSessionStore } from "../data/session-context.ts";
import { FILLS_STORE } from "../data/session-queries.ts";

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
