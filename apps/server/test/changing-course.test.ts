import { textOf } from "@coppice/protocol";
import { calling, Product, pausing } from "@coppice/testing";
import { afterAll, expect, test } from "vitest";

const product = await Product.start();
const { client, model } = product;
afterAll(() => product.dispose());

const textsOf = async (id) => (await client.call("getSession", { id })).messages.map(textOf);

async function pausedRun() {
  const pause = pausing("left");
  model.script(pause.step);
  const run = await client.call("startRun", { body: { text: "go", sessionId: "new" } });
  for await (const event of client.follow(run.runId)) if (event.type === "message_update") break;
  return {
    ...run,
    ...pause,
    steer: (text, requestId) => client.call("steerRun", { id: run.runId, body: { text, requestId } }),
  };
}

test("steering is read before the run ends, once for each requestId", async () => {
  const run = await pausedRun();
  await Promise.all([run.steer("turn right", "once"), run.steer("turn right", "once")]);
  run.resume();
  for await (const _ of client.follow(run.runId));
  await run.steer("turn right", "once");
  expect(await textsOf(run.sessionId)).toEqual(["go", "left", "turn right", "ok"]);
  await expect(run.steer("late")).rejects.toMatchObject({ status: 409, code: "run_over" });
});

test("steering that was accepted outlasts a cancel and a crash", async () => {
  for (const end of [(id) => client.call("cancelRun", { id }), () => product.restart()]) {
    const run = await pausedRun();
    await run.steer("keep this");
    await end(run.runId);
    expect(await textsOf(run.sessionId)).toEqual(["go", "left", "keep this"]);
  }
});

test("an edited result is a sibling that keeps its turn's other results, and the run goes on from it", async () => {
  model.script(calling(...["1+1", "2+2"].map((expression) => ({ name: "calculator", args: { expression } }))), "done");
  const { sessionId: id, entries } = await client.call("prompt", {
    body: { text: "go", sessionId: "new", temperature: 0.3 },
  });
  const { leafId } = await client.call("editEntry", { id, entryId: entries[2].id, body: { text: "eleven" } });
  const after = await client.call("prompt", { body: { sessionId: id, parentId: leafId } });
  expect(model.lastRequest.messages.slice(-2).map(({ content }) => content)).toEqual(["eleven", "4"]);
  expect(model.lastRequest.temperature).toBe(0.3);
  expect(after.entries.slice(0, entries.length)).toEqual(entries);
  expect(after.entries[entries.length]).toMatchObject({ parentId: entries[2].parentId, editedFrom: entries[2].id });
});

test("an edited answer is what the model remembers saying, and cannot be blank", async () => {
  const { sessionId: id, leafId: entryId } = await client.call("prompt", { body: { text: "go", sessionId: "new" } });
  await expect(client.call("editEntry", { id, entryId, body: { text: " " } })).rejects.toMatchObject({ status: 400 });
  await client.call("editEntry", { id, entryId, body: { text: "better" } });
  await client.call("prompt", { body: { sessionId: id, text: "next" } });
  expect(model.lastRequest.messages.slice(1).map(({ content }) => content)).toEqual(["go", "better", "next"]);
});

test("labels last, and can be removed", async () => {
  const { sessionId: id, entries } = await client.call("prompt", { body: { text: "go", sessionId: "new" } });
  for (const entry of entries) await client.call("labelEntry", { id, entryId: entry.id, body: { label: "good" } });
  await client.call("labelEntry", { id, entryId: entries[0].id, body: { label: null } });
  await product.restart();
  expect((await client.call("sessionOverview", { id })).labels).toEqual({ [entries[1].id]: "good" });
});
