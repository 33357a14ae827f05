import { type SessionEntry, textOf, toolCallsOf } from "@coppice/protocol";
import { calling, type Product } from "@coppice/testing";
import { sessionOf } from "./support.ts";
import { eventually } from "./tool-support.ts";

export const AGENT_KEY = "sk-agent-7c1e55d09a4b";
export const TOOLS = ["price", "save"].map((name) => ({
  type: "function",
  function: { name, parameters: { type: "object" } },
}));

export const user = (content) => ({ role: "user", content });
export const said = (content) => ({ role: "assistant", content });
export const asksPrice = (item: string, id = `call_${item}`) => calling({ name: "price", args: { item }, id });

export function post(url: string, body: unknown, headers = {}, signal?: AbortSignal) {
  return fetch(url, {
    method: "POST",
    headers: { "content-type": "application/json", authorization: `Bearer ${AGENT_KEY}`, ...headers },
    body: typeof body === "string" || Buffer.isBuffer(body) ? body : JSON.stringify(body),
    signal,
  });
}

/** A streamed reply of Chat Completions, as a client would send it back. */
export async function replyIn(response: Response) {
  const text = await response.text();
  if (!response.ok) throw Object.assign(new Error(JSON.parse(text).error.message), { status: response.status });
  const reply = { role: "assistant", content: "", tool_calls: undefined };
  for (const [, json] of text.matchAll(/^data: (\{.*)$/gm)) {
    const { content, tool_calls = [] } = JSON.parse(json).choices[0]?.delta ?? {};
    reply.content += content ?? "";
    for (const { index, id, function: piece } of tool_calls) {
      reply.tool_calls ??= [];
      reply.tool_calls[index] ??= { id, type: "function", function: { name: piece.name, arguments: "" } };
      reply.tool_calls[index].function.arguments += piece.arguments ?? "";
    }
  }
  return reply;
}

export function lineOf(entry: SessionEntry) {
  if (entry.type !== "message") return `${entry.type}: ${"summary" in entry ? entry.summary : ""}`;
  const calls = toolCallsOf(entry.message).map(({ name, arguments: args }) => `${name}(${Object.values(args)})`);
  return [textOf(entry.message), ...calls].filter(Boolean).join(" ");
}

/** Each entry on a line, below its parent and further in. */
export function drawn(entries: SessionEntry[], parentId: string | null = null, indent = ""): string[] {
  return entries
    .filter((entry) => entry.parentId === parentId)
    .flatMap((entry) => [indent + lineOf(entry), ...drawn(entries, entry.id, `${indent} `)]);
}

let count = 0;

/** A recording of its own, with an agent that knows nothing of Coppice. */
export function recordingIn(product: Product, name = `agent-${++count}`) {
  const { client } = product;
  const url = `${product.url}/record/${name}/openai`;
  const send = (messages, more = {}, headers = {}, signal?: AbortSignal) =>
    post(`${url}/chat/completions`, { model: "own", stream: true, tools: TOOLS, messages, ...more }, headers, signal);
  const ask = async (...request: Parameters<typeof send>) => replyIn(await send(...request));

  const session = async () => {
    const [found] = (await client.call("listSessions", { query: { key: `record:${name.split("~")[0]}` } })).sessions;
    const whole = found && (await sessionOf(product, found.id));
    const entry = (line: string) => whole.entries.findLast((each) => lineOf(each) === line);
    return whole && { ...whole, id: found.id, busy: found.busy, entry, tree: drawn(whole.entries) };
  };
  /** Once it has an entry with this line, and unless `isOpen` no run is left. */
  const holding = async (line: string, { isOpen = false } = {}) => {
    await eventually(async () => {
      const found = await session();
      return found?.entry(line) && (isOpen || !found.busy) ? line : found?.tree;
    }).toBe(line);
    return session();
  };

  async function run(
    task: string,
    { system = "You sell fruit.", price = ({ item }) => `${item} costs 3`, save = () => "saved" } = {},
  ) {
    const messages: object[] = [{ role: "system", content: system }, user(task)];
    for (;;) {
      const reply = await ask(messages, { temperature: 0.3 });
      messages.push(reply);
      if (!reply.tool_calls) return reply.content;
      for (const { id, function: call } of reply.tool_calls)
        messages.push({
          role: "tool",
          tool_call_id: id,
          content: { price, save }[call.name](JSON.parse(call.arguments)),
        });
    }
  }

  /** Two calls and an answer. */
  async function record() {
    product.model.script(asksPrice("fig"), asksPrice("pear"), "6 in all");
    await run("buy both");
    return holding("6 in all");
  }

  const change = async (body) => client.call("changeRecording", { id: (await session()).id, body });
  return { url, send, ask, run, record, session, holding, change };
}
