import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { Cluster, calling, pausing, requireSandbox, sharePostgres } from "@coppice/testing";
import { afterAll, expect, onTestFinished, test } from "vitest";

const postgres = sharePostgres(afterAll);

const AGENT = `
import { appendFileSync } from "node:fs";
const body = JSON.stringify({ model: "m", stream: true, messages: [{ role: "user", content: "mine" }] });
await (await fetch(process.env.OPENAI_BASE_URL + "/chat/completions", { method: "POST", body })).text();
appendFileSync("in", "+");
console.log("done");`;

test("`coppice eval` on two workers, of which one is killed, grades each trial once in its own files", async (context) => {
  await requireSandbox(context);
  const cluster = await Cluster.start((await (await postgres(context)).newDatabase()).url);
  onTestFinished(() => cluster.dispose());
  const { front, model } = cluster;
  const [doomed] = await Promise.all([cluster.add(1), cluster.add(1)]);
  const held = [];
  let holds = true;
  model.answer = ({ messages }) => {
    const { role, content } = messages.at(-1);
    if (content === "mine") return "ok";
    if (role !== "tool") return calling({ name: "bash", args: { command: "printf + >> in" } });
    if (!holds) return "done";
    held.push(pausing("do", "ne"));
    return held.at(-1).step;
  };
  const cases = ["a", "b", "c"].map((text) => ({
    text,
    files: { in: text },
    graders: [{ type: "command", value: `test "$(cat in base)" = ${text}+base` }],
  }));
  const variants = [{ name: "built in" }, { name: "mine", command: "node agent.mjs" }];
  const files = { "agent.mjs": AGENT, base: "base", "suite.json": JSON.stringify({ workspace: ".", cases, variants }) };
  for (const [name, text] of Object.entries(files)) writeFileSync(join(front.folder, name), text);

  const command = front.spawn(["eval", "suite.json", "--min-pass", "1"]);
  await expect.poll(() => held.length, { timeout: 60_000 }).toBe(2);
  holds = false;
  await doomed.kill();
  for (const { resume } of held) resume();
  expect(await command.exitCode, command.stdout + command.stderr).toBe(0);
  const [{ experimentId: id }] = (await front.client.call("listExperiments", {})).experiments;
  const { trials } = await front.client.call("getExperiment", { id, query: {} });
  expect(trials.map(({ outcome, answer }) => [outcome, answer])).toEqual(Array(6).fill(["passed", "done"]));
  const asked = model.requests.map(({ messages }) => messages.at(-1)).filter(({ role }) => role === "user");
  expect(asked.map(({ content }) => content).sort()).toEqual(["a", "b", "c", "mine", "mine", "mine"]);
}, 120_000);
