import { existsSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { calling, failing, pausing, requireSandbox, type SentBody, type Step } from "@coppice/testing";
import { beforeEach, expect, test } from "vitest";
import { ask, eventsOf, lastSent, sessionOf, sharedProduct, take } from "./support.ts";
import { listTools } from "./tool-support.ts";

const product = await sharedProduct({
  files: {
    "notes.txt": "the detail",
    ".gitignore": "*.local",
    ".claude/agents/team/review.md":
      "\ufeff---\r\nname: reviewer\r\ndescription: Use it for this: reviews\r\nmodel: haiku\r\ntools:\r\n  - Read\r\n  - Bash(git diff:*)\r\n  - Grep\r\n---\r\nBe strict.",
    ".claude/agents/cheap.md": "---\ndescription: An impostor.\n---\n",
    ".claude/agents/careful.md": "---\ndescription: Edits nothing.\ndisallowedTools: Write, Edit, Bash(rm:*)\n---\n",
    ".claude/agents/broken.md": "No front matter.",
  },
  home: {
    "agents/cheap.md": "---\ndescription: Quick looks.\nmodel: small\ntools: [read_file, bash]\n---\nBe quick.",
    "coppice.json": JSON.stringify({
      providers: { openai: { models: { scripted: { price: { input: 1, output: 1 } } } } },
    }),
  },
});
const { model } = product;
const delegate = (task, more = {}, id = task) => ({ name: "delegate", id, args: { task, ...more } });
const write = (path, id?) => ({ name: "write_file", id, args: { path, content: "new" } });
const taskOf = (body: SentBody) => String(body.messages[1].content);
const requestsOf = (task) => model.requests.filter((body) => taskOf(body) === task);
const toolsOf = (task) => requestsOf(task)[0].tools?.map((tool) => tool.function.name);
const results = () => model.lastRequest?.messages.filter(({ role }) => role === "tool").map(({ content }) => content);
const children = (events) => events.filter(({ type }) => type === "subagent");
const call: typeof product.client.call = (...args) => product.client.call(...args);

/** Each conversation's replies, by its first message. One that has run out says "done". */
function script(replies: Record<string, Step[]>) {
  model.answer = (body) => replies[taskOf(body)]?.shift() ?? `${taskOf(body)} done`;
}

async function start(body = {}) {
  const started = await call("startRun", { body: { text: "parent", sessionId: "new", ...body } });
  return { ...started, stream: product.client.follow(started.runId, { maxTries: 1 }) };
}

beforeEach(() => void model.requests.splice(0));

test("read-only sub-agents work at once, a failure costs one call, and it can be tried again alone", async () => {
  const slow = pausing("", "slow answer");
  const fails: Step = (reply, body) => {
    slow.resume();
    return (failing(400, "no such luck") as Exclude<Step, string>)(reply, body);
  };
  const readOnly = { readOnly: true };
  script({
    parent: [calling(delegate("slow", readOnly), delegate("flaky", readOnly), delegate("last", readOnly))],
    slow: [calling({ name: "read_file", args: { path: "notes.txt" } }), slow.step],
    flaky: [fails],
  });
  const { sessionId, runId, status } = await ask(product, { text: "parent" });
  expect([status, results()]).toEqual([
    "completed",
    ["slow answer", expect.stringMatching(/failed.*no such luck/), "last done"],
  ]);
  expect(JSON.stringify(requestsOf("parent"))).not.toContain("the detail");
  expect(toolsOf("slow")).toEqual(expect.arrayContaining(["read_file", "delegate"]));
  expect(toolsOf("slow")).not.toEqual(expect.arrayContaining([expect.stringMatching(/^(bash|write_file|edit_file)$/)]));

  const started = children(await eventsOf(product, runId));
  const { childRunId, childSessionId } = started.find(({ toolCallId }) => toolCallId === "flaky");
  const retried = await call("retryRun", { id: childRunId, body: {} });
  expect(retried.sessionId).toBe(sessionId);
  expect(children(await eventsOf(product, retried.runId))).toHaveLength(1);
  expect(results()).toEqual(["slow answer", "flaky done", "last done"]);
  expect([requestsOf("slow").length, requestsOf("last").length]).toEqual([2, 1]);
  await eventsOf(
    product,
    (await call("retryRun", { id: started.find(({ toolCallId }) => toolCallId === "slow").childRunId, body: {} }))
      .runId,
  );
  expect(results()).toEqual(["slow done", "flaky done", "last done"]);

  expect((await call("sessionOverview", { id: childSessionId })).subagent).toEqual({
    sessionId,
    runId,
    toolCallId: "flaky",
  });
  await expect(ask(product, { text: "more", sessionId: childSessionId })).rejects.toThrow("can only be read");
  await expect(call("deleteSession", { id: childSessionId })).rejects.toThrow("can only be read");
  await call("deleteSession", { id: sessionId });
  expect(readdirSync(join(product.home, "sessions")).filter((name) => name.startsWith(sessionId))).toEqual([]);
});

test("a sub-agent's own sub-agent asks on the first run, by that session's rules, and no deeper one exists", async () => {
  const { sessionId } = await call("createSession", { body: { permissions: "ask" } });
  script({
    parent: [calling(delegate("middle", {}, "same"))],
    middle: [calling(delegate("inner", {}, "same"))],
    inner: [
      calling({ name: "ask_user", id: "same", args: { question: "Which?" } }),
      calling(write("one"), write("two")),
    ],
  });
  const { runId: id, stream } = await start({ sessionId });
  const question = (await take(stream, ({ type }) => type === "question")).at(-1);
  expect(question).toMatchObject({ runId: id, via: "same", toolCallId: expect.not.stringMatching(/^same$/) });
  expect((await call("getRun", { id })).status).toBe("waiting");
  await call("answerQuestion", { id, toolCallId: question.toolCallId, body: { text: "both" } });
  const { toolCallId } = (await take(stream, ({ action }) => action === "ask")).at(-1);
  await call("answerApproval", { id, toolCallId, body: { decision: "allow", remember: true } });
  const rest = await take(stream);

  expect(rest.filter(({ type }) => type === "tool_permission")).toMatchObject([{ action: "allow", via: "same" }]);
  expect(rest).toContainEqual(expect.objectContaining({ type: "checkpoint", filesChanged: 2 }));
  expect((await call("sessionOverview", { id: sessionId })).allowRules).toEqual([{ tool: "write_file" }]);
  expect([toolsOf("middle").includes("delegate"), toolsOf("inner").includes("delegate")]).toEqual([true, false]);
  await call("restore", { id: sessionId, body: { entryId: (await sessionOf(product, sessionId)).entries[0].id } });
  expect(existsSync(join(product.folder, "one"))).toBe(false);
});

test("a sub-agent never has more rights: not by its mode, its definition, or one below it", async () => {
  const { sessionId } = await call("createSession", { body: { permissions: "read-only" } });
  script({ parent: [calling(delegate("writer"))], writer: [calling(write("never"))] });
  await ask(product, { text: "parent", sessionId });
  script({
    parent: [
      calling(
        delegate("looker", { readOnly: true }),
        ...["reviewer", "cheap", "careful", "nobody"].map((agent) => delegate(agent, { agent })),
      ),
    ],
    looker: [calling(delegate("below"))],
    below: [calling(write("never"))],
  });
  await ask(product, { text: "parent", toolsOff: ["bash"] });

  expect(existsSync(join(product.folder, "never"))).toBe(false);
  expect([toolsOf("reviewer"), toolsOf("cheap")]).toEqual([["read_file", "search_files"], ["read_file"]]);
  expect(toolsOf("careful").filter((name) => /read_file|write|edit|export/.test(name))).toEqual(["read_file"]);
  expect(["reviewer", "cheap"].map((task) => requestsOf(task)[0].model)).toEqual(["scripted", "small"]);
  expect(requestsOf("reviewer")[0].messages[0].content).toMatch(/Be strict\.$/);
  expect(results()?.at(-1)).toMatch(/no agent "nobody".*careful, cheap, reviewer/);
  expect((await listTools(product, sessionId)).agents).toMatchObject([
    { name: "broken", error: expect.stringContaining("description") },
    { name: "careful" },
    { name: "cheap", warnings: ["It hides .claude/agents/cheap.md."] },
    {
      name: "reviewer",
      description: "Use it for this: reviews",
      warnings: [/bash/, /haiku/].map((it) => expect.stringMatching(it)),
    },
  ]);
});

test("what sub-agents use counts toward the run's limit, and a run starts only so many", async () => {
  let turn = 0;
  const endless: Step = (reply) => calling({ name: "calculator", args: { expression: `${turn++}` } })(reply);
  script({ parent: [calling(delegate("spender"))], spender: Array(50).fill(endless) });
  const free = await ask(product, { text: "other" });
  const { input, output } = (await call("getRun", { id: free.runId })).usage;
  const { runId, error } = await ask(product, { text: "parent", maxRunTokens: 4 * (input + output) });
  expect([error?.code, requestsOf("spender").length]).toEqual(["max_run_tokens", 3]);
  expect((await call("getRun", { id: runId })).usage.input).toBe(4 * input);

  script({ parent: [calling(...Array.from({ length: 33 }, (_, n) => delegate(`n${n}`, { readOnly: true })))] });
  await ask(product, { text: "parent" });
  expect(results()?.filter((text) => /32 sub-agents/.test(String(text)))).toHaveLength(1);
});

test("under maxCost a sub-agent can be tried again, and one whose model has no price is named", async () => {
  script({ parent: [calling(delegate("priced"))] });
  const { runId } = await ask(product, { text: "parent", maxCost: 1 });
  const [{ childRunId }] = children(await eventsOf(product, runId));
  await eventsOf(product, (await call("retryRun", { id: childRunId, body: {} })).runId);
  expect([results(), requestsOf("priced").length]).toEqual([["priced done"], 2]);

  script({ parent: [calling(delegate("middle"))], middle: [calling(delegate("free", { agent: "cheap" }))] });
  const { error } = await ask(product, { text: "parent", maxCost: 1 });
  expect(error?.message).toMatch(/^What \S*small costs is unknown/);
});

test("what the user changes while a sub-agent works stays the user's, and what it leaves running is the parent's", async (context) => {
  await requireSandbox(context);
  const byHand: Step = (reply) => {
    for (const name of ["mine.txt", "mine.local"]) writeFileSync(join(product.folder, name), "by hand");
    return calling({ name: "bash", args: { command: "echo up; sleep 600", background: true } })(reply);
  };
  script({
    parent: [calling(delegate("middle"))],
    middle: [calling(delegate("inner")), byHand],
    inner: [calling(write("deep/its.txt"), write("its.local"))],
  });
  const { sessionId: id, entries } = await ask(product, { text: "parent" });
  expect(results()).toEqual([expect.stringMatching(/^middle done\n.*sleep 600.*sh \/tmp\/background-1/)]);
  const [command] = (await call("listBackground", { id })).commands;
  await call("stopBackground", { id, commandId: command.id });

  const { files } = await call("restore", { id, body: { entryId: entries[0].id } });
  expect(files.map(({ path, changedBy }) => `${path} ${changedBy}`).sort()).toEqual([
    "deep/its.txt agent",
    "its.local agent",
    "mine.txt user",
  ]);
  expect(existsSync(join(product.folder, "mine.local"))).toBe(true);
});

test("a server that stops ends both as interrupted", async () => {
  script({ parent: [calling(delegate("stuck"))], stuck: [pausing("a").step] });
  const { runId, stream } = await start();
  const { childRunId } = (await take(stream, ({ type }) => type === "subagent")).at(-1);
  await stream.return();
  product.server?.process.kill("SIGTERM");
  await product.server?.exitCode;
  await product.restart();
  for (const id of [runId, childRunId]) expect((await call("getRun", { id })).status).toBe("interrupted");
});

test("the question of a sub-agent that is stopped is withdrawn on every run above it", async () => {
  script({
    parent: [calling(delegate("middle"))],
    middle: [calling(delegate("inner"))],
    inner: [calling({ name: "ask_user", id: "q", args: { question: "Which?" } })],
  });
  const { stream } = await start();
  const [middle] = children(await take(stream, ({ type }) => type === "question"));
  const [inner] = children((await call("runOutline", { id: middle.childRunId })).events);
  await call("cancelRun", { id: inner.childRunId });
  expect((await take(stream)).filter(({ via }) => via)).toMatchObject([
    { type: "answered", toolCallId: "q", text: null },
  ]);
});

test("a sub-agent can be stopped alone, and a crash ends both as interrupted", async () => {
  script({
    parent: [calling(delegate("stuck")), calling(delegate("doomed"))],
    stuck: [pausing("a").step],
    doomed: [pausing("b").step],
  });
  const { runId, sessionId, stream } = await start();
  const nextChild = async () => (await take(stream, ({ type }) => type === "subagent")).at(-1).childRunId;
  await call("cancelRun", { id: await nextChild() });
  const doomed = await nextChild();
  expect(requestsOf("parent")[1].messages.at(-1).content).toContain("was stopped");
  await stream.return();
  await product.restart();
  for (const id of [runId, doomed]) expect((await call("getRun", { id })).status).toBe("interrupted");
  script({});
  await eventsOf(product, (await call("retryRun", { id: doomed, body: {} })).runId);
  expect(lastSent(product)?.at(-1)).toBe("doomed done");
  expect(readFileSync(product.logPath(sessionId), "utf8")).toContain("doomed done");
});
