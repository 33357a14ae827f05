import type { ModelList, ProviderList } from "@coppice/protocol";
import { type UseQueryOptions, useQuery } from "@tanstack/react-query";
import { client, queryClient } from "../data/api.ts";

export function useProviders(): ProviderList | undefined {
  return useQuery({ queryKey: ["providers"], queryFn: ({ signal }) => client.call("listProviders", { signal }) }).data;
}

export function modelsQuery(name: string): UseQueryOptions<ModelList> {
  return {
    queryKey: ["models", name],
    queryFn: ({ signal }) => client.call("listModels", { name, signal }),
    staleTime: 0,
  };
}

/** The default model may have changed with the providers. */
export async function refreshProviders(): Promise<void> {
  queryClient.removeQueries({ queryKey: ["models"] });
  await Promise.all(["providers", "info"].map((key) => queryClient.invalidateQueries({ queryKey: [key] })));
}
