import type { Use, UserWithUse } from "@coppice/protocol";
import { type UseQueryResult, useQuery } from "@tanstack/react-query";
import { client, keys } from "../data/api.ts";
import { formatCost, formatCount } from "../ui/format.ts";

/** No event tells of others' use, or of a new limit. */
export const WHILE_OPEN = { staleTime: 0, refetchInterval: 5000 };

/** Its query key is below that of the session lists, which are refetched whenever a run begins or ends. */
export function useOwnUse(enabled: boolean, options = {}): UseQueryResult<UserWithUse | undefined> {
  return useQuery({
    queryKey: [...keys.sessionLists, { ownUse: true }],
    queryFn: ({ signal }) => client.call("ownUse", { signal }),
    select: ({ user }) => user,
    enabled,
    ...options,
  });
}

export function isSpent({ use, limits: { monthlyCost } }: UserWithUse): boolean {
  return monthlyCost !== undefined && use.month.cost >= monthlyCost;
}

export function describeCost({ use, limits: { monthlyCost } }: UserWithUse): string {
  return formatCost(use.month.cost) + (monthlyCost === undefined ? "" : ` of ${formatCost(monthlyCost)}`);
}

const compact = new Intl.NumberFormat("en", { notation: "compact" });

export function describeWork({ runs, tokens }: Use): string {
  return `${formatCount(runs, "run")} · ${compact.format(tokens)} tokens`;
}
