import { existsSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { calling, writeFiles } from "@coppice/testing";
import { expect, test } from "vitest";
import { ask, countTo, ownProduct, sessionOf, sharedProduct, startPausedRun, textsOf } from "./support.ts";

const product = await sharedProduct();
const { client, model } = product;
const create = async (body: object = {}) => (await client.call("createSession", { body })).sessionId;
const found = async (query: object) => (await client.call("listSessions", { query })).sessions.map(({ id }) => id);
const current = async () => (await client.call("currentSession")).sessionId;

test("the current session is made on demand, once", async () => {
  const fresh = await ownProduct();
  const answers = await Promise.all(countTo(5).map(() => fresh.client.call("currentSession")));
  expect(new Set(answers.map(({ sessionId }) => sessionId)).size).toBe(1);
});

test("the current session is the last one created or run in, but never one with a key", async () => {
  const [first, second] = [await create(), await create()];
  expect(await current()).toBe(second);
  await ask(product, { text: "hi", sessionId: first });
  const keyed = await create({ key: "chat:1" });
  await ask(product, { text: "hi", sessionId: keyed });
  await client.call("changeSession", { id: second, body: { title: "Renamed" } });
  await product.restart();
  expect(await current()).toBe(first);
  expect(await found({ key: "chat:1" })).toEqual([keyed]);
});

test("the title comes from the first message until one is given", async () => {
  const { sessionId, title } = await ask(product, { text: "  Why does\nit fail?" });
  expect(title).toBe("Why does it fail?");
  await client.call("changeSession", { id: sessionId, body: { title: "Cart bug" } });
  expect((await ask(product, { text: "And now?", sessionId })).title).toBe("Cart bug");
});

test("pages hold each session once, newest first, though one is added between them", async () => {
  const ids: string[] = [];
  for (const n of countTo(5)) ids.unshift(await create({ title: `paged ${n}` }));
  const listed: string[] = [];
  for (let cursor: string | null | undefined; cursor !== null; ) {
    const page = await client.call("listSessions", { query: { q: "paged", limit: 2, cursor } });
    listed.push(...page.sessions.map(({ id }) => id));
    cursor = page.nextCursor;
    await create({ title: "paged late" });
  }
  expect(listed).toEqual(ids);
});

test("search finds text on any branch, in any case, and takes it literally", async () => {
  model.script('Ünusual "(a+b)" 答案');
  const { sessionId } = await ask(product, { text: "hi" });
  await ask(product, { text: "other root", sessionId, parentId: null });
  for (const q of ["ünusual", '"(a+b)"', "答案"]) expect(await found({ q })).toEqual([sessionId]);
  for (const q of [".*", "parentId"]) expect(await found({ q })).toEqual([]);
});

test("deleting a session removes all of its own files, and none in the user's folder", async () => {
  writeFiles(product.folder, { "mine.txt": "mine" });
  for (const sessionId of [await create(), await create({ workspace: product.folder })]) {
    model.script(calling({ name: "write_file", args: { path: "made.txt", content: "made" } }));
    const { runId } = await ask(product, { text: "write", sessionId });
    await client.call("deleteSession", { id: sessionId });
    expect(readdirSync(join(product.home, "sessions")).filter((name) => name.includes(sessionId))).toEqual([]);
    await expect(sessionOf(product, sessionId)).rejects.toMatchObject({ status: 404 });
    await expect(client.call("getRun", { id: runId })).rejects.toMatchObject({ status: 404 });
  }
  expect(readdirSync(product.folder).sort()).toEqual(["made.txt", "mine.txt"]);
});

test("a session whose folder has gone says so, and neither makes it again nor stores the message", async () => {
  const folder = join(product.scratch, "going");
  writeFiles(folder, { "a.txt": "" });
  const sessionId = await create({ workspace: folder });
  rmSync(folder, { recursive: true });
  const refusal = { status: 400, message: expect.stringContaining(folder) };
  await expect(ask(product, { text: "lost?", sessionId })).rejects.toMatchObject(refusal);
  expect(existsSync(folder)).toBe(false);
  expect(readFileSync(product.logPath(sessionId), "utf8")).not.toContain("lost?");
});

test("the paged routes add up to the whole session", async () => {
  const sessionId = await create();
  for (const n of countTo(3)) await ask(product, { text: `q${n}`, sessionId });
  const { runId } = await startPausedRun(product, { sessionId, temperature: 1 });
  expect(await client.call("sessionOverview", { id: sessionId })).toMatchObject({
    busy: true,
    activeRuns: [{ runId }],
  });
  await client.call("cancelRun", { id: runId });
  const { entries, leafId, events } = await sessionOf(product, sessionId);

  const last = await client.call("sessionPath", { id: sessionId, query: { limit: 3 } });
  const before = await client.call("sessionPath", { id: sessionId, query: { to: last.entries[0]?.parentId ?? "" } });
  expect(textsOf([...before.entries, ...last.entries])).toEqual(textsOf(entries));
  expect([before.settings, last.settings]).toEqual([{}, { temperature: 1 }]);

  const tree = await client.call("sessionTree", { id: sessionId, query: { offset: 5, limit: 10 } });
  expect(tree.nodes.map(({ id }) => id)).toEqual(entries.slice(5).map(({ id }) => id));
  expect(tree).toMatchObject({ total: 8, unfinishedRuns: [{ runId, leafId, status: "cancelled" }] });
  const outline = await client.call("runOutline", { id: runId });
  expect(outline.events).toEqual(events.filter((event) => event.runId === runId));
});
