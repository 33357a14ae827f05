import { calling, pausing, requirePostgres, startPostgres } from "@coppice/testing";
import { expect, onTestFinished, test } from "vitest";
import { chatSaying, holderOf, newUser, teamProduct } from "./team-support.ts";
import { eventually } from "./tool-support.ts";

/** Each reply of the scripted model has 110 tokens, and at this price costs a dollar. */
const price = { input: 10_000, output: 0 };
const priced = { providers: { openai: { models: { scripted: { price } } } } };
const sum = { name: "calculator", args: { expression: "1+1" } };
const useOf = async (user) => (await user.call("ownUse")).user.use;

test("all that spends the server's keys is counted, and outlasts sessions and restarts", async () => {
  const product = await teamProduct({}, priced);
  const user = await newUser(product);
  product.model.script(calling({ name: "delegate", args: { task: "look" } }));
  const { sessionId, runId } = await user.prompt("go");
  await user.send("POST", `/api/runs/${runId}/explain`, {});
  const plan = { variants: [{ name: "a" }], cases: [{ text: "x" }], graders: [{ type: "rubric", value: "Is kind." }] };
  const { experimentId: id } = await user.call("startExperiment", { body: plan });
  await eventually(async () => (await user.call("getExperiment", { id })).status).toBe("completed");
  const recording = await user.call("startRecording", { body: { name: "agent" } });
  await holderOf(product).send("POST", `/record/${recording.name}/openai/chat/completions`, chatSaying("hi"));
  await user.call("endRecording", { name: recording.name, body: {} });
  await user.prompt("again", { sessionId: recording.sessionId });
  expect(product.model.lastRequest).toMatchObject({ stream_options: { include_usage: true } });
  // The recorded agent's own request went with its own key.
  const calls = product.model.requests.length - 1;
  await product.client.call("prompt", { body: { text: "not theirs" } });

  await user.call("deleteSession", { id: sessionId });
  await product.restart();
  await user.prompt("more");
  const use = { cost: calls + 1, tokens: 110 * (calls + 1), runs: 4 };
  expect([calls > 6, await useOf(user)]).toEqual([true, { month: use, total: use }]);
  expect((await product.client.call("listUsers")).users).toMatchObject([{ id: user.id, use: { total: use } }]);
});

test("a run that crosses the cost limit stops, and the next is refused until the limit is raised", async () => {
  const product = await teamProduct({}, priced);
  const user = await newUser(product, { limits: { monthlyCost: 1.5 } });
  const limitTo = (monthlyCost) => product.client.call("setUserLimits", { id: user.id, body: { monthlyCost } });
  product.model.script(calling(sum), calling({ ...sum, id: "again" }));
  const { status, error, runId } = await user.prompt("go");
  expect([status, error.code, product.model.requests.length]).toEqual(["failed", "cost_limit", 2]);
  const plan = { variants: [{ name: "a" }], cases: [{ text: "x" }], repeats: 5, concurrency: 1 };
  for (const [path, body] of [
    ["/api/runs", { text: "x" }],
    [`/api/runs/${runId}/explain`, {}],
    ["/api/experiments", plan],
  ])
    expect(await user.send("POST", path, body)).toMatchObject({
      status: 429,
      error: { message: expect.stringContaining("limit of $1.5") },
    });

  await limitTo(4);
  const { experimentId: id } = await user.call("startExperiment", { body: plan });
  await eventually(() => user.call("getExperiment", { id })).toMatchObject({
    ...{ status: "cancelled", finished: 2 },
    stoppedBecause: expect.stringContaining("limit of $4"),
  });

  await limitTo(100);
  expect((await user.prompt("one", { model: "unpriced" })).status).toBe("completed");
  expect((await user.prompt("two", { model: "unpriced" })).error.message).toContain("What unpriced costs is unknown");

  const judged = { ...plan, repeats: 2, graders: [{ type: "rubric", value: "Is kind." }], judgeModel: "judge" };
  const { experimentId } = await user.call("startExperiment", { body: judged });
  await eventually(() => user.call("getExperiment", { id: experimentId })).toMatchObject({ status: "completed" });
  const { trials } = await user.call("getExperiment", { id: experimentId });
  expect(trials[1].grades[0].reason).toContain("What judge costs is unknown");
});

test("runs at once are limited, also when they race, and trials wait their turn", async () => {
  const product = await teamProduct();
  const user = await newUser(product, { limits: { runsAtOnce: 2 } });
  const pause = pausing("Half");
  product.model.answer = () => pause.step;
  const starts = Array.from({ length: 6 }, () => user.send("POST", "/api/runs", { text: "go", sessionId: "new" }));
  expect((await Promise.all(starts)).map(({ status }) => status).sort()).toEqual([202, 202, 429, 429, 429, 429]);
  const plan = { variants: [{ name: "a" }], cases: [{ text: "x" }], repeats: 4 };
  const { experimentId: id } = await user.call("startExperiment", { body: plan });
  await eventually(async () => (await user.call("getExperiment", { id })).running).toHaveLength(4);
  expect((await user.call("ownUse")).user.running).toBe(2);
  pause.resume();
  await eventually(() => user.call("getExperiment", { id })).toMatchObject({
    status: "completed",
    variants: [{ passed: 4 }],
  });
  const variants = [{ text: "a" }, { text: "b" }, { text: "c" }];
  expect((await user.send("POST", "/api/forks", { sessionId: "new", variants })).error.code).toBe("too_many_runs");
});

test("several servers keep one account of a user, and all hear of a removal", async (context) => {
  requirePostgres(context);
  const database = await startPostgres();
  onTestFinished(() => database.stop());
  const env = { COPPICE_DATABASE_URL: database.url };
  const first = await teamProduct({ env }, priced);
  const second = await teamProduct({ env: { ...env, OPENAI_BASE_URL: first.model.url } }, priced);
  const user = await newUser(first, { limits: { runsAtOnce: 4 } });
  const there = holderOf(second, user.token);
  await Promise.all([user, there, user, there].map((who) => who.prompt("go")));
  for (const who of [user, there]) expect((await useOf(who)).total).toEqual({ cost: 4, tokens: 440, runs: 4 });

  await second.client.call("setUserLimits", { id: user.id, body: { runsAtOnce: 1 } });
  const pause = pausing("Half");
  first.model.script(pause.step);
  const { runId } = await there.call("startRun", { body: { text: "go" } });
  expect((await user.send("POST", "/api/runs", { text: "go", sessionId: "new" })).status).toBe(429);
  const stream = await fetch(`${second.url}/api/stream`, { headers: { authorization: `Bearer ${user.token}` } });
  await eventually(() => first.model.requests).toHaveLength(5);
  const cutOff = expect(stream.text()).rejects.toThrow();
  await first.client.call("deleteUser", { id: user.id });
  expect((await there.send("GET", `/api/runs/${runId}`)).status).toBe(401);
  await Promise.all([cutOff, pause.closed]);
});
