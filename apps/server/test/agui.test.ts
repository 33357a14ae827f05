import { randomUUID } from "node:crypto";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { HttpAgent } from "@ag-ui/client";
import { calling, failing, pausing } from "@coppice/testing";
import { expect, test } from "vitest";
import { passing, rejecting } from "./long-run-support.ts";
import { ask, lastSent, raw, sharedProduct } from "./support.ts";

const product = await sharedProduct({ files: {}, env: { COPPICE_PERMISSIONS: "ask" } });
const { model } = product;

const user = (content) => ({ id: randomUUID(), role: "user", content });
const thread = (...initialMessages) => new HttpAgent({ url: `${product.url}/api/agui`, initialMessages });
const shown = (agent) => agent.messages.map(({ role, content }) => `${role}: ${content ?? ""}`);
const write = (path) => ({ name: "write_file", args: { path, content: "new\n" } });
const exists = (path) => existsSync(join(product.folder, path));
const answering = (agent, answer) => ({
  resume: agent.pendingInterrupts.map(({ id }) => ({ interruptId: id, ...answer })),
});

async function run(agent, parameters = {}) {
  const events = [];
  await agent.runAgent(parameters, { onEvent: ({ event }) => void events.push(event) });
  return events;
}

async function sessionIdOf(agent) {
  const { sessions } = await product.client.call("listSessions", { query: { key: `agui:${agent.threadId}` } });
  return sessions[0].id;
}

test("a client gets reasoning, calls, results and steps, and its thread outlasts a restart", async () => {
  model.script((reply) => {
    reply.delta({ reasoning_content: "Multiply." });
    calling({ name: "calculator", args: { expression: "6*7" } })(reply);
  }, "It is 42.");
  const agent = thread(user("6*7?"));
  const tools = [{ name: "confetti", description: "The client's own", parameters: {} }];
  const events = await run(agent, { tools, context: [{ description: "a", value: "b" }] });
  expect(shown(agent)).toEqual([
    "user: 6*7?",
    "reasoning: Multiply.",
    "assistant: ",
    "tool: 42",
    "assistant: It is 42.",
  ]);
  expect(agent.messages[2].toolCalls[0].function).toEqual({ name: "calculator", arguments: '{"expression":"6*7"}' });
  const steps = events.filter(({ type }) => type === "STEP_STARTED").map(({ stepName }) => stepName);
  expect(steps).toEqual(["thinking", "tools", "thinking"]);

  await product.restart();
  agent.addMessage(user("Sure?"));
  await run(agent);
  expect(lastSent(product).filter(Boolean)).toEqual(["6*7?", "42", "It is 42.", "Sure?"]);
});

test("a new thread keeps the history that it arrives with", async () => {
  const toolCalls = [{ id: "c", type: "function", function: { name: "weather", arguments: "{}" } }];
  const agent = thread(
    user("Weather?"),
    { id: "a", role: "assistant", content: "Looking.", toolCalls },
    { id: "t", role: "tool", toolCallId: "c", content: "Rain" },
    { id: "b", role: "assistant", content: "Wet." },
    user("Oh."),
    user("Tomorrow?"),
  );
  await run(agent);
  expect(lastSent(product)).toEqual(["Weather?", "Looking.", "Rain", "Wet.", "Oh.\n\nTomorrow?"]);
});

test("a client that hangs up and asks again gets the same run, once", async () => {
  const pause = pausing("Half ", "done");
  model.script(pause.step);
  const before = model.requests.length;
  const agent = thread(user("go"));
  await agent.runAgent({}, { onMessagesChanged: () => void (agent.messages[1]?.content && agent.abortRun()) });
  expect(shown(agent)).toEqual(["user: go", "assistant: Half "]);
  pause.resume();
  await run(agent);
  expect(shown(agent)).toEqual(["user: go", "assistant: Half done"]);
  expect(model.requests.length - before).toBe(1);
});

test("a draft that broke off, or that the judge rejected, is taken back", async () => {
  const agent = thread(user("first"));
  await run(agent);
  await ask(product, { sessionId: await sessionIdOf(agent), text: "Use the judge", judge: true });
  const breakingOff = (reply) => {
    reply.text("Broken");
    reply.response.end();
  };
  model.script(breakingOff, "Weak", rejecting("proof"), "Sound", passing);
  agent.addMessage(user("second"));
  const events = await run(agent);
  expect(events.flatMap(({ delta }) => delta ?? [])).toEqual(["Broken", "Weak", "Sound"]);
  expect(shown(agent).slice(2)).toEqual(["user: second", "assistant: Sound"]);
  expect(events.at(-1).result).toBe("Sound");
});

test("each approval is an interrupt, and the same run goes on after it", async () => {
  model.script(calling(write("yes"), write("no")), "One of two.");
  const agent = thread(user("write"));
  await run(agent);
  expect(agent.pendingInterrupts).toMatchObject([{ toolCallId: "call_0", metadata: { toolName: "write_file" } }]);
  expect(exists("yes")).toBe(false);
  await run(agent, answering(agent, { status: "resolved", payload: { approved: true } }));
  await run(agent, answering(agent, { status: "resolved", payload: { approved: false, reason: "wrong file" } }));
  expect([exists("yes"), exists("no")]).toEqual([true, false]);
  expect(agent.messages.map(({ role }) => role)).toEqual(["user", "assistant", "tool", "tool", "assistant"]);
  expect(lastSent(product).at(-1)).toMatch(/denied.*wrong file/);
});

test("a question is an interrupt, and so is what a sub-agent asks", async () => {
  const question = (id, question, options) => calling({ id, name: "ask_user", args: { question, options } });
  const delegating = calling({ id: "handed", name: "delegate", args: { task: "plant it" } });
  const writing = calling({ id: "inner", ...write("planted") });
  model.script(
    question("tree", "Which?", ["oak", "ash"]),
    delegating,
    question("spot", "Where?"),
    writing,
    "Ok.",
    "Done.",
  );
  const agent = thread(user("plant"));
  await run(agent);
  expect(agent.pendingInterrupts).toMatchObject([
    { reason: "input_required", message: "Which?", toolCallId: "tree", metadata: { options: ["oak", "ash"] } },
  ]);
  const resolved = (payload) => answering(agent, { status: "resolved", payload });
  async function refuses(payload, wanted) {
    const body = JSON.stringify({ threadId: agent.threadId, runId: "r", messages: [], ...resolved(payload) });
    expect((await raw(product, "/api/agui", { body })).error.message).toContain(wanted);
  }
  await refuses(undefined, "must be {text}");
  await run(agent, resolved({ text: "ash" }));
  expect(agent.pendingInterrupts).toMatchObject([{ message: "Where?", toolCallId: "handed" }]);
  await run(agent, answering(agent, { status: "cancelled" }));
  expect(lastSent(product).at(-1)).toContain("No answer will come");
  expect(agent.pendingInterrupts).toMatchObject([{ toolCallId: "handed", metadata: { toolName: "write_file" } }]);
  await refuses({ text: "no" }, "must be {approved}");
  await run(agent, resolved());
  expect(exists("planted")).toBe(true);
  expect(shown(agent)).toEqual(expect.arrayContaining(["tool: ash", "assistant: Done."]));
});

test("a message sent with a cancelled interrupt joins the run", async () => {
  model.script(calling(write("cancelled")));
  const agent = thread(user("write"));
  await run(agent);
  agent.addMessage(user("Never mind"));
  await run(agent, answering(agent, { status: "cancelled" }));
  expect([exists("cancelled"), lastSent(product).at(-1)]).toEqual([false, "Never mind"]);
});

test("an approval that a restart let expire runs nothing, and the thread goes on", async () => {
  model.script(calling(write("late")));
  const agent = thread(user("write"));
  await run(agent);
  await product.restart();
  const late = answering(agent, { status: "resolved" });
  expect((await run(agent, late)).at(-1)).toMatchObject({ type: "RUN_ERROR", code: "interrupted" });
  agent.addMessage(user("Again"));
  expect((await run(agent, late)).at(-1)).toMatchObject({ type: "RUN_FINISHED", result: "ok" });
  expect(exists("late")).toBe(false);
});

test("a provider's failure ends the run with its reason", async () => {
  model.script(failing(400, "No such model"));
  const events = await run(thread(user("go")));
  expect(events.at(-1)).toMatchObject({ type: "RUN_ERROR", message: expect.stringContaining("No such model") });
});

test.each([
  [{ messages: [] }, /no message with the role user/],
  [{ messages: [user(" ")] }, /blank/],
  [{ resume: [{ interruptId: "other", status: "resolved" }] }, /no interrupt "other"/],
  [{ resume: [{ interruptId: "a:1:b", status: "resolved", payload: { decision: "deny" } }] }, /payload/],
])("%j is refused, and makes no session", async (fields, message) => {
  const body = JSON.stringify({ threadId: "bad", runId: "r", messages: [user("go")], ...fields });
  expect(await raw(product, "/api/agui", { body })).toMatchObject({
    status: 400,
    error: { message: expect.stringMatching(message) },
  });
  expect((await product.client.call("listSessions", { query: { key: "agui:bad" } })).sessions).toEqual([]);
});
