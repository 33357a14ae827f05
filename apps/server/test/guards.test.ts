import { calling, failing } from "@coppice/testing";
import { expect, test } from "vitest";
import { forgetRequestsBetweenTests, held, ofType, sent } from "./long-run-support.ts";
import { ask, eventsOf, sharedProduct, take } from "./support.ts";

const product = await sharedProduct();
const { client, model } = product;
forgetRequestsBetweenTests(product);

const start = (body: object = {}) => client.call("startRun", { body: { text: "go", sessionId: "new", ...body } });
const calculating = (expression: string) => calling({ name: "calculator", args: { expression } });

test("a call runs twice, and its third interception fails the run", async () => {
  model.answer = () => calculating("1+1");
  const events = await eventsOf(product, (await start()).runId);
  expect(ofType(events, "tool_execution_start")).toHaveLength(2);
  expect(ofType(events, "loop_guard")).toHaveLength(3);
  expect(ofType(events, "error")).toMatchObject([{ code: "loop_detected" }]);
});

test("a short cycle passes the guard, and is a finding", async () => {
  model.script(...["1+1", "2+2", "1+1", "2+2"].map(calculating), "Done.");
  const { runId } = await ask(product, { text: "go" });
  expect(ofType(await eventsOf(product, runId), "loop_guard")).toEqual([]);
  expect((await client.call("getRun", { id: runId })).findings).toMatchObject([
    { kind: "loop", message: expect.stringMatching(/1\+1 → .*2\+2/) },
  ]);
});

test("a busy provider is tried four times, and then quoted", async () => {
  model.answer = () => failing(503, "Overloaded", { "retry-after": "0" });
  const events = await eventsOf(product, (await start()).runId);
  expect(model.requests).toHaveLength(4);
  expect(ofType(events, "error")[0]?.message).toContain("Overloaded");
});

test("the next attempt has what the user sent meanwhile, and not the half answer", async () => {
  const dropping = held((reply) => {
    reply.text("Half an ans");
    reply.response.end();
  });
  model.script(dropping.step, "Whole.");
  const { runId } = await start();
  const release = await dropping.arrived;
  await client.call("steerRun", { id: runId, body: { text: "Be brief" } });
  release();
  expect((await eventsOf(product, runId)).at(-1)).toMatchObject({ answer: "Whole." });
  expect(model.lastRequest?.messages.at(-1)?.content).toBe("Be brief");
  expect(sent(model.lastRequest)).not.toContain("Half an ans");
});

test.each(["cancelled", "interrupted"])(
  "a run is %s while it waits to try again, and goes on later",
  async (status) => {
    model.script(failing(429, "Slow down", { "retry-after": "100" }));
    const { runId } = await start();
    const stream = client.follow(runId, { maxTries: 1 });
    await take(stream, ({ type }) => type === "retry");
    await stream.return(undefined);
    await (status === "cancelled" ? client.call("cancelRun", { id: runId }) : product.restart());
    expect((await eventsOf(product, runId)).at(-1)).toMatchObject({ status });
    const retried = await client.call("retryRun", { id: runId, body: {} });
    expect((await eventsOf(product, retried.runId)).at(-1)).toMatchObject({ answer: "ok" });
  },
);

test("a run that meets its limit on tokens says so, and can be continued", async () => {
  model.script(calculating("1+1"), calculating("2+2"));
  const { runId } = await start({ maxRunTokens: 200 });
  expect(ofType(await eventsOf(product, runId), "error")).toMatchObject([{ code: "max_run_tokens" }]);
  const retried = await client.call("retryRun", { id: runId, body: {} });
  expect((await eventsOf(product, retried.runId)).at(-1)).toMatchObject({ status: "completed" });
});
