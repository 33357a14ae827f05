import { calling, requireSandbox } from "@coppice/testing";
import { expect, test } from "vitest";
import { experiment } from "../experiment-support.ts";
import { bash, obey } from "../fork-support.ts";
import { SECRET } from "../sharing-support.ts";
import { ask } from "../support.ts";
import { holderOf, newUser, teamProduct } from "../team-support.ts";

test("a link to a trial shows its grades and its sub-agent, and nothing of its experiment, folder or memory", async (context) => {
  await requireSandbox(context);
  const product = await teamProduct({ files: { ".env": `DB_PASSWORD=${SECRET}\n` } });
  const { client, folder, model } = product;
  obey(product);
  await client.call("addMemory", { body: { text: "The rollout is called larkspur" } });
  const { sessionId: source, leafId } = await ask(product, bash("pwd"));
  const obeying = model.answer;
  const delegating = calling({ name: "delegate", args: { task: bash("echo rollout > made").text } });
  model.answer = (body) => (String(body.messages.at(-1).content).includes("larkspur") ? delegating : obeying(body));
  const { experimentId, trials } = await experiment(client, {
    name: "Plans for Oslo",
    cases: [{ sessionId: source, parentId: leafId, text: "The rollout" }, { text: "another case" }],
    graders: [{ type: "command", value: `cat .env; echo ${folder}; exit 3` }],
  });
  expect(JSON.stringify(model.requests)).toContain("larkspur");
  const [{ sessionId: id, runId }, other] = trials;
  const { token } = await client.call("createShare", { id, body: {} });
  const reader = holderOf(product, token);

  expect((await reader.call("sessionOverview", { id })).trial.grading).toMatchObject({
    outcome: "failed",
    grades: [{ reason: "It exited with 3.\nDB_PASSWORD=[redacted]\n/coppice/workspace" }],
  });
  const { childSessionId } = (await reader.call("getSession", { id })).events.find(({ type }) => type === "subagent");
  const shown = [
    ...[id, `${id}/overview`, childSessionId].map((path) => `/api/sessions/${path}`),
    ...["html", "markdown", "jsonl"].map((format) => `/api/sessions/${id}/export?format=${format}`),
    ...["events", "requests"].map((part) => `/api/runs/${runId}/${part}`),
  ];
  for (const path of shown) {
    const { status, text } = await reader.send("GET", path);
    const leaks = [SECRET, "larkspur", product.scratch, "Oslo", "another case"].filter((word) => text.includes(word));
    expect([status, leaks], path).toEqual([200, []]);
  }
  for (const hidden of [experimentId, other.sessionId, source])
    expect((await reader.send("GET", `/api/sessions/${hidden}`)).status).toBe(404);

  const user = await newUser(product);
  const { sessionId } = await user.call("copyShare", { body: { token } });
  await client.call("deleteExperiment", { id: experimentId });
  expect((await reader.send("GET", `/api/sessions/${id}`)).status).toBe(401);
  expect((await user.call("sessionOverview", { id: sessionId })).trial).toBeUndefined();
  const { messages } = await user.prompt(bash("cat made").text, { sessionId });
  expect(messages.at(-1).content[0].text).toContain("rollout");
});
