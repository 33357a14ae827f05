import { textOf } from "@coppice/protocol";
import type { Product } from "@coppice/testing";
import { expect } from "vitest";

export const listTools = (product: Product, sessionId?: string) =>
  product.client.call("listTools", { query: { sessionId } });

export const toolNames = async (product: Product) => (await listTools(product)).tools.map(({ name }) => name);

export const eventually = <Value>(read: () => Value | Promise<Value>) => expect.poll(read);

export async function newSession(product: Product) {
  return (await product.client.call("createSession", { body: {} })).sessionId;
}

/** Runs a tool by hand, in a new session. */
export async function runTool(product: Product, name: string, args = {}, signal?: AbortSignal) {
  const body = { arguments: args, confirmed: true };
  const run = await product.client.call("runTool", { id: await newSession(product), name, body, signal });
  if (run.status !== "done") throw new Error(run.reason);
  return { ...run, text: textOf(run.result) };
}

export function isAlive(pid: number) {
  try {
    return process.kill(pid, 0);
  } catch {
    return false;
  }
}
