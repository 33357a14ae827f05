import { execFileSync } from "node:child_process";
import { existsSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { calling, failing, type Product, pausing, requireSandbox } from "@coppice/testing";
import { expect, test } from "vitest";
import { recordingIn } from "./recording-support.ts";
import { ask, ownProduct, sessionOf, sharedProduct, textsOf } from "./support.ts";
import { eventually } from "./tool-support.ts";

const PRICED = {
  "coppice.json": JSON.stringify({
    providers: { openai: { models: { scripted: { price: { input: 10_000, output: 0 } } } } },
  }),
};
const product = await sharedProduct({
  files: { "n.txt": "mine\n" },
  home: PRICED,
  env: { COPPICE_PERMISSIONS: "ask" },
});
const { client, model } = product;

const ONLY = [{ name: "only" }];
const contains = (value: string) => [{ type: "contains", value }];
const numbered = (count: number) => Array.from({ length: count }, (_, index) => ({ text: `question ${index}` }));
const lastPrompt = ({ messages }) => String(messages.findLast(({ role }) => role === "user").content);
const bash = (command: string, more = {}) => calling({ name: "bash", args: { command, ...more } });

async function ended(id: string, { client }: Product = product) {
  await eventually(async () => (await client.call("getExperiment", { id, query: { trials: "none" } })).status).not.toBe(
    "running",
  );
  return client.call("getExperiment", { id, query: {} });
}

async function experiment(body, on: Product = product) {
  return ended((await on.client.call("startExperiment", { body: { variants: ONLY, ...body } })).experimentId, on);
}

test("variants are compared by case, with the cases that changed or are flaky, and the verdict in words", async () => {
  let flips = 0;
  model.answer = (body) => {
    const [isNew, index] = [body.messages[0].content === "new", Number(lastPrompt(body).at(-1))];
    if (index === 9) return isNew ? "wrong" : "right";
    return index === 8 && isNew ? ["right", "wrong"][flips++ % 2] : isNew ? "right" : "wrong";
  };
  const variants = ["old", "new"].map((name) => ({ name, systemPrompt: name }));
  const {
    experimentId: id,
    variants: [old, changed],
    verdict,
    cost,
    trials,
  } = await experiment({ cases: numbered(10), variants, graders: contains("right"), repeats: 2 });
  expect(old).toMatchObject({ passed: 2, failed: 18, passRate: 0.1, alwaysPassRate: 0.1, flaky: 0, cost: 20 });
  expect(changed).toMatchObject({
    passed: 17,
    alwaysPassRate: 0.8,
    flaky: 1,
    versusFirst: { difference: 0.75, verdict: "better", better: 9, worse: 1 },
  });
  expect([verdict, cost]).toEqual([
    expect.stringMatching(/^“new” is better than “old”: it passes 85% against 10%\./),
    40,
  ]);
  const idsOf = async (only) =>
    (await client.call("experimentCases", { id, query: { only } })).cases.map((row) => row.id);
  expect([await idsOf("worse"), await idsOf("flaky"), await idsOf("errors")]).toEqual([["10"], ["9"], []]);

  expect(textsOf((await sessionOf(product, trials[0].sessionId)).entries)).toEqual(["question 0", "wrong"]);
  expect((await client.call("listSessions", { query: {} })).sessions).toEqual([]);
  await expect(client.call("deleteSession", { id: trials[0].sessionId })).rejects.toThrow(/Delete the experiment/);
  await client.call("deleteExperiment", { id });
  expect(readdirSync(join(product.home, "sessions")).filter((name) => name.startsWith(id))).toEqual([]);
});

test("the repeats of one case tell whether that case has changed, and no more", async () => {
  model.answer = ({ messages }) => String(messages[0].content);
  const variants = ["wrong", "right"].map((name) => ({ name, systemPrompt: name }));
  const body = { cases: numbered(1), variants, graders: contains("right") };
  expect((await experiment({ ...body, repeats: 2 })).verdict).toContain("More repeats may tell for this one case");
  expect(await experiment({ ...body, repeats: 7 })).toMatchObject({
    verdict: expect.stringMatching(/^On this one case, “right” does better/),
    variants: [{}, { versusFirst: { verdict: "unclear" } }],
  });
});

test("each kind of grader passes and fails, and one that fails by itself gives an error and no wrong answer", async (context) => {
  await requireSandbox(context);
  const answer = "Done: $(touch pwned) `x` 'é'\nsecond line";
  model.answer = (body) => {
    if (body.tools?.[0].function.name !== "submit_verdict")
      return body.messages.at(-1).role === "tool" ? answer : bash("echo more >> n.txt");
    const rubric = lastPrompt(body).split("\n")[0];
    return rubric.includes("mute")
      ? "I would rather not."
      : calling({ name: "submit_verdict", args: { passed: rubric.includes("kind"), missing: "" } });
  };
  const table = [
    ["passed", "contains", "e\u0301"],
    ["failed", "contains", "done"],
    ["passed", "equals", `${answer}\n`.normalize("NFD").replaceAll("\n", "\r\n")],
    ["passed", "regex", "(?i)^done"],
    ["error", "regex", "^(.*)*(.*)*(.*)*#"],
    ["passed", "tool_called", "bash"],
    ["failed", "tool_called", "bash", true],
    [
      "passed",
      "command",
      'test "$(cat n.txt | xargs)" = "mine more" && test ! -e pwned && printf %s "$COPPICE_ANSWER" | grep -q touch',
    ],
    ["failed", "command", "./never-written.sh"],
    ["error", "command", "pytset -q", true],
    ["error", "command", "if then"],
    ["error", "command", "pytset 2>/dev/null", true],
    ["failed", "command", 'bash -c "$(head -c 4 <<< "$COPPICE_ANSWER")"'],
    ["failed", "command", 'bash -c "$(head -c 9 <<< "$COPPICE_ANSWER")"'],
    ["passed", "rubric", "It is kind."],
    ["failed", "rubric", "It rhymes."],
    ["error", "rubric", "It is mute."],
  ] as const;
  const cases = table.map(([, type, value, not]) => ({ text: "go", graders: [{ type, value, not }] }));
  const { trials, variants, cost } = await experiment({ cases, workspace: product.folder });
  expect(trials.map(({ outcome, grades }) => `${outcome} ${grades[0].grader}`)).toEqual(
    table.map(([outcome, type, , not]) => expect.stringMatching(`^${outcome} ${not ? "not " : ""}${type}`)),
  );
  expect([variants[0].passRate, variants[0].cost, cost]).toEqual([0.5, 34, 37]);
  expect([readdirSync(product.folder), readFileSync(join(product.folder, "n.txt"), "utf8")]).toEqual([
    ["n.txt"],
    "mine\n",
  ]);
});

test("a trial never waits for approval, a limit fails it, and a provider's failure is in no rate", async () => {
  model.answer = (body) => {
    if (lastPrompt(body) === "down") return failing(401, "bad key");
    return body.messages.at(-1).role === "tool" && lastPrompt(body) === "online"
      ? String(body.messages.at(-1).content)
      : bash("true", { network: true });
  };
  const cases = ["online", "endless", "down"].map((text) => ({ text }));
  const { trials, verdict } = await experiment({
    cases,
    variants: [{ name: "only", maxTurns: 2 }],
    graders: [{ type: "contains", value: "zzz", not: true }],
  });
  expect(trials.map(({ outcome }) => outcome)).toEqual(["passed", "failed", "error"]);
  expect([trials[0].answer, trials[1].grades[0].reason]).toEqual([
    expect.stringContaining("no one to ask"),
    expect.stringContaining("limit of 2 turns"),
  ]);
  expect(verdict).toMatch(/passes 1 of 2 .*\n1 trial could not be graded/);
});

test("a case at an entry has that entry's history, settings and files, also once its session is gone, and can be graded again", async (context) => {
  await requireSandbox(context);
  const own = await ownProduct();
  const writing = (content: string) => calling({ name: "write_file", args: { path: "a.txt", content } });
  own.model.script(writing("one"), "first", writing("two"), "second");
  const { sessionId, leafId } = await ask(own, { text: "start", systemPrompt: "inherited" });
  await ask(own, { sessionId, text: "more" });
  const kept = await own.client.call("keepCase", {
    body: { name: "again", sessionId, parentId: leafId, text: "and now?" },
  });
  expect((await own.client.call("listKeptCases")).cases).toEqual([kept]);

  const held = pausing("");
  own.model.script(held.step, bash("echo ' and mine' >> a.txt"), "third");
  const cases = [{ text: "hold" }, { sessionId, parentId: leafId, text: kept.text }];
  const { experimentId: id } = await own.client.call("startExperiment", {
    body: { cases, variants: ONLY, concurrency: 1, graders: contains("nothing") },
  });
  await own.client.call("deleteSession", { id: sessionId });
  held.resume();
  expect((await ended(id, own)).variants[0]).toMatchObject({ passed: 0, failed: 2 });
  expect(own.model.lastRequest.messages.map(({ content }) => content).slice(0, 6)).toEqual([
    "inherited",
    "start",
    "",
    expect.any(String),
    "first",
    "and now?",
  ]);

  const requests = own.model.requests.length;
  const graders = [{ type: "command", value: "grep -x 'one and mine' a.txt" }];
  await own.client.call("regradeExperiment", { id, body: { graders } });
  const { trials } = await ended(id, own);
  expect([trials.map(({ outcome }) => outcome), own.model.requests.length]).toEqual([["failed", "passed"], requests]);
  expect(await own.client.call("experimentSpec", { id })).toMatchObject({
    graders,
    cases: [{ text: "hold" }, cases[1]],
  });
  expect((await own.client.call("listKeptCases")).cases).toEqual([]);

  // The user can go on in a trial, with the files that it left.
  own.model.script(calling({ name: "read_file", args: { path: "a.txt" } }));
  await ask(own, { sessionId: trials[1].sessionId, text: "show" });
  expect(own.model.lastRequest.messages.at(-1).content).toContain("one and mine");
});

test("a case in a recording is that agent's own request, with the variant's prompt", async () => {
  model.answer = () => undefined;
  const { id: sessionId, entry } = await recordingIn(product).record();
  const recorded = model.lastRequest;
  const cases = [{ sessionId, parentId: entry("pear costs 3").id }];
  const variants = [{ name: "as it was" }, { name: "brief", systemPrompt: "Be brief." }];
  const { trials } = await experiment({
    cases,
    variants,
    concurrency: 1,
    graders: [{ type: "tool_called", value: "price" }],
  });
  expect(trials.map(({ outcome }) => outcome)).toEqual(["passed", "passed"]);
  expect(model.requests.slice(-2)).toEqual([
    recorded,
    { ...recorded, messages: recorded.messages.with(0, { role: "system", content: "Be brief." }) },
  ]);
  await client.call("deleteSession", { id: sessionId });
});

test("maxCost and a cancel stop it, and what had finished stays", async () => {
  model.answer = () => "ok";
  const spent = await experiment({ cases: numbered(10), concurrency: 1, maxCost: 2.5 });
  expect(spent).toMatchObject({
    status: "cancelled",
    finished: 3,
    cost: 3,
    stoppedBecause: "It has reached its cost limit of $2.50.",
  });
  const unpriced = await experiment({
    cases: numbered(10),
    variants: [{ name: "only", model: "other" }],
    concurrency: 1,
    maxCost: 100,
  });
  expect([unpriced.finished, unpriced.stoppedBecause]).toEqual([1, expect.stringContaining("is unknown")]);
  model.answer = ({ messages }) => (messages.at(-1).role === "tool" ? "ok" : bash("true"));
  const variants = ["scripted", "other"].map((model) => ({ name: model, model, maxCost: 0.5 }));
  const limited = await experiment({ cases: numbered(1), variants });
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
  expect(await ended(id)).toMatchObject({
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
    expect(await ended(id, own)).toMatchObject({ status: "completed", cost: 5, variants: [{ passed: 4, errors: 0 }] });
    await own.client.call("deleteExperiment", { id });
    expect(readdirSync(join(own.home, "sessions")).filter((name) => name.startsWith(id))).toEqual([]);
  },
);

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
  const { trials } = await ended(id);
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
  expect(await ended(id, own)).toMatchObject({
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
  expect(await ended(second.id, own)).toMatchObject({
    status: "cancelled",
    stoppedBecause: expect.stringContaining("has restarted"),
    variants: [{ errors: 0, failed: 0 }, { passed: 2 }],
  });
});

test("a trial's sub-agents work in its copy, count in its cost and its calls, and go with it", async (context) => {
  await requireSandbox(context);
  const delegate = (task: string) => calling({ name: "delegate", args: { task } });
  const marker = `sleep 600.${process.pid}`;
  const steps = {
    "hand it on": [delegate("hand it on again")],
    "hand it on again": [delegate("work")],
    work: [
      calling({ name: "write_file", args: { path: "made.txt", content: "made" } }),
      bash(`echo theirs > ${product.folder}/n.txt; ${marker}`, { background: true }),
      calling({ name: "ask_user", args: { question: "Which?" } }),
      calling({ name: "fetch_url", args: { url: product.url } }),
    ],
    "hand on to no one": [delegate("down")],
    down: [failing(401, "bad key")],
  };
  const results: string[] = [];
  model.answer = (body) => {
    const given = body.messages.filter(({ role }) => role === "tool").map(({ content }) => String(content));
    if (given.length === 4) results.push(...given);
    return steps[lastPrompt(body)][given.length] ?? "done";
  };
  const graders = [
    { type: "tool_called", value: "write_file", not: true },
    { type: "command", value: "grep made made.txt && grep theirs n.txt" },
  ];
  const cases = [{ text: "hand it on" }, { text: "hand on to no one" }];
  const { experimentId: id, trials, variants, cost } = await experiment({ cases, graders, workspace: product.folder });
  expect(trials).toMatchObject([
    { outcome: "failed", grades: [{ reason: "write_file was called." }, { passed: true }], usage: { cost: 9 } },
    { outcome: "error", grades: [{ reason: expect.stringMatching(/^A sub-agent's provider failed.*bad key/) }] },
  ]);
  expect([variants[0].cost, cost]).toEqual([11, 11]);
  expect(results.slice(2)).toEqual([
    expect.stringContaining("no one to ask"),
    expect.stringContaining("no one to ask"),
  ]);
  expect([readdirSync(product.folder), readFileSync(join(product.folder, "n.txt"), "utf8")]).toEqual([
    ["n.txt"],
    "mine\n",
  ]);
  await eventually(() => execFileSync("ps", ["-eo", "args"], { encoding: "utf8" })).not.toContain(marker);
  expect((await client.call("sessionOverview", { id: trials[0].sessionId })).title).toBe("Case 1 with “only”");
  await client.call("deleteExperiment", { id });
  expect(readdirSync(join(product.home, "sessions")).filter((name) => name.startsWith(id))).toEqual([]);
});

test("a mistake is refused before any trial, and names its field", async () => {
  const before = (await client.call("listExperiments", { query: {} })).experiments.length;
  for (const [change, words] of [
    [
      {
        cases: [
          { id: "a", text: "x" },
          { id: "a", text: "y" },
        ],
      },
      /^cases.1.id: /,
    ],
    [{ cases: [{ text: "x", files: { "../out": "" } }] }, /^cases.0.files.*relative path/],
    [{ cases: [{ text: "x", files: { a: "", "a/b": "" } }] }, /^cases.0.files: .*a file and a folder/],
    [{ cases: [{ sessionId: "none", parentId: "x" }] }, /^cases.0: There is no session/],
    [{ graders: [{ type: "regex", value: "(" }] }, /^graders.0.value: is an invalid regular expression/],
    [{ graders: [{ type: "tool_called", value: "bsah", not: true }] }, /^graders.0.value: there is no tool "bsah"/],
    [{ variants: [...ONLY, { name: "b", model: "anthropic:x" }] }, /^variants.1.model: /],
    [{ workspace: join(product.folder, "none") }, /^workspace/],
    [{ cases: numbered(200), repeats: 1000 }, /^repeats: that makes 200000 trials/],
  ])
    await expect(experiment({ cases: numbered(1), ...change })).rejects.toThrow(words);
  expect((await client.call("listExperiments", { query: {} })).experiments).toHaveLength(before);
});

test("bisect names the spoiling reply, the answer itself, or nothing", async () => {
  const own = await ownProduct();
  let spoilsAt: number | undefined;
  own.model.answer = ({ messages }) => {
    const results = messages.filter(({ role }) => role === "tool").map(({ content }) => content);
    if (results.length === 5) return spoilsAt === 5 || results.includes("13") ? "bad" : "good";
    return calling({
      name: "calculator",
      args: { expression: results.length === spoilsAt ? "13" : `${results.length}` },
    });
  };
  const bisect = async (at: number | undefined, value = "good", maxCost?: number) => {
    spoilsAt = at;
    const { runId: id, entries } = await ask(own, { text: "count" });
    spoilsAt = undefined;
    const body = { graders: contains(value), samples: 2, maxCost };
    const { experimentId } = await own.client.call("bisectRun", { id, body });
    const { cause, verdict, status } = await ended(experimentId, own);
    return [status, cause && entries.findIndex((entry) => entry.id === cause.entryId), verdict];
  };
  expect(await bisect(0)).toEqual([
    "completed",
    1,
    "Step 1 spoiled the run: “calculator 13”. From before it, 2 of 2 pass. From after it, 0 of 2.",
  ]);
  expect(await bisect(3)).toEqual(["completed", 7, expect.stringMatching(/^Step 4 /)]);
  expect(await bisect(5)).toEqual(["completed", 11, expect.stringMatching(/^Step 6 spoiled the run: “bad”/)]);
  expect(await bisect(undefined)).toEqual(["completed", null, expect.stringContaining("passes these graders")]);
  // With no known price, maxCost lets only the first trials start. They may be enough.
  expect(await bisect(2, "good", 1)).toEqual(["cancelled", null, expect.stringContaining("maxCost cannot be kept")]);
  expect(await bisect(2, "perfect", 1)).toEqual(["completed", null, expect.stringContaining("from its very start")]);
});
