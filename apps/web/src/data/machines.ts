import type { MachineInfo } from "@coppice/protocol";
import { type UseQueryResult, useQuery } from "@tanstack/react-query";
import { client, keys } from "./api.ts";

/** Its query key is below the server info's, so that both are refetched when a machine changes. */
export function useMachines(): UseQueryResult<MachineInfo[]> {
  return useQuery({
    queryKey: [...keys.info, "machines"],
    queryFn: async ({ signal }) => (await client.call("listMachines", { signal })).machines,
  });
}

/** Only the administrator is told the address. */
export function describeMachine({ type, settings }: MachineInfo): string {
  if (type !== "ssh") return "Daytona: a sandbox for each session";
  if (settings?.type !== "ssh") return "SSH";
  const { user, host, port } = settings;
  return `SSH: ${user ? `${user}@` : ""}${host}${port ? `:${port}` : ""}`;
}
