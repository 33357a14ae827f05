import type { Client } from "@coppice/client";
import { calling } from "@coppice/testing";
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
  return ended(client, await client.call("startExperiment", { body: { variants: ONLY, ...body } }));
}

export const ONLY = [{ name: "only" }];
/** A home in which each reply costs $1. */
export const PRICED = {
  "coppice.json": JSON.stringify({
    providers: { openai: { models: { scripted: { price: { input: 10_000, output: 0 } } } } },
  }),
};

export const lastPrompt = ({ messages }) => String(messages.findLast(({ role }) => role === "user").content);
export const numbered = (count: number) => Array.from({ length: count }, (_, index) => ({ text: `question ${index}` }));
export const bash = (command: string, more = {}) => calling({ name: "bash", args: { command, ...more } });
