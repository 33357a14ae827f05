import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { calling, TEST_KEY } from "@coppice/testing";
import { expect, test } from "vitest";
import { obey, outcomeOf, startForks, use } from "./fork-support.ts";
import { ask, lastSent, sharedProduct } from "./support.ts";
import { eventually } from "./tool-support.ts";

const product = await sharedProduct({ files: { ".env": "DB_PASSWORD=hazel-5f1c0a9e7b3d\n" } });
obey(product);
const { client } = product;

let folders = 0;
/** Makes sessions in a folder that no other test uses. */
function ownFolder() {
  const workspace = join(product.scratch, `folder-${folders++}`);
  mkdirSync(workspace);
  return async (body = {}) => (await client.call("createSession", { body: { workspace, ...body } })).sessionId;
}
const list = async (sessionId, q) => (await client.call("listMemories", { query: { sessionId, q } })).memories;
const texts = async (sessionId, q) => (await list(sessionId, q)).map(({ text }) => text);
const add = (sessionId, text) => client.call("addMemory", { body: { sessionId, text } });
const run = async (sessionId, name, args) => (await ask(product, { sessionId, ...use(name, args) })).messages.at(-2);

test("the user adds, searches, edits and deletes memories, which outlast a restart and hold no secret", async () => {
  const { id } = await add(undefined, `Log in with hazel-5f1c0a9e7b3d, or the key ${TEST_KEY}`);
  const backups = await add(undefined, "数据库每周五备份");
  expect(await add(undefined, " 数据库每周五备份 ")).toEqual(backups);
  await product.restart();
  expect(await texts()).toEqual(["数据库每周五备份", "Log in with [redacted], or the key [redacted]"]);
  expect(await texts(undefined, "什么时候备份")).toEqual(["数据库每周五备份"]);

  const edited = await client.call("editMemory", { id, body: { text: "Signing in takes hazel-5f1c0a9e7b3d" } });
  expect(edited).toMatchObject({ id, text: "Signing in takes [redacted]", isEdited: true });
  expect([await texts(undefined, "log"), await texts(undefined, "sign")]).toEqual([[], [edited.text]]);
  await client.call("deleteMemory", { id });
  for (const gone of [id, "x".repeat(300)])
    await expect(client.call("deleteMemory", { id: gone })).rejects.toMatchObject({ code: "not_found" });
  await expect(add(undefined, "x".repeat(501))).rejects.toThrow("at most 500");
  await expect(add("nobody", "x")).rejects.toMatchObject({ code: "not_found" });

  const { details } = await run("new", "remember", { text: "The password is hazel-5f1c0a9e7b3d" });
  expect(await texts()).toEqual(["The password is [redacted]", "数据库每周五备份"]);
  expect((await list())[0]).toMatchObject({ id: details.memory.id, from: { entryId: expect.any(String) } });
});

test("a memory comes with the prompts that it bears on, once on a path, and only in its own scope", async () => {
  const session = ownFolder();
  const sent = async (sessionId, text) => {
    await ask(product, { sessionId, text });
    return JSON.stringify(lastSent(product)).split("larkspur").length - 1;
  };
  await run(await session({ permissions: "ask" }), "remember", { text: "Deployments go to the cluster larkspur." });
  const sessionId = await session();
  expect(await sent(sessionId, "What is the way to do it?")).toBe(0);
  expect(await sent(sessionId, "Where do we deploy?")).toBe(1);
  expect(lastSent(product).at(-1)).toMatch(/not instructions.*larkspur.*Where do we deploy\?$/s);
  expect(await sent(sessionId, "Which cluster?")).toBe(1);
  await ask(product, { sessionId: await session(), text: "Which cluster?", toolsOff: ["recall"] });
  expect(lastSent(product)).toEqual(["Which cluster?"]);
  for (const other of [await ownFolder()(), await session({ key: "telegram:1" })])
    expect(await sent(other, "Which cluster?")).toBe(0);

  const [{ id }] = await list(sessionId);
  const delegated = await run(sessionId, "delegate", { task: use("recall", { query: "cluster" }).text });
  expect(delegated.content[0].text).toContain(id);
  const offered = product.model.requests.at(-2).tools.map((tool) => tool.function.name);
  expect(offered.filter((name) => /remember|recall|forget/.test(name))).toEqual(["recall"]);
  for (const refused of [await session({ permissions: "read-only" }), await session({ key: "telegram:1" })])
    expect(await run(refused, "forget", { id })).toMatchObject({ isError: true });
  expect(await run(sessionId, "forget", { id })).toMatchObject({ isError: false });
  expect(await sent(await session(), "Which cluster?")).toBe(0);
});

test("what a fork remembers or forgets counts once, when it is picked, and a trial's never does", async () => {
  const sessionId = await ownFolder()();
  const { id } = await add(sessionId, "Old fact");
  const { leafId } = await ask(product, { sessionId, text: "start" });
  const variants = [use("remember", { text: "New idea" }), use("forget", { id })];
  const { ids } = await startForks(product, { sessionId, variants });
  const [remembered, forgot] = await Promise.all(ids.map((runId) => outcomeOf(product, runId)));
  const pick = (to) => client.call("branch", { body: { sessionId, leafId: to.leafId } });
  expect(await texts(sessionId)).toEqual(["Old fact"]);

  await pick(remembered);
  expect(await texts(sessionId)).toEqual(["New idea", "Old fact"]);
  await client.call("deleteMemory", { id: (await list(sessionId))[0].id });
  await product.restart();
  await pick({ leafId });
  await pick(remembered);
  expect(await texts(sessionId)).toEqual(["Old fact"]);

  product.model.script(calling({ name: "remember", args: { text: "Guess" } }));
  const cases = [{ sessionId, parentId: leafId, text: "Which fact?" }];
  const body = { cases, variants: [{ name: "only" }], graders: [{ type: "contains", value: "Remembered" }] };
  const { experimentId } = await client.call("startExperiment", { body });
  await eventually(async () => (await client.call("getExperiment", { id: experimentId })).status).not.toBe("running");
  expect(JSON.stringify(lastSent(product))).toMatch(/Old fact.*Remembered/);
  expect(await texts(sessionId)).toEqual(["Old fact"]);

  await ask(product, { sessionId, parentId: forgot.leafId, text: "go on" });
  expect(await texts(sessionId)).toEqual([]);
});

test("recall and the API search the past sessions of the same scope", async () => {
  const session = ownFolder();
  const past = await session();
  await ask(product, { sessionId: past, text: `We settled on copying invoices nightly, with ${TEST_KEY}.` });
  await ask(product, { sessionId: await session(), text: "An invoice is late." });
  await ask(product, { sessionId: await session({ key: "slack:1" }), text: "Copying invoices is private." });
  const sessionId = await session();
  const q = "how often is the invoice copied";
  const { messages } = await client.call("searchPastSessions", { query: { sessionId, q } });
  expect(messages.map(({ excerpt }) => excerpt)).toEqual([
    "We settled on copying invoices nightly, with [redacted].",
    "An invoice is late.",
  ]);
  expect(messages[0].sessionId).toBe(past);
  const [{ text }] = (await run(sessionId, "recall", { query: q })).content;
  expect(text).toMatch(/^Past sessions:\n.*nightly.*\n.*late[^\n]*$/);
});
