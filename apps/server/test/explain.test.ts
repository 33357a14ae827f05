import { textOf } from "@coppice/protocol";
import { calling, ModelServer, pausing } from "@coppice/testing";
import { expect, onTestFinished, test } from "vitest";
import { post, user } from "./recording-support.ts";
import { ask, ownProduct, raw, sessionOf, sharedProduct, startPausedRun } from "./support.ts";
import { eventually } from "./tool-support.ts";

const scripted = { price: { input: 10_000, output: 0 }, contextWindow: 8000 };
const product = await sharedProduct({
  files: { "stock.txt": "apples:   3\npears: none left\n" },
  home: { "coppice.json": JSON.stringify({ providers: { openai: { models: { scripted } } } }) },
});
const { client, model } = product;

const naming = (step: number, quotation = "") =>
  calling({ name: "submit_explanation", args: { step, quotation, why: "It misread.", advice: "Say so." } });
const explain = (id: string, body = {}) => client.call("explainRun", { id, body });
const sent = () => String(model.lastRequest?.messages.at(-1)?.content);

test("a step and its quotation are checked, and the answer and its cost are kept", async () => {
  model.script(calling({ name: "read_file", args: { path: "stock.txt" } }), "We have pears.");
  const { runId, sessionId, entries } = await ask(product, { text: "any pears?" });
  const overview = () => client.call("sessionOverview", { id: sessionId });
  const before = (await overview()).usage.cost;

  model.script(
    naming(9, "pears"),
    "No form.",
    naming(4, "none left"),
    naming(3, "Pears"),
    naming(3, " "),
    naming(0, "pears"),
  );
  await expect(explain(runId)).rejects.toThrow(/step 9, which this run does not have/);
  await expect(explain(runId)).rejects.toThrow(/no valid call/);
  for (const index of [3, 2, 2, 9]) {
    const { entryId, quotation } = await explain(runId);
    expect([entryId, quotation]).toEqual([entries[index]?.id, undefined]);
  }
  model.script(naming(3, " apples: 3 pears:\nnone"));
  const explanation = await explain(runId, { complaint: "There are no pears." });
  expect(explanation).toMatchObject({
    entryId: entries[2].id,
    quotation: "apples:   3\npears: none",
    advice: "Say so.",
  });
  expect(sent()).toContain("There are no pears.");

  const pause = pausing("Let me see");
  model.script(pause.step);
  const [hangUp, asked] = [new AbortController(), model.requests.length];
  const abandoned = client.call("explainRun", { id: runId, body: {}, signal: hangUp.signal });
  await eventually(() => model.requests.length).toBe(asked + 1);
  hangUp.abort();
  await expect(abandoned).rejects.toThrow();
  await pause.closed;

  await product.restart();
  const after = await product.client.call("sessionOverview", { id: sessionId });
  expect([after.explanations, after.usage.cost, after.warnings]).toEqual([[explanation], before * 4.5, []]);
});

test("an import larger than the window is read with its fault and without its secret, and so is a recording", async () => {
  const secret = "c0ffee-7731-very-private";
  const call = (id: string, command: string, content: string, isError = false) => [
    {
      role: "assistant",
      model: "theirs",
      stopReason: "toolUse",
      content: [{ type: "toolCall", id, name: "bash", arguments: { command } }],
    },
    { role: "toolResult", toolCallId: id, toolName: "bash", content, isError },
  ];
  const filler = (name: string) =>
    Array.from({ length: 150 }, (_, n) => call(name + n, `cat ${name}${n}`, `${n} word `.repeat(300))).flat();
  const messages = [
    user("deploy it"),
    ...call("env", "cat .env", `DEPLOY_TOKEN=${secret}`),
    ...filler("a"),
    ...call("bad", `./deploy ${secret}`, `denied: ${secret} has expired`, true),
    ...filler("b"),
    { role: "assistant", model: "theirs", content: [{ type: "text", text: "Deployed." }] },
  ];
  const timestamp = "2025-03-01T10:00:00.000Z";
  const records = messages.map((message, n) => ({
    type: "message",
    id: `e${n}`,
    parentId: n ? `e${n - 1}` : null,
    timestamp,
    message,
  }));
  const body = [{ type: "session", version: 3, id: "long", timestamp, cwd: "/shop" }, ...records]
    .map((each) => JSON.stringify(each))
    .join("\n");
  const [{ id }] = JSON.parse((await raw(product, "/api/sessions/import?name=long.jsonl", { body })).text).sessions;
  const { entries } = await sessionOf(product, id);

  model.script(naming(305, "[redacted] has expired"));
  const explanation = await product.client.call("explainRun", { id: entries[0].runId, body: {} });
  expect(explanation).toMatchObject({ entryId: entries[304].id, quotation: "[redacted] has expired" });
  expect(sent()).toMatch(/deploy it.*steps left out.*\[step 305: bash failed\]\ndenied: \[redacted\].*Deployed\./s);
  expect(sent()).not.toContain("c0ffee");
  expect(sent().length).toBeLessThan(8000 * 3);

  const request = { model: "theirs", stream: true, messages: [{ role: "system", content: "Be rude." }, user("hello")] };
  await (await post(`${product.url}/record/rude/openai/chat/completions`, request)).text();
  const recorded = async () =>
    (await product.client.call("listSessions", { query: { key: "record:rude" } })).sessions[0];
  const session = async () => sessionOf(product, (await recorded()).id);
  await eventually(async () => (await session()).events.at(-1)?.type).toBe("run_done");
  const [{ runId }] = (await session()).entries;
  model.script(naming(2, "ok"));
  expect(await product.client.call("explainRun", { id: runId, body: {} })).toMatchObject({ quotation: "ok" });
  expect(sent()).toContain("System prompt: Be rude.");
});

test("a run is read by the provider that it went to, or by the chosen model, once it is over", async () => {
  const other = await ModelServer.start();
  onTestFinished(() => other.close());
  const own = await ownProduct({
    home: { "coppice.json": JSON.stringify({ providers: { other: { baseUrl: other.url } } }) },
  });
  other.script(calling({ name: "read_file", args: { path: "gone.txt" } }), "It says hello.", naming(4));
  const { runId: id, entries } = await ask(own, { text: "read it", model: "other:private" });
  expect(await own.client.call("getExplanation", { id })).toEqual({ model: "other:private" });
  await own.client.call("explainRun", { id, body: {} });
  expect([other.requests.length, own.model.requests.length]).toEqual([3, 0]);

  const guess = await own.client.call("explainRun", { id, body: { model: "demo" } });
  expect(guess).toMatchObject({ model: "demo", entryId: entries[2].id, quotation: textOf(entries[2].message) });
  const { runId } = await startPausedRun(own);
  await expect(own.client.call("explainRun", { id: runId, body: {} })).rejects.toThrow(/not over/);
});
