import { calling, pausing } from "@coppice/testing";
import { expect, test } from "./fixtures.ts";

const row = (app, name) => app.timeline.getByRole("button", { name });
const findings = (app) => app.timeline.getByRole("list", { name: "Findings" }).getByRole("listitem");
const current = (app) => app.timeline.locator("[aria-current=true]");

test.describe("with the demo model", () => {
  test.use({ productOptions: { demo: true } });

  for (const [prompt, finding, event, request] of [
    ["show me no tool call", "No tool call", "message_end", "Request 1 of 1"],
    ["show me wrong arguments", "Wrong arguments", "bad arguments", "Request 1 of 2"],
    ["show me a failed tool", "Failed", "failed", "Request 1 of 2"],
    ["演示工具被拦截", "Blocked", "blocked", "Request 1 of 2"],
    ["show me a loop", "Loop", "search_files", "Request 3 of 4"],
    ["show me an unmended failure", "Not put right", "failed", "Request 1 of 2"],
  ]) {
    test(`${prompt}: one click leads to the event, and a second to the request`, async ({ app, page }) => {
      await app.ask(prompt);
      await expect(findings(app)).toHaveCount(1);
      await row(app, new RegExp(`^${finding} `)).click();
      await expect(current(app)).toContainText(event);
      await expect(current(app)).toBeInViewport();
      await expect(app.chat.locator("[data-selected=true]").first()).toBeInViewport();
      await app.button("Request").click();
      await expect(page.getByRole("dialog")).toContainText(request);
    });
  }

  test("what was put right is folded away, and the sessions can be filtered by it", async ({ app, page }) => {
    await app.ask("show me a call as text");
    await expect(findings(app)).toHaveText(["1 note"]);
    await row(app, "1 note").click();
    await row(app, /^Call as text /).click();
    await expect(current(app)).toContainText("message_end");
    const sessions = page.getByRole("navigation", { name: "Sessions" });
    for (const [name, count] of [
      ["Any fault", 0],
      ["Call as text", 1],
    ] as const) {
      await app.button("Filter by finding").click();
      await page.getByRole("menuitemradio", { name }).click();
      await expect(sessions.getByRole("link")).toHaveCount(count);
    }
  });

  test("an older run folds to a heading that counts its faults, also after a reload", async ({ app, page }) => {
    await app.ask("show me trouble");
    await expect(findings(app)).toHaveText([/^Wrong arguments/, /^Failed/, /^Blocked/, /^Loop/]);
    await app.ask("calculate 6*7");
    await page.reload();
    const older = row(app, /^show me trouble 7 turns.* 4 faults/);
    await expect(older).toHaveAttribute("aria-expanded", "false");
    await expect(findings(app)).toHaveCount(0);
    await older.click();
    await expect(findings(app)).toHaveCount(4);
  });
});

test("a turn has its figures, and an event its whole JSON and deltas", async ({ app, product }) => {
  product.model.script("Two words");
  await app.ask("hello");
  await expect(row(app, /^Turn 1/)).toContainText(/first token [\d.]+ m?s · 100 in, 10 out · cost unknown[\d.]+ m?s/);
  await row(app, /^Model/).click();
  await row(app, /^message_end/).click();
  await expect(app.timeline).toContainText('"text": "Two words"');
  await app.button("Show the deltas").click();
  await expect(app.timeline).toContainText('"type":"message_update"');
});

test("bars grow while live, and a call that runs during the reply overlaps it", async ({ app, product }) => {
  const pause = pausing("Still talking");
  product.model.script((reply, body) => {
    reply.toolCall(0, { name: "calculator", args: { expression: "6*7" } });
    return pause.step(reply, body);
  });
  await app.send("go");
  await expect(row(app, /^calculator/)).toBeVisible();
  const bar = (name) => row(app, name).locator("[data-bar=busy]").boundingBox();
  const overhang = async () => {
    // Both bars drift left as the axis grows, so the one that must lie to the right is measured first.
    const [tool, model] = [await bar(/^calculator/), await bar(/^Model/)];
    return tool.x >= model.x ? (model.x + model.width - tool.x - tool.width) / model.width : 0;
  };
  await expect.poll(overhang).toBeGreaterThan(0.7);
  pause.resume();
  await expect(app.status).toHaveText("Ready");
});

test.describe("after a run with two calls", () => {
  test.beforeEach(async ({ app, product }) => {
    const calls = [
      { name: "calculator", args: { expression: "6*7" } },
      { name: "read_file", args: { path: "缺失.txt" } },
    ];
    product.model.script(calling(...calls), "Done");
    await app.ask("go");
  });

  test("filters keep a kind of step, or those with some text", async ({ app, page }) => {
    const filter = app.timeline.getByRole("searchbox");
    await filter.fill("6*7");
    await expect(row(app, /^read_file/)).toHaveCount(0);
    await expect(row(app, /^calculator/)).toBeVisible();
    await filter.fill("nothing like it");
    await expect(app.timeline).toContainText("No step matches");
    await filter.clear();
    await app.button("Kinds of step").click();
    await page.getByRole("menuitemradio", { name: "Failures" }).click();
    await expect(row(app, /^calculator/)).toHaveCount(0);
    await expect(row(app, /^read_file failed · 缺失.txt/)).toBeVisible();
  });

  test("arrow keys move, fold and unfold", async ({ app, page }) => {
    await row(app, /^Turn 2/).press("Home");
    await expect(row(app, /^go/)).toBeFocused();
    for (const name of [/^You/, /^Turn 1/]) {
      await page.keyboard.press("ArrowDown");
      await expect(row(app, name)).toBeFocused();
    }
    await page.keyboard.press("ArrowLeft");
    await expect(row(app, /^calculator/)).toHaveCount(0);
    await page.keyboard.press("ArrowRight");
    await expect(row(app, /^calculator/)).toBeVisible();
    await page.keyboard.press("End");
    await expect(row(app, /^run_done/)).toBeFocused();
  });

  test("a regenerated answer has none of the first one's turns, which come back with it", async ({ app, product }) => {
    product.model.script("Anew");
    await app.button("Regenerate").click();
    await expect(row(app, /^Model Anew/)).toBeVisible();
    const first = row(app, /^go goes on in another branch/);
    await expect(first).not.toContainText("fault");
    await first.click();
    await expect(row(app, /^You/)).toBeVisible();
    await expect(row(app, /^Turn/)).toHaveCount(1);
    await app.node(/Done/).click();
    await expect(row(app, /^go 2 turns.* 1 fault/)).toBeVisible();
    await expect(row(app, /^Model Anew/)).toHaveCount(0);
  });

  test("after an edited result, its turn keeps only the calls on this branch", async ({ app, page, product }) => {
    product.model.script("Anew");
    await app.chat.getByRole("button", { name: /^2 steps/ }).click();
    await app.chat.getByRole("button", { name: /failed read_file/ }).click();
    await app.button("Edit result").click();
    await app.chat.getByRole("textbox", { name: "Edited text" }).fill("hello");
    await app.button("Save and run").click();
    await expect(row(app, /^run_done/)).toBeVisible();
    await expect(row(app, /^Model Anew/)).toBeVisible();
    await expect(findings(app)).toHaveCount(0);
    await page.reload();
    const first = row(app, /^go 1 turn · goes on in another branch/);
    await first.click();
    await expect(row(app, /^calculator/)).toBeVisible();
    await expect(row(app, /^(read_file|Model Done)/)).toHaveCount(0);
    await expect(first).not.toContainText("fault");
  });

  test("a node picked in the tree unfolds its run and is marked", async ({ app }) => {
    await app.ask("more");
    await app.node(/Done/).click();
    await expect(current(app)).toContainText("ModelDone");
  });
});
