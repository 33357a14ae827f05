import { calling, failing } from "@coppice/testing";
import { expect, test } from "vitest";
import {
  forgetRequestsBetweenTests,
  held,
  ofType,
  PLAN,
  passing,
  planning,
  rejecting,
  sent,
} from "./long-run-support.ts";
import { ask, eventsOf, ownProduct, sessionOf, sharedProduct, textsOf } from "./support.ts";

const product = await sharedProduct();
const { client, model } = product;
forgetRequestsBetweenTests(product);

const start = (body: object) => client.call("startRun", { body: { text: "6*7?", sessionId: "new", ...body } });

test("the plan reaches the worker, a draft is sent back, and every call is in the inspector and the usage", async () => {
  const calculating = calling({ name: "calculator", args: { expression: "6*7" } });
  model.script(planning, "About 40.", rejecting("No evidence"), calculating, "It is 42.", passing);
  const { runId, sessionId, answer, entries } = await ask(product, { text: "6*7?", plan: true, judge: true });
  expect(answer).toBe("It is 42.");
  expect(textsOf(entries)).toContain("About 40.");
  expect(sent(model.requests[1])).toContain(PLAN.goal);
  expect(sent(model.requests[3])).toContain("No evidence");
  expect(sent(model.requests[5])).toMatch(/6\*7\?.*Find the figure.*calculator gave.*It is 42/);

  const { requests } = await client.call("runRequests", { id: runId });
  expect(requests.map(({ purpose }) => purpose)).toEqual(["plan", "turn", "judge", "turn", "turn", "judge"]);
  await product.restart();
  expect((await client.call("getRun", { id: runId })).usage).toMatchObject({ input: 600, output: 60 });

  model.script(planning, "Still 42.", passing);
  const next = await ask(product, { text: "Sure?", sessionId });
  expect(next.entries.slice(entries.length).map(({ type }) => type)).toEqual(["message", "plan", "message", "verdict"]);
});

test("an answer that never passes is delivered after two rejections", async () => {
  model.script("one", rejecting("a"), "two", rejecting("b"), "three", rejecting("c"));
  const { runId, status, answer } = await ask(product, { text: "go", judge: true });
  expect([status, answer]).toEqual(["completed", "three"]);
  expect(ofType(await eventsOf(product, runId), "judge")).toMatchObject(
    [true, true, false].map((sentBack, retryCount) => ({ passed: false, sentBack, retryCount })),
  );
});

test.each([
  ["prose", "I would rather chat."],
  ["broken arguments", calling({ name: "submit_plan", args: '{"goal": "cut' })],
  ["an error", failing(400, "No tools here")],
])("a planner and a judge that give %s do not fail the run", async (_, step) => {
  model.script(step, "Done.", step);
  const { runId, answer } = await ask(product, { text: "go", plan: true, judge: true });
  expect(answer).toBe("Done.");
  expect(ofType(await eventsOf(product, runId), "notice")).toHaveLength(2);
});

test("a message sent while the judge reads is answered before the run ends", async () => {
  const judge = held(passing);
  model.script("First.", judge.step, "Second.", passing);
  const { runId } = await start({ judge: true });
  const release = await judge.arrived;
  await client.call("steerRun", { id: runId, body: { text: "In French" } });
  release();
  expect((await eventsOf(product, runId)).at(-1)).toMatchObject({ status: "completed", answer: "Second." });
  expect(model.requests[2]?.messages.at(-1)?.content).toBe("In French");
});

test.each([
  ["planner", "cancelled", []],
  ["planner", "interrupted", []],
  ["judge", "cancelled", [planning, "Draft."]],
  ["judge", "interrupted", [planning, "Draft."]],
])("a run that waits for its %s is %s, and a retry ends it with one plan", async (_, status, before) => {
  const stuck = held(passing);
  model.script(...before, stuck.step);
  const { runId, sessionId } = await start({ plan: true, judge: true });
  await stuck.arrived;
  await (status === "cancelled" ? client.call("cancelRun", { id: runId }) : product.restart());
  expect((await eventsOf(product, runId)).at(-1)).toMatchObject({ type: "run_done", status });

  model.script(...(before.length ? [] : [planning]), "Answer.", passing);
  const retried = await client.call("retryRun", { id: runId, body: {} });
  expect((await eventsOf(product, retried.runId)).at(-1)).toMatchObject({ status: "completed", answer: "Answer." });
  const { entries, messages } = await sessionOf(product, sessionId);
  expect(entries.filter(({ type }) => type === "plan")).toHaveLength(1);
  expect(messages).toHaveLength(2);
});

test.each([
  ["show me a rejected draft", "Calculate"],
  ["演示被驳回的草稿", "计算"],
])("the demo model plans for %s, and mends the draft", async (text, title) => {
  const demo = await ownProduct({ demo: true });
  const { runId, sessionId, answer } = await ask(demo, { text, plan: true, judge: true });
  const events = await eventsOf(demo, runId);
  expect(ofType(events, "plan")[0]?.plan.steps[0]?.title).toBe(title);
  expect(ofType(events, "judge").map(({ passed }) => passed)).toEqual([false, true]);
  expect(answer).toContain("7006652");

  const again = await ask(demo, { text: "show me a retry", sessionId });
  expect(ofType(await eventsOf(demo, again.runId), "retry")).toHaveLength(1);
  const compacted = await demo.client.call("compact", { id: sessionId, body: {} });
  const [compaction] = ofType(await eventsOf(demo, compacted.runId), "compaction");
  expect(compaction?.summary).toMatch(new RegExp(`${text}.*calculator.*7006652`, "s"));
  expect((await ask(demo, { text: "calculate 6*7", sessionId })).answer).toContain("**42**");
});
