import { join } from "node:path";
import { contentsOf, type Step } from "@coppice/testing";
import { expect, test } from "vitest";
import { asksPrice, recordingIn, said, user } from "./recording-support.ts";
import { eventsOf, sharedProduct, take } from "./support.ts";

const product = await sharedProduct();
const { client, model } = product;
const indented = (...lines: string[]) => lines.map((line, depth) => " ".repeat(depth) + line);
const streaming =
  (...deltas: object[]): Step =>
  ({ response }) => {
    const chunks = deltas.map((delta) => `data: ${JSON.stringify({ choices: [{ delta }] })}\n\n`);
    response.writeHead(200, { "content-type": "text/event-stream" }).end(`${chunks.join("")}data: [DONE]\n\n`);
  };

test("a prefill and a blank reply make no branch, and their conversation replays", async () => {
  const agent = recordingIn(product);
  const second = [user("one"), said("{a}"), user("two")];
  const requests = [[user("one"), said("{")], second, [...second, user("go on"), said("{")]];
  const replies = async () => {
    const texts = [];
    for (const messages of requests) texts.push((await agent.ask(messages)).content);
    return texts;
  };
  model.script("a}", streaming({ content: "" }), "b}");
  await replies();
  const { tree, leafId } = await agent.holding("b}");
  expect(tree).toEqual(indented("one", "{", "a}", "two", "", "go on", "{", "b}"));
  await agent.change({ offline: true, replayTo: leafId });
  expect(await replies()).toEqual(["a}", "", "b}"]);
});

test("another file, a changed result and a common reply are not taken for the recorded ones", async () => {
  const agent = recordingIn(product);
  const file = (data: string) => user([{ type: "file", file: { file_data: data } }]);
  model.script("cats", asksPrice("fig"), "No", "fine", "maybe");
  await agent.ask([file("Y2F0")]);
  const call = await agent.ask([user("buy")]);
  const history = (content: string) => [user("buy"), call, { role: "tool", tool_call_id: "call_fig", content }];
  await agent.ask(history("costs 30"));
  await agent.ask([...history("costs 30"), said("No"), user("why")]);
  await agent.ask([user("an example"), said("No"), user("the task")]);
  expect((await agent.holding("maybe")).tree.slice(-4)).toEqual(indented("an example", "No", "the task", "maybe"));

  await agent.change({ offline: true });
  expect((await agent.ask([file("Y2F0")])).content).toBe("cats");
  await expect(agent.ask([file("ZG9n")])).rejects.toMatchObject({ status: 409 });
  await expect(agent.ask([...history("costs 50"), said("No"), user("why")])).rejects.toThrow(/costs 50/);
});

test("a replayed reply of Chat keeps a legacy call, a custom call, a refusal and long numbers", async () => {
  const agent = recordingIn(product);
  const named = { name: "price", arguments: '{"id": 12345678901234567890}' };
  const legacy = { tools: undefined, functions: [{ name: "price" }] };
  const whole = [
    { role: "assistant", content: null, refusal: "No." },
    {
      role: "assistant",
      content: "Look",
      tool_calls: [{ id: "c", type: "custom", custom: { name: "sh", input: "ls" } }],
    },
  ];
  const replyTo = async (text: string, more = {}) =>
    (await (await agent.send([user(text)], { stream: false, ...more })).json()).choices[0];
  model.script(streaming({ function_call: { name: "price" } }, { function_call: { arguments: named.arguments } }));
  await agent.ask([user("old")], legacy);
  for (const [index, message] of whole.entries()) {
    model.script(({ response }) => response.end(JSON.stringify({ choices: [{ message }] })));
    await replyTo(`new ${index}`);
  }
  await agent.holding("Look sh(ls)", { isOpen: true });

  await agent.change({ offline: true });
  expect(await replyTo("old", legacy)).toMatchObject({
    message: { function_call: named },
    finish_reason: "function_call",
  });
  expect([(await replyTo("new 0")).message, (await replyTo("new 1")).message]).toEqual(whole);
});

test("a secret that the model repeats is not stored, and a rerun says what is stale in a reply", async () => {
  const agent = recordingIn(product);
  const [read, invented] = ["a1B2c3D4e5F6", "Z9y8X7w6V5u4"].map((part) => `ghp_${part.repeat(3)}`);
  model.script(asksPrice("env"), `Use ${read} or ${invented}`);
  await agent.run("show", { price: () => `TOKEN=${read}` });
  const { id, leafId } = await agent.holding(`Use [redacted] or ${invented}`);
  expect(Object.values(contentsOf(join(product.home, "sessions"))).join()).not.toContain(read.slice(4, 16));

  await agent.change({ replayTo: leafId });
  await agent.run("show", { price: () => `TOKEN=${read}`, system: "You sell nuts." });
  const { runId } = (await client.call("getRecording", { id })).runs.at(-1);
  const notes = (await eventsOf(product, runId)).flatMap(({ type, note }) => (type === "replayed" ? note : []));
  expect(notes).toEqual([
    "This reply was written for another system prompt.",
    expect.stringMatching(/another system prompt.* A secret in this reply/),
  ]);
});

test("a held call that is let go after its agent has gone leaves no run waiting", async () => {
  const agent = recordingIn(product);
  await agent.record();
  await agent.change({ pause: true });
  model.script(asksPrice("plum"));
  const leaving = new AbortController();
  const reply = agent.send([user("plums")], {}, {}, leaving.signal).catch(() => undefined);
  const { runId } = (await agent.holding("plums", { isOpen: true })).entry("plums");
  await take(client.follow(runId), ({ type }) => type === "paused");
  leaving.abort();
  await reply;
  await client.call("getRun", { id: runId });
  await client.call("resumeRun", { id: runId, body: {} });
  expect((await eventsOf(product, runId)).at(-1).status).toBe("cancelled");
});

test("Claude Code's notification is not the user's, and /compact is no part of the next prompt", async () => {
  const agent = recordingIn(product);
  const headers = { "x-claude-code-session-id": "s", "user-agent": "claude-cli/2" };
  const note = "<task-notification>done</task-notification>";
  const summary = "This session is being continued from a previous conversation. Summary: none";
  const texts = ["<command-name>/compact</command-name>", "next"];
  model.script("started", "seen", "after");
  await agent.ask([user("go")], {}, headers);
  await agent.ask([user("go"), said("started"), user(`<system-reminder>Hm\n${note}\n</system-reminder>`)], {}, headers);
  await agent.ask([user(summary), said("seen"), user(texts.map((text) => ({ type: "text", text })))], {}, headers);
  expect((await agent.holding("after")).tree).toEqual(
    indented("go", "started", `[From Claude Code]\n${note}`, "seen", "next", `compaction: ${summary}`, "after"),
  );
});
