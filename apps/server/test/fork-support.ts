import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import type { ForkRequest } from "@coppice/protocol";
import { calling, type Product } from "@coppice/testing";
import { eventsOf } from "./support.ts";

/** Has the model call the tool that a prompt made by `use` names, and answer with the result. */
export function obey({ model }: Product) {
  model.answer = ({ messages }) => {
    const last = messages.at(-1);
    if (last?.role === "tool") return String(last.content) || "done";
    const text = String(last?.content);
    if (text === "hang") return (reply) => reply.text("Half ");
    return text.startsWith("{") ? calling(JSON.parse(text)) : undefined;
  };
}

export const use = (name: string, args: object) => ({ text: JSON.stringify({ name, args }) });
export const write = (path: string, content: string) => use("write_file", { path, content });
export const bash = (command: string) => use("bash", { command });

export async function startForks({ client }: Product, body: ForkRequest) {
  const { runs, ...group } = await client.call("startForks", { body: { sessionId: "new", ...body } });
  return { ...group, ids: runs.map(({ runId }) => runId) };
}

export async function outcomeOf(product: Product, id: string) {
  const done = (await eventsOf(product, id)).find((event) => event.type === "run_done");
  return { ...(await product.client.call("getRun", { id })), answer: done?.answer };
}

export async function fork(product: Product, body: ForkRequest) {
  const group = await startForks(product, body);
  return { ...group, runs: await Promise.all(group.ids.map((id) => outcomeOf(product, id))) };
}

export function copiesOf({ home }: Product, sessionId: string) {
  const folder = join(home, "sessions", sessionId, "forks");
  return existsSync(folder) ? readdirSync(folder) : [];
}

export async function fileOf({ url }: Product, sessionId: string, path: string) {
  const response = await fetch(`${url}/api/sessions/${sessionId}/files/${path}`);
  return response.ok ? response.text() : undefined;
}
