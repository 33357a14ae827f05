import { readdirSync } from "node:fs";
import { join } from "node:path";
import { calling, pausing } from "@coppice/testing";
import { expect, test } from "vitest";
import { bash, contains, ended, experiment, lastPrompt, numbered, ONLY, PRICED } from "../experiment-support.ts";
import { ownProduct, sharedProduct } from "../support.ts";
import { eventually } from "../tool-support.ts";

const product = await sharedProduct({
  files: { "n.txt": "mine\n" },
  home: PRICED,
  env: { COPPICE_PERMISSIONS: "ask" },
});
const { client, model } = product;

test("maxCost and a cancel stop it, and what had finished stays", async () => {
  model.answer = () => "ok";
  const spent = await experiment(client, { cases: numbered(10), concurrency: 1, maxCost: 2.5 });
  expect(spent).toMatchObject({
    status: "cancelled",
    finished: 3,
    cost: 3,
    stoppedBecause: "It has reached its cost limit of $2.50.",
  });
  const unpriced = await experiment(client, {
    cases: numbered(10),
    variants: [{ name: "only", model: "other" }],
    concurrency: 1,
    maxCost: 100,
  });
  expect([unpriced.finished, unpriced.stoppedBecause]).toEqual([1, expect.stringContaining("is unknown")]);
  model.answer = ({ messages }) => (messages.at(-1).role === "tool" ? "ok" : bash("true"));
  const variants = ["scripted", "other"].map((model) => ({ name: model, model, maxCost: 0.5 }));
  const limited = await experiment(client, { cases: numbered(1), variants });
  expect(limited.trials.map(({ outcome }) => outcome)).toEqual(["failed", "error"]);

  const held = pausing("");
  model.answer = (body) => (lastPrompt(body) === "question 1" ? held.step : "ok");
  const { experimentId: id } = await client.call("startExperiment", {
    body: { cases: numbered(10), variants: ONLY, concurrency: 1 },
  });
  await eventually(() => lastPrompt(model.lastRequest)).toBe("question 1");
  await expect(client.call("regradeExperiment", { id, body: { graders: [] } })).rejects.toMatchObject({
    code: "session_busy",
  });
  await Promise.all([client.call("cancelExperiment", { id }), held.closed]);
  await client.call("regradeExperiment", { id, body: { graders: contains("no") } });
  expect(await ended(client, { experimentId: id })).toMatchObject({
    status: "cancelled",
    running: [],
    trials: [{ caseId: "1", outcome: "failed" }],
  });
});

test.each(["SIGKILL", "SIGTERM"] as const)(
  "after %s it goes on by itself, and runs only what had not finished",
  async (signal) => {
    const own = await ownProduct({ home: PRICED });
    own.model.script("ok", "ok", calling({ name: "delegate", args: { task: "part" } }), pausing("").step);
    const { experimentId: id } = await own.client.call("startExperiment", {
      body: { cases: numbered(4), variants: ONLY, concurrency: 1 },
    });
    await eventually(() => own.model.requests.length).toBe(4);
    await own.kill(signal);
    await own.serve();
    await eventually(() => own.model.requests.map(lastPrompt).map((text) => text.at(-1))).toEqual([..."012t23"]);
    // The reply of the trial that was cut short was paid for too.
    expect(await ended(own.client, { experimentId: id })).toMatchObject({
      status: "completed",
      cost: 5,
      variants: [{ passed: 4, errors: 0 }],
    });
    await own.client.call("deleteExperiment", { id });
    expect(readdirSync(join(own.home, "sessions")).filter((name) => name.startsWith(id))).toEqual([]);
  },
);
