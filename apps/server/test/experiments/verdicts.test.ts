import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { calling, failing, requireSandbox } from "@coppice/testing";
import { expect, test } from "vitest";
import { bash, contains, experiment, lastPrompt, numbered, PRICED } from "../experiment-support.ts";
import { sessionOf, sharedProduct, textsOf } from "../support.ts";

const product = await sharedProduct({
  files: { "n.txt": "mine\n" },
  home: PRICED,
  env: { COPPICE_PERMISSIONS: "ask" },
});
const { client, model } = product;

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
  } = await experiment(client, { cases: numbered(10), variants, graders: contains("right"), repeats: 2 });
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
  expect((await experiment(client, { ...body, repeats: 2 })).verdict).toContain(
    "More repeats may tell for this one case",
  );
  expect(await experiment(client, { ...body, repeats: 7 })).toMatchObject({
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
  const { trials, variants, cost } = await experiment(client, { cases, workspace: product.folder });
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
  const { trials, verdict } = await experiment(client, {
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
