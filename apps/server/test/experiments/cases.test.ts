import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { calling, failing, pausing, requireSandbox } from "@coppice/testing";
import { expect, test } from "vitest";
import { bash, contains, ended, experiment, lastPrompt, numbered, ONLY, PRICED } from "../experiment-support.ts";
import { recordingIn } from "../recording-support.ts";
import { ask, ownProduct, sharedProduct } from "../support.ts";
import { eventually } from "../tool-support.ts";

const product = await sharedProduct({
  files: { "n.txt": "mine\n" },
  home: PRICED,
  env: { COPPICE_PERMISSIONS: "ask" },
});
const { client, model } = product;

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
  expect((await ended(own.client, { experimentId: id })).variants[0]).toMatchObject({ passed: 0, failed: 2 });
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
  const { trials } = await ended(own.client, { experimentId: id });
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
  const { trials } = await experiment(client, {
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
  const {
    experimentId: id,
    trials,
    variants,
    cost,
  } = await experiment(client, { cases, graders, workspace: product.folder });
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
    await expect(experiment(client, { cases: numbered(1), ...change })).rejects.toThrow(words);
  expect((await client.call("listExperiments", { query: {} })).experiments).toHaveLength(before);
});
