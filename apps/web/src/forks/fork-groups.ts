import type { ForkGroup, RunSummary } from "@coppice/protocol";
import { skipToken, type UseQueryResult, useQuery } from "@tanstack/react-query";
import { client, keys } from "../data/api.ts";
import { useSessionStore } from "../data/session-context.ts";
import { FILLS_STORE } from "../data/session-queries.ts";
import type { TreeIndex } from "../data/tree-index.ts";

/** The entry with the files that a fork started from. Its parent's may lack edits that the user made later. */
export function firstIdOf(tree: TreeIndex, { parentId, runId }: RunSummary): string | undefined {
  return tree.childrenOf(parentId).find((node) => node.runId === runId)?.id;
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
