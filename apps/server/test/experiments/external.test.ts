import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { pausing, requireSandbox } from "@coppice/testing";
import { expect, test } from "vitest";
import { ended, numbered, ONLY, PRICED } from "../experiment-support.ts";
import { ownProduct, sharedProduct } from "../support.ts";
import { eventually } from "../tool-support.ts";

const product = await sharedProduct({
  files: { "n.txt": "mine\n" },
  home: PRICED,
  env: { COPPICE_PERMISSIONS: "ask" },
});
const { client } = product;

test("an external variant's trials are taken, run by the caller in their folders, and graded there", async (context) => {
  await requireSandbox(context);
  const cases = ["writes", "crashes"].map((text) => ({ text, files: { "in/x.txt": "given" } }));
  const body = {
    cases,
    variants: [{ name: "mine", external: true }],
    graders: [{ type: "command", value: 'test "$(cat out)" = "$COPPICE_ANSWER"' }],
  };
  const { experimentId: id } = await client.call("startExperiment", { body });
  for (
    let { trial } = await client.call("takeTrial", { id });
    trial;
    { trial } = await client.call("takeTrial", { id })
  ) {
    writeFileSync(join(trial.folder, "out"), readFileSync(join(trial.folder, "in/x.txt")));
    await client.call("endTrial", {
      id,
      sessionId: trial.sessionId,
      body: { answer: "given\n", exitCode: Number(trial.text === "crashes") },
    });
    expect(existsSync(trial.folder)).toBe(false);
  }
  const { trials } = await ended(client, { experimentId: id });
  expect(trials.map(({ outcome, grades }) => [outcome, grades[0].reason])).toEqual([
    ["passed", "It exited with 0."],
    ["error", "The command exited with 1 before it made any request."],
  ]);
});

test("external trials are given up once their caller is silent or the server has restarted, and the others finish", async () => {
  const own = await ownProduct();
  own.model.answer = () => "ok";
  const body = { cases: numbered(2), variants: [{ name: "mine", external: true }, ...ONLY], concurrency: 1 };
  const takeOne = async () => {
    const { experimentId: id } = await own.client.call("startExperiment", { body });
    return { id, ...(await own.client.call("takeTrial", { id })).trial };
  };
  const { id, sessionId, folder } = await takeOne();
  const { name } = await own.client.call("startRecording", { body: { name: "mine", sessionId } });
  const held = pausing("");
  own.model.answer = ({ tools }) => (tools ? "ok" : held.step);
  const request = { model: "m", stream: true, messages: [{ role: "user", content: "left behind" }] };
  void fetch(`${own.url}/record/${name}/openai/v1/chat/completions`, { method: "POST", body: JSON.stringify(request) })
    .then((response) => response.text())
    .catch(() => undefined);
  await eventually(async () => (await own.client.call("sessionOverview", { id: sessionId })).activeRuns).toHaveLength(
    1,
  );
  await own.client.call("renewLease", { id, body: { seconds: 0.001 } });
  const gone = expect.stringContaining("is gone");
  expect(await ended(own.client, { experimentId: id })).toMatchObject({
    status: "cancelled",
    stoppedBecause: gone,
    variants: [{ errors: 1, failed: 0 }, { passed: 2 }],
    trials: [{ grades: [{ reason: gone }] }, {}, {}],
  });
  expect(existsSync(folder)).toBe(false);
  await own.client.call("deleteExperiment", { id });

  const second = await takeOne();
  await own.kill("SIGKILL");
  await own.serve();
  expect(await ended(own.client, { experimentId: second.id })).toMatchObject({
    status: "cancelled",
    stoppedBecause: expect.stringContaining("has restarted"),
    variants: [{ errors: 0, failed: 0 }, { passed: 2 }],
  });
});
