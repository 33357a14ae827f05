import { failing, requireSandbox } from "@coppice/testing";
import { expect, test } from "vitest";
import { bash, copiesOf, fileOf, fork, obey, outcomeOf, startForks, write } from "./fork-support.ts";
import { ask, eventsOf, ownProduct, sessionOf, sharedProduct, take, textsOf } from "./support.ts";
import { eventually } from "./tool-support.ts";

const product = await sharedProduct();
const { client } = product;
obey(product);

const HANG = { text: "hang" };
const PAIR = [{ text: "one" }, { text: "two" }];
const statusOf = async (id: string) => (await client.call("getRun", { id })).status;

test("forks leave the leaf and the files alone, and the one that is picked brings its own", async () => {
  const { sessionId, leafId } = await ask(product, write("a.txt", "base"));
  const { runs } = await fork(product, { sessionId, variants: [write("a.txt", "one"), write("a.txt", "two")] });
  expect(runs).toMatchObject(Array(2).fill({ status: "completed", parentId: leafId }));
  expect((await sessionOf(product, sessionId)).leafId).toBe(leafId);
  expect(await fileOf(product, sessionId, "a.txt")).toBe("base");
  expect(copiesOf(product, sessionId)).toEqual([]);

  await client.call("branch", { body: { sessionId, leafId: runs[0].leafId } });
  await client.call("restore", { id: sessionId, body: { entryId: runs[0].leafId } });
  expect(await fileOf(product, sessionId, "a.txt")).toBe("one");
  await ask(product, { sessionId, parentId: runs[1].leafId, text: "go on" });
  expect(await fileOf(product, sessionId, "a.txt")).toBe("two");
});

test("Stop ends one fork, and the session is busy until the last has ended", async () => {
  const { sessionId, ids } = await startForks(product, { variants: [HANG, HANG] });
  await client.call("cancelRun", { id: ids[0] });
  expect(await Promise.all(ids.map(statusOf))).toEqual(["cancelled", "running"]);
  await expect(ask(product, { sessionId, text: "now" })).rejects.toMatchObject({ code: "session_busy" });
  await Promise.all([outcomeOf(product, ids[1]), client.call("cancelRun", { id: ids[1] })]);
  expect((await ask(product, { sessionId, text: "now" })).answer).toBe("ok");
});

test("an approval is for its own fork", async () => {
  const { sessionId } = await client.call("createSession", { body: {} });
  await client.call("changeSession", { id: sessionId, body: { permissions: "ask" } });
  const { ids } = await startForks(product, { sessionId, variants: [write("a", "1"), write("a", "2")] });
  await eventually(() => Promise.all(ids.map(statusOf))).toEqual(["waiting", "waiting"]);
  await client.call("answerApproval", { id: ids[0], toolCallId: "call_0", body: { decision: "allow" } });
  await outcomeOf(product, ids[0]);
  expect(await Promise.all(ids.map(statusOf))).toEqual(["completed", "waiting"]);
  await client.call("cancelRun", { id: ids[1] });
});

test("eight forks with no text answer one prompt, each with its own settings", async () => {
  const { sessionId, entries } = await ask(product, { text: "question" });
  const variants = Array.from({ length: 8 }, (_, index) => ({ model: `model-${index}` }));
  const { runs } = await fork(product, { sessionId, parentId: entries[0].id, variants });
  expect(runs).toMatchObject(variants.map(({ model }) => ({ status: "completed", settings: { model } })));
  const sent = product.model.requests.slice(-8);
  expect(sent.map(({ model }) => model).sort()).toEqual(variants.map(({ model }) => model));
  expect(sent.map(({ messages }) => messages.at(-1)?.content)).toEqual(Array(8).fill("question"));
});

test("eight forks share one stream, and each one's events come whole and in order", async () => {
  const { sessionId } = await client.call("createSession", { body: {} });
  const stream = client.watch({ sessionId });
  await take(stream, ({ type }) => type === "ready");
  const { ids } = await startForks(product, { sessionId, variants: Array(8).fill(write("a.txt", "a")) });
  let ended = 0;
  const seen = await take(stream, ({ type }) => type === "run_done" && ++ended === 8);
  expect((await ask(product, { sessionId, text: "free" })).answer).toBe("ok");
  await stream.return(undefined);
  for (const id of ids) {
    expect(seen.filter((event) => "runId" in event && event.runId === id)).toEqual(await eventsOf(product, id));
  }
});

test.each([
  ["one variant", { variants: [HANG] }, "invalid_request"],
  ["nine", { variants: Array(9).fill(HANG) }, "invalid_request"],
  ["no text and no parent", { variants: [{}, {}] }, "invalid_request"],
  ["an unknown tool", { variants: [HANG, { ...HANG, tools: ["nope"] }] }, "invalid_request"],
  ["an unknown parent", { variants: PAIR, parentId: "nope" }, "not_found"],
])("refuses %s, and starts nothing", async (_, body, code) => {
  const { sessionId } = await ask(product, { text: "hello" });
  await expect(startForks(product, { sessionId, ...body })).rejects.toMatchObject({ code });
  expect((await client.call("listForks", { id: sessionId })).forks).toEqual([]);
});

test("the check runs in each copy, its output is cut, and what it writes is not the fork's work", async (context) => {
  requireSandbox(context);
  const check = "yes | head -c 5000000; touch made-by-check; grep -q two a.txt";
  const { sessionId, runs } = await fork(product, {
    check,
    variants: [bash("echo one > a.txt"), bash("echo two > a.txt")],
  });
  expect(runs.map((run) => run.check?.exitCode)).toEqual([1, 0]);
  expect(runs[1].check?.output.length).toBeLessThan(100_000);
  const { files } = await client.call("restore", { id: sessionId, body: { entryId: runs[1].leafId } });
  expect(files.map(({ path }) => path)).toEqual(["a.txt"]);
});

test("Stop ends a check that hangs", async (context) => {
  requireSandbox(context);
  const { sessionId, ids } = await startForks(product, { check: "sleep 1000", variants: PAIR });
  for (const id of ids) {
    await take(client.follow(id), (event) => event.type === "phase" && event.phase === "validating");
    const { status, check } = await client.call("cancelRun", { id });
    expect([status, check]).toEqual(["cancelled", undefined]);
  }
  expect(copiesOf(product, sessionId)).toEqual([]);
});

test("a fork is retried as a fork until it is picked", async () => {
  const { sessionId, leafId } = await ask(product, write("a.txt", "base"));
  const { forkId, ids } = await fork(product, { sessionId, variants: [write("a.txt", "one"), { text: "two" }] });
  const retry = async (id: string) => outcomeOf(product, (await client.call("retryRun", { id, body: {} })).runId);
  const again = await retry(ids[0]);
  expect(again).toMatchObject({ status: "completed", forkId });
  expect((await sessionOf(product, sessionId)).leafId).toBe(leafId);
  expect(await fileOf(product, sessionId, "a.txt")).toBe("base");

  await client.call("branch", { body: { sessionId, leafId: again.leafId } });
  expect((await retry(again.runId)).forkId).toBeUndefined();
  expect(await fileOf(product, sessionId, "a.txt")).toBe("one");
});

test("after kill -9 each fork is interrupted on its own branch, and the copies go", async () => {
  const own = await ownProduct();
  obey(own);
  const { sessionId, leafId } = await ask(own, write("a.txt", "base"));
  const { ids } = await startForks(own, { sessionId, variants: [HANG, HANG] });
  for (const id of ids) await take(own.client.follow(id, { maxTries: 1 }), ({ type }) => type === "message_update");
  await own.restart();
  const runs = await Promise.all(ids.map((id) => outcomeOf(own, id)));
  expect(runs).toMatchObject(Array(2).fill({ status: "interrupted", parentId: leafId }));
  expect(runs[0].leafId).not.toBe(runs[1].leafId);
  expect((await sessionOf(own, sessionId)).leafId).toBe(leafId);
  expect(copiesOf(own, sessionId)).toEqual([]);
});

test("a summary touches no file, and the next run restores as if it were not there", async () => {
  const { sessionId, leafId } = await ask(product, write("a.txt", "base"));
  await ask(product, { sessionId, ...write("a.txt", "left") });
  product.model.script("It did not work.");
  await client.call("branch", { body: { sessionId, leafId, summarize: true } });
  const session = await sessionOf(product, sessionId);
  expect(session.entries.at(-1)).toMatchObject({ type: "branch_summary", id: session.leafId, parentId: leafId });
  expect(await fileOf(product, sessionId, "a.txt")).toBe("left");
  await ask(product, { sessionId, text: "again" });
  expect(JSON.stringify(product.model.lastRequest)).toContain("It did not work.");
  expect(await fileOf(product, sessionId, "a.txt")).toBe("base");
});

test("a summary that fails or is stopped leaves the leaf, and none is asked for when nothing is left", async () => {
  const { sessionId, leafId } = await ask(product, { text: "hello" });
  const leave = (to: string | null) => client.call("branch", { body: { sessionId, leafId: to, summarize: true } });
  product.model.script(failing(400, "No."));
  await expect(leave(null)).rejects.toThrow(/leaf stays/);

  const asked = new Promise((resolve) => product.model.script(resolve));
  const stopped = expect(leave(null)).rejects.toThrow(/cancelled/);
  await asked;
  const { activeRuns } = await client.call("sessionOverview", { id: sessionId });
  await client.call("cancelRun", { id: activeRuns[0].runId });
  await stopped;

  await leave(leafId);
  const session = await sessionOf(product, sessionId);
  expect([session.leafId, session.entries.length, textsOf(session.entries)]).toEqual([leafId, 2, ["hello", "ok"]]);
});

test("the demo's mess can be rewound, and only one of its three fixes passes", async (context) => {
  requireSandbox(context);
  const demo = await ownProduct({ demo: true });
  const { sessionId } = await ask(demo, { text: "make a mess" });
  await demo.client.call("branch", { body: { sessionId, leafId: null, summarize: true } });
  const { entries, leafId } = await sessionOf(demo, sessionId);
  expect(entries.at(-1)).toMatchObject({ summary: expect.stringMatching(/cannot condense.*make a mess/s) });
  const { files } = await demo.client.call("restore", { id: sessionId, body: { entryId: leafId } });
  expect(files.map(({ status }) => status).sort()).toEqual(["added", "deleted", "modified"]);
  const variants = ["up", "down", "once"].map((way) => ({ text: `fix the cart by rounding ${way}` }));
  const { runs } = await fork(demo, { sessionId, variants, check: "node --test" });
  expect(runs.map(({ check }) => check?.exitCode)).toEqual([1, 1, 0]);
  for (const { answer } of runs) expect(answer).toContain("now rounds");
});
