import { join } from "node:path";
import { calling } from "@coppice/testing";
import { expect, test } from "vitest";
import { ask, eventsOf, lastSent, ownProduct, sharedProduct, take } from "./support.ts";
import { eventually, listTools, runTool } from "./tool-support.ts";

const product = await sharedProduct({
  files: {
    "CLAUDE.md": "top rule",
    "web/AGENTS.md": "web rule",
    "web/CLAUDE.md": "shadowed rule",
    "web/ui/CLAUDE.md": "ui rule",
    "web/ui/a.js": "a",
    "web/b.js": "b",
    "node_modules/lib/AGENTS.md": "a stranger's rule",
    "node_modules/lib/c.js": "c",
  },
});
const { client, model } = product;
const read = (path) => ({ name: "read_file", args: { path } });
const sent = (from = product) => JSON.stringify(from.model.lastRequest);

async function compactAfterTalk(from, sessionId) {
  for (const text of ["one", "two"]) await ask(from, { sessionId, text: `${text} ${"word ".repeat(300)}` });
  await eventsOf(from, (await from.client.call("compact", { id: sessionId, body: {} })).runId);
  await ask(from, { sessionId, text: "next" });
  expect(sent(from)).toContain("[Summary]");
}

test("the first request is short, and later ones begin with it", async () => {
  model.script(calling(read("web/b.js")));
  await ask(product, { text: "hi" });
  const [first, second] = model.requests.slice(-2);
  // JSON Schema comes to more than three characters a token.
  expect(JSON.stringify(first).length / 3).toBeLessThan(4000);
  expect({ ...second, messages: second.messages.slice(0, 2) }).toEqual(first);
});

test("a folder's instructions come once, when a file tool first works there, and again after a compaction", async () => {
  model.script(
    calling(read("web/ui/a.js"), read("web/b.js"), read("node_modules/lib/c.js")),
    calling(read("web/b.js")),
  );
  const { sessionId } = await ask(product, { text: "look" });
  expect(sent().match(/(top|web|ui|shadowed|stranger.s) rule/g)).toEqual(["top rule", "web rule", "ui rule"]);
  await compactAfterTalk(product, sessionId);
  model.script(calling(read("web/b.js")));
  await ask(product, { sessionId, text: "again" });
  expect(sent().match(/(top|web|ui|shadowed|stranger.s) rule/g)).toEqual(["top rule", "web rule"]);
});

test("a plan fills the to-do list, which follows the branch and outlives compactions", async () => {
  const todos = [
    { text: "dig", status: "done" },
    { text: "plant", status: "active" },
  ];
  const steps = todos.map(({ text }) => ({ title: text, purpose: "" }));
  model.script(
    calling({ name: "submit_plan", args: { goal: "A hedge", steps } }),
    calling({ name: "update_todos", args: { todos } }),
  );
  const { sessionId: id, entries } = await ask(product, { text: "garden", plan: true });
  const todosAt = async (to?: string) => (await client.call("sessionPath", { id, query: { to, limit: 1 } })).todos;
  expect(await todosAt(entries[0].id)).toEqual([]);
  expect(await todosAt(entries[1].id)).toEqual(todos.map(({ text }) => ({ text, status: "pending" })));
  await ask(product, { sessionId: id, text: "no more plans", plan: false });
  await compactAfterTalk(product, id);
  await compactAfterTalk(product, id);
  expect(lastSent(product)?.[0]).toContain("[x] dig\n[>] plant");
  expect(await todosAt()).toEqual(todos);
});

test("an edit of a result keeps the to-do list and the instructions that came with it", async () => {
  const todos = [{ text: "dig", status: "active" }];
  model.script(calling({ name: "update_todos", args: { todos } }), calling(read("web/b.js")));
  const { sessionId: id, entries } = await ask(product, { text: "go" });
  const edit = async (at: number, body) => {
    await client.call("editEntry", { id, entryId: entries[at].id, body });
    return (await client.call("sessionPath", { id, query: { limit: 1 } })).todos;
  };
  expect(await edit(2, { text: "broken", isError: true })).toEqual([]);
  expect(await edit(2, { text: "fine" })).toEqual(todos);
  await edit(4, { text: "other code" });
  await ask(product, { sessionId: id, text: "next" });
  expect(sent()).toMatch(/other code.*web rule/);
});

test("in a window of 4,096 tokens, a long result with its folder's instructions leaves room for the reply", async () => {
  const long = "line of text\n".repeat(2000);
  const files = { "a.txt": long, "web/b.txt": long, "web/AGENTS.md": "A rule. ".repeat(400) };
  const providers = { openai: { models: { scripted: { contextWindow: 4096 } } } };
  const small = await ownProduct({ files, home: { "coppice.json": JSON.stringify({ providers }) } });
  for (const path of ["a.txt", "web/b.txt"]) {
    small.model.script(calling(read(path)));
    expect((await ask(small, { text: "look" })).status).toBe("completed");
    expect(sent(small).length / 4).toBeLessThan(3700);
  }
});

test("a question takes one answer, and may be declined, cancelled, or have no one to go to", async () => {
  const question = (id) => ({ name: "ask_user", id, args: { question: `${id}?`, options: ["a", "b"] } });
  model.script(calling(question("one"), question("two")), calling(question("three")));
  const { runId: id } = await client.call("startRun", { body: { text: "go", sessionId: "new" } });
  const stream = client.follow(id);
  const asked = () => take(stream, ({ type }) => type === "question");
  const answer = (toolCallId, text) => client.call("answerQuestion", { id, toolCallId, body: { text } });
  await asked();
  expect((await client.call("listSessions", { query: {} })).sessions[0]).toMatchObject({ busy: true, waiting: true });
  await expect(answer("two", "early")).rejects.toMatchObject({ code: "not_waiting" });
  await expect(answer("one", " ")).rejects.toMatchObject({ status: 400 });
  await expect(
    client.call("answerApproval", { id, toolCallId: "one", body: { decision: "allow" } }),
  ).rejects.toMatchObject({ status: 409 });
  await answer("one", "neither");
  await asked();
  await answer("two", null);
  await asked();
  expect(lastSent(product)?.slice(-2)).toEqual(["neither", expect.stringContaining("No answer will come")]);
  expect((await client.call("cancelRun", { id })).status).toBe("cancelled");

  model.script(calling(question("alone")));
  await ask(product, { text: "go" });
  expect(lastSent(product)?.at(-1)).toContain("no one to ask");
});

test("find_tools stands in for many MCP tools, and what it finds stays on that branch", async () => {
  const shed = { command: process.execPath, args: [join(import.meta.dirname, "fixtures/mcp-server.mjs"), "many"] };
  const own =
    "export default { name: 'ask_user', description: 'Mine.', readOnly: true, schema: { type: 'object' }, execute: () => 'mine' };";
  const many = await ownProduct({
    home: { "coppice.json": JSON.stringify({ mcpServers: { shed } }), "tools/ask.js": own },
  });
  await eventually(async () => (await listTools(many)).mcpServers[0].state).toBe("ready");
  const offered = () =>
    many.model.lastRequest?.tools?.map((tool) => tool.function.name).filter((name) => /^(mcp|find)_/.test(name));
  many.model.script(calling({ name: "find_tools", args: { query: "sharpening billhooks" } }));
  const { sessionId, entries } = await ask(many, { text: "go" });
  await compactAfterTalk(many, sessionId);
  expect(offered()).toEqual(["find_tools", "mcp__shed__chore7"]);
  await ask(many, { sessionId, parentId: entries[0].id, text: "other way" });
  expect(offered()).toEqual(["find_tools"]);
  await ask(many, { text: "few", tools: ["find_tools", "mcp__shed__pid"] });
  expect(offered()).toEqual(["mcp__shed__pid"]);
  await ask(many, { text: "all", toolsOff: ["find_tools"] });
  expect(offered()).toHaveLength(55);
  expect((await runTool(many, "ask_user")).text).toBe("mine");
});
