import type { CaseFilter, Experiment, ResponseOf } from "@coppice/protocol";
import { keepPreviousData, queryOptions, type UseQueryResult, useQuery } from "@tanstack/react-query";
import { client, keys } from "../data/api.ts";

/** A cell shows no more trials, so that a page of the grid stays small however many repeats there are. */
const TRIALS_IN_CELL = 10;
/** Polling catches a last notice that was ignored because a request was already under way. */
const POLL_MS = 1000;

export const keptCasesQuery = queryOptions({
  queryKey: ["kept cases"],
  queryFn: () => client.call("listKeptCases", {}),
  gcTime: 0,
});

export interface Filter {
  only?: CaseFilter;
  variant?: string;
}

export interface Results extends ResponseOf<"experimentCases"> {
  experiment: Experiment;
  offset: number;
}

/** The summary with the cases in view. They are fetched in that order, so the cases of a finished one are final. */
export function useResults(id: string, query: Filter & { offset: number; limit: number }): UseQueryResult<Results> {
  return useQuery({
    queryKey: [...keys.experiment(id), query],
    async queryFn({ signal }) {
      const experiment = await client.call("getExperiment", { id, query: { trials: "none" }, signal });
      // A bisect draws every point at once.
      const wanted = experiment.bisect ? { limit: 1000 } : query;
      const page = await client.call("experimentCases", { id, query: { ...wanted, perCell: TRIALS_IN_CELL }, signal });
      return { experiment, offset: query.offset, ...page };
    },
    placeholderData: keepPreviousData,
    gcTime: 0,
    refetchInterval: ({ state }) => !state.error && state.data?.experiment.status === "running" && POLL_MS,
  });
}
