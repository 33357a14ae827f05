import type { Client } from "@coppice/client";
import { expect } from "vitest";

type Caller = Pick<Client, "call">;

export const contains = (value: string) => [{ type: "contains", value }];

export async function ended(client: Caller, { experimentId: id }: { experimentId: string }) {
  const look = () => client.call("getExperiment", { id, query: {} });
  await expect.poll(async () => (await look()).status, { timeout: 60_000 }).not.toBe("running");
  return look();
}

/** Runs one to its end, by default with one variant. */
export async function experiment(client: Caller, body: object) {
  return ended(client, await client.call("startExperiment", { body: { variants: [{ name: "only" }], ...body } }));
}
