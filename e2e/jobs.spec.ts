import { readFileSync } from "node:fs";
import { join } from "node:path";
import { REPOSITORY, requireSandbox } from "@coppice/testing";
import { audit } from "./audit.ts";
import { expect, test } from "./fixtures.ts";
import { KeyboardUser } from "./keyboard-user.ts";
import { Workbench } from "./workbench.ts";

// Each test follows the guide of its name in docs/guides, with no key and no mouse.
test.describe.configure({ timeout: 300_000 });
test.use({ productOptions: { demo: true }, viewport: { width: 1280, height: 800 }, actionTimeout: 20_000 });

async function send(user: KeyboardUser, app: Workbench, text: string): Promise<void> {
  await user.write(app.message, text);
  await expect(app.button("Send")).toBeEnabled();
  await user.press("Enter");
  await expect(app.questions.last()).toHaveText(text);
  await expect(app.status).toHaveText("Ready", { timeout: 60_000 });
  await app.waitUntilIdle();
}

test("debug your agent", async ({ page, product }) => {
  const [app, user, dialog] = [new Workbench(page), new KeyboardUser(page), page.getByRole("dialog")];
  const record = ["record", "--demo", "--", "node", join(REPOSITORY, "examples/refund-agent.mjs")];
  const first = await product.run(record);
  expect(first.stdout).toContain("No refund");
  await app.open(first.stderr.match(/http:\S+/)?.[0] ?? "");
  await expect(app.answers.last()).toContainText("No refund");
  await user.command("Inspect the request");
  await expect(dialog).toContainText("You handle refunds");
  await app.closeDialog();

  await user.choose(app.chat.getByRole("button", { name: /^2 steps/ }));
  await user.choose(app.chat.getByRole("button", { name: /look_up_order/ }));
  await user.choose(app.button("Edit result"));
  const text = app.chat.getByRole("textbox", { name: "Edited text" });
  await user.write(text, (await text.inputValue()).replace("45", "12"));
  await audit(page, "an edit in a recording");
  await user.choose(app.button("Save and rerun…"));
  await user.choose(app.button("Copy the command"));
  await audit(page, "the command to rerun");
  const line = await dialog.locator("pre").innerText();
  await app.closeDialog();
  expect((await product.run(line.trim().split(" ").slice(1))).stdout).toContain("Refunded order 1042");
  await expect(app.answers.last()).toContainText("Refunded order 1042");

  await user.choose(app.button("Compare"));
  await expect(page.getByRole("region", { name: "Comparison" })).toContainText(/No refund.*Refunded order 1042/s);
  await user.press("Escape");

  await user.command("Go to the tool list");
  const breakpoint = app.button("Hold replies that call read_policy");
  await user.choose(breakpoint);
  await expect(breakpoint).toHaveAttribute("aria-pressed", "true");
  const held = product.run(record);
  await expect(page.getByRole("region", { name: "Held reply" })).toContainText("read_policy");
  await audit(page, "a held reply");
  await user.command("Go to the reply that is held");
  await user.choose(app.button("Let go"));
  expect((await held).stdout).toContain("No refund");
  await user.tabTo(app.message);
});

test("work with the agent", async ({ app, page, product }) => {
  requireSandbox(test.info());
  const user = new KeyboardUser(page);
  async function isFixed(): Promise<boolean> {
    const { folder = "" } = await product.client.call("sessionOverview", { id: page.url().split(/[/?]/)[4] ?? "" });
    return readFileSync(join(folder, "src/cart.js"), "utf8").includes("sum += price * (1 - discount)");
  }
  await send(user, app, "fix the tests");
  await expect(app.answers.last()).toContainText("tests pass.");
  await user.choose(app.chat.getByRole("button", { name: /^\d steps/ }));
  await user.choose(app.chat.getByRole("button", { name: /failed bash node --test . fail 1 exit 1/ }));
  await expect(app.chat).toContainText("takes a discount off the whole cart");
  await user.choose(app.button("Changes"));
  await expect(page.getByRole("region", { name: "Changes" })).toContainText("sum += price * (1 - discount)");
  await audit(page, "the changes");
  await user.choose(app.button("Chat"));

  await user.choose(app.button("Message actions"));
  await user.pick("Restore files to here…");
  await user.tabTo(app.button("Restore 1 file"));
  await audit(page, "a restore");
  await user.press("Enter");
  await expect.poll(isFixed).toBe(false);
  await expect(app.button("Jump to latest")).toBeHidden();
  await user.choose(app.button("Undo…"));
  await user.choose(app.button("Restore 1 file"));
  await expect.poll(isFixed).toBe(true);
  await user.choose(app.button("Back to where I was"));
  await expect(app.answers.last()).toContainText("tests pass.");

  await user.command("Go to the session tree");
  await user.press("Home", "Enter");
  await expect(app.answers).toHaveCount(0);
  await user.command("Go to the chat");
  await send(user, app, "calculate 6*7");
  await user.choose(app.button("Regenerate"));
  await expect(app.chat).toContainText("2 of 2");
  await expect(app.status).toHaveText("Ready");

  await user.command("New session");
  await user.choose(app.button("Try several"));
  await user.choose(app.button("Fill in the example"));
  await audit(page, "the form for forks");
  await user.choose(app.button("Run 3 forks"));
  for (const [index, result] of ["Check failed", "Check failed", "Check passed"].entries())
    await expect(page.getByRole("region", { name: `Fork ${index + 1}` })).toContainText(result, { timeout: 60_000 });
  await audit(page, "forks");
  await user.command("Pick fork 3");
  await expect(app.answers.last()).toContainText("rounds once");
  await expect.poll(isFixed).toBe(true);
  await expect(app.message).toBeFocused();
});

test("test a change", async ({ app, page }) => {
  const [user, dialog] = [new KeyboardUser(page), page.getByRole("dialog")];
  const verdict = page.getByRole("region", { name: "Verdict" });
  await send(user, app, "multiply 37 by 43");
  await user.choose(app.button("Message actions"));
  await user.pick("Keep as a test case…");
  await user.tabTo(app.button("Keep"));
  await audit(page, "keeping a case");
  await user.press("Enter");
  await user.choose(app.button("Close"));
  await user.choose(app.button("Experiments"));
  await user.tabTo(app.button("New experiment"));
  await audit(page, "no experiments");
  await user.press("Enter");
  await user.choose(dialog.getByRole("checkbox", { name: /multiply 37/ }), "Space");
  await user.write(dialog.getByLabel("System prompt of variant 2", { exact: true }), "Always use the calculator.");
  await user.choose(app.button("Add a grader"));
  await user.write(dialog.getByLabel("Value of grader 1"), "1591");
  await audit(page, "a new experiment");
  await user.choose(dialog.getByRole("button", { name: /^Run \d/ }));
  await expect(page.getByText(/^Finished/)).toBeVisible({ timeout: 60_000 });
  await user.choose(page.getByRole("table", { name: "Cases" }).locator("tbody").getByRole("button"), "ArrowRight");
  await user.press("Enter");
  await user.tabTo(page.getByRole("link", { name: "Back to the experiment" }));
  await audit(page, "a trial");
  await user.press("Enter");
  await user.choose(app.button("All experiments"));
  await user.choose(app.button("Run the example"));
  await expect(verdict).toHaveText(/^“with the hint” is better than “plain”/, { timeout: 120_000 });
  await audit(page, "an experiment");

  await user.command("New session");
  await send(user, app, "price the order");
  await user.choose(app.button("Answer actions"));
  await user.pick("Bisect this run…");
  await expect(dialog).toContainText("5 steps, so about 13 trials");
  await user.choose(app.button("Fill in the example"));
  await audit(page, "the form for a bisect");
  await user.choose(app.button("Find the step"));
  await expect(verdict).toContainText("Step 3 spoiled the run", { timeout: 60_000 });
  await expect(page.getByRole("listitem").filter({ hasText: "the cause" })).toContainText("0 of 3 pass");
  await audit(page, "a bisect");
  await user.choose(page.getByRole("link", { name: "Go to step 3" }));
  await expect(app.chat.locator("[data-selected=true]").first()).toContainText("* 0.1");
});
