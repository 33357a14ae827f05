import { once } from "node:events";
import { calling, failing, type Reply, type Step } from "@coppice/testing";
import { expect, test } from "./fixtures.ts";
import type { Workbench } from "./workbench.ts";

const plan = calling({
  name: "submit_plan",
  args: { goal: "Add it up", steps: [{ title: "Calculate", purpose: "To be exact" }] },
});
const verdict = (missing = "") => calling({ name: "submit_verdict", args: { passed: !missing, missing } });
const sum = calling({ name: "calculator", args: { expression: "1+1" } });
const switchOf = (app: Workbench, name: string) => app.chat.getByRole("switch", { name, exact: true });
const badge = (app: Workbench) => app.answers.getByRole("note", { name: "Verdict" });
const row = (app: Workbench, name: RegExp) => app.timeline.getByRole("button", { name });

async function switchOn(app: Workbench, ...names: string[]): Promise<void> {
  await app.button("Settings").click();
  for (const name of names) await switchOf(app, name).click();
  await app.button("Close the settings").click();
}

function held(step: (reply: Reply) => void): { step: Step; release(): void } {
  const signals = new EventTarget();
  const released = once(signals, "release");
  return {
    step: (reply) => released.then(() => step(reply)),
    release: () => signals.dispatchEvent(new Event("release")),
  };
}

test("a plan, a rejected draft and the verdict on the answer", async ({ app, page, product }) => {
  const [planning, checking] = [held(plan), held(verdict("The sum itself"))];
  product.model.script(planning.step, sum, "It is a number.", checking.step, "It is 2.", verdict());
  await switchOn(app, "Plan", "Judge");
  await app.send("add");
  await expect(app.chat).toContainText("Planning…");
  planning.release();
  await expect(app.chat).toContainText("Checking…");
  checking.release();
  await expect(badge(app)).toHaveText("Passed");

  await page.reload();
  await expect(switchOf(app, "Judge")).toBeChecked();
  await expect(app.chat.getByRole("region", { name: "Plan" })).toContainText(/Add it up.*Calculate To be exact/);
  await expect(app.answers).toHaveText([/^It is 2\.\s*Passed/]);
  await expect(app.chat).not.toContainText("It is a number.");
  await app.chat.getByRole("button", { name: "Draft 1, sent back · The sum itself" }).click();
  await expect(app.chat).toContainText("It is a number.");
  await expect(app.timeline).toContainText("Run total: 600 in, 60 out · cost unknown");
  await expect(row(app, /^Plan 100 in/)).toBeVisible();
  await app.timeline.getByRole("button", { name: "Inspect the request" }).first().click();
  await expect(page.getByRole("dialog")).toContainText("submit_plan");
  await page.keyboard.press("Escape");

  product.model.script("Two.", "No verdict from me.");
  await switchOf(app, "Plan").click();
  await app.button("Regenerate").click();
  await expect(badge(app)).toHaveText("Not checked");
  await expect(app.chat).toContainText("The answer was not checked.");
  await expect(app.chat.getByRole("group", { name: "Branches" })).toContainText(/2 of 2.*Plan.*branch 1: on/);
  await app.button("Previous branch").click();
  await expect(badge(app)).toHaveText("Passed");
  await expect(app.chat).not.toContainText("The answer was not checked.");
});

test("an answer that never passes says what is missing, and can be edited", async ({ app, page, product }) => {
  product.model.script("One.", verdict("a"), "Two.", verdict("b"), "Three.", verdict("A source"));
  await switchOn(app, "Judge");
  await app.send("try");
  await expect(badge(app)).toHaveText("Not passed A source");
  await expect(app.chat.getByRole("region", { name: /^Draft/ })).toHaveCount(2);
  await app.button("Edit answer").click();
  await app.answers.getByRole("textbox").fill("Four.");
  await page.getByRole("button", { name: /^Save/ }).first().click();
  await expect(app.chat).toContainText("Edited by you");
  await expect(badge(app)).toHaveCount(0);
});

test("retries and the loop guard leave notices that outlast a reload", async ({ app, page, product }) => {
  const breaking: Step = (reply) => {
    reply.text("Half of");
    reply.response.end();
  };
  product.model.script(failing(429, "Slow down", { "retry-after": "0" }), sum, sum, sum, breaking, "Whole.");
  await app.send("go");
  await expect(app.answers.last()).toHaveText("Whole.");
  await app.waitUntilIdle();
  await app.ask("again");
  await page.reload();
  await expect(app.chat.getByRole("note")).toHaveText([
    /Attempt 1 failed.*Slow down/,
    /Loop guard: calculator/,
    /500 ms/,
  ]);
  await app.chat.getByRole("button", { name: /^3 steps/ }).click();
  await expect(app.chat).not.toContainText("Half of");
  await app.button("Half answer, retried").click();
  await expect(app.chat).toContainText("Half of");
  await app.timeline.getByRole("searchbox").fill("Slow down");
  await expect(row(app, /^retry waits 0 ms/)).toBeVisible();
  await app.timeline.getByRole("searchbox").fill("loop_guard");
  await expect(row(app, /^loop_guard calculator/)).toBeVisible();
});

test("a run that meets a limit says which, and continues", async ({ app, product }) => {
  product.model.script(sum, "Done.");
  await app.chat.getByRole("button", { name: /^Settings/ }).click();
  await app.chat.getByRole("textbox", { name: "Token limit" }).fill("50");
  await app.send("go");
  await expect(app.chat.getByRole("note")).toContainText(/Token limit.*50 tokens.*raise the token limit/);
  await app.button("Continue").click();
  await expect(app.answers.last()).toHaveText("Done.");
});

test("cached tokens and cost are shown for a turn, a run and the session", async ({ app, page, product }) => {
  product.model.script((reply) => {
    reply.data({ choices: [{ index: 0, delta: { content: "Paid." }, finish_reason: "stop" }] });
    const usage = { prompt_tokens: 100, completion_tokens: 10, prompt_tokens_details: { cached_tokens: 60 } };
    reply.data({ choices: [], usage: { ...usage, cost: 0.0004 } });
    reply.response.end("data: [DONE]\n\n");
  });
  await app.ask("one");
  await expect(row(app, /^Turn 1/)).toContainText("100 in (60 cached), 10 out · $0.0004");
  await expect(app.timeline).toContainText("Run total: 100 in (60 cached), 10 out · $0.0004");
  await expect(page.getByRole("contentinfo")).toContainText("Session: 110 tokens, $0.0004");
});

test("what is not known is shown as unknown", async ({ app, page }) => {
  await app.ask("one");
  await expect(page.getByRole("contentinfo")).toContainText(/110 tokens, window unknown.*cost unknown/);
});

test.describe("with a known window", () => {
  test.use({ productOptions: { env: { COPPICE_CONTEXT_WINDOW: "20000" } } });

  test("compacting now gives a summary to read, or fails and changes nothing", async ({ app, page, product }) => {
    const summary = held((reply) => {
      reply.text("They counted.");
      reply.finish();
    });
    product.model.script("First.", "Second.", summary.step, "Third.", failing(400, "No summaries"));
    await app.ask("one");
    await app.ask("two");
    await expect(page.getByRole("meter", { name: "Context" })).toHaveAttribute("max", "20000");
    await app.button("Compact now").click();
    await page.getByRole("textbox", { name: "What to keep" }).fill("the numbers");
    await page.keyboard.press("Enter");
    await expect(app.chat).toContainText("Compacting…");
    summary.release();
    await expect(app.chat).toContainText(/Compacted · [\d,]+ → [\d,]+ tokens/);
    expect(JSON.stringify(product.model.lastRequest)).toContain("the numbers");
    await expect(row(app, /^Summary/)).toBeVisible();
    await app.waitUntilIdle();
    await app.moveTo(/^Compaction/);
    await expect(app.chat).toContainText("They counted.");

    await app.ask("three");
    await page.keyboard.press("ControlOrMeta+k");
    await page.getByRole("combobox").fill("Compact now");
    await page.getByRole("option", { name: "Compact now" }).click();
    await app.button("Compact").click();
    await expect(app.chat.getByRole("alert")).toContainText(/nothing was compacted.*No summaries/);
    await expect(app.node(/^Compaction/)).toHaveCount(1);
  });
});

test.describe("with the demo model", () => {
  test.use({ productOptions: { demo: true } });

  test("a plan, a rejected draft and a passed answer can be seen", async ({ app }) => {
    await switchOn(app, "Plan", "Judge");
    await app.send("show me a rejected draft");
    await expect(badge(app)).toHaveText("Passed");
    await expect(app.chat.getByRole("region", { name: "Plan" })).toBeVisible();
    await expect(app.chat.getByRole("region", { name: "Draft 1, sent back" })).toBeVisible();
    await expect(app.answers).toHaveCount(1);
  });
});
