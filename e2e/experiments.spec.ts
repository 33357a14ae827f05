import { readFileSync } from "node:fs";
import { calling, failing, pausing, type SentBody } from "@coppice/testing";
import type { Page } from "@playwright/test";
import { audit } from "./audit.ts";
import { expect, test } from "./fixtures.ts";

const verdict = (page: Page) => page.getByRole("region", { name: "Verdict" });
const rows = (page: Page) => page.getByRole("table", { name: "Cases" }).locator("tbody tr");
const promptOf = ({ messages }: SentBody) => String(messages.findLast(({ role }) => role === "user")?.content);
const systemOf = ({ messages }: SentBody) => String(messages[0]?.content);

test("typed cases are run, filtered, opened, graded again, saved and deleted", async ({ app, page, product }) => {
  product.model.answer = (body) => {
    const [prompt, isChanged] = [promptOf(body), systemOf(body).includes("Be exact.")];
    if (prompt === "task 3") return failing(400, "Refused.");
    return (prompt === "task 2") === isChanged ? "<b>wrong</b>" : "right";
  };
  await page.getByRole("button", { name: "Experiments" }).click();
  await app.button("New experiment").click();
  const dialog = page.getByRole("dialog");
  const cases = dialog.getByLabel("Cases, one a line");
  await app.button("Run").click();
  await expect(dialog.getByRole("alert")).toHaveText("Type a case, or choose a kept one.");
  await expect(cases).toBeFocused();

  const lines = Array.from({ length: 22 }, (_, index) => `task ${index + 1} ==> right`).join("\n");
  await cases.fill(lines.replace(" ==> ", "\t"));
  await dialog.getByLabel("System prompt of variant 2", { exact: true }).fill("Be exact.");
  await dialog.getByLabel("Repeats").fill("1");
  await page.keyboard.press("Escape");
  await app.button("New experiment").click();
  await app.button("Add a grader").click();
  await dialog.getByLabel("Kind of grader 1").selectOption("Tool was not called");
  await dialog.getByLabel("Value of grader 1").fill("nothing");
  await dialog.getByLabel("At once").fill("2.5");
  await app.button("Run 44 trials").click();
  await expect(dialog.getByLabel("At once")).toHaveAccessibleErrorMessage("This must be a whole number.");
  await dialog.getByLabel("At once").fill("");
  await app.button("Run 44 trials").click();
  await expect(dialog.getByLabel("Value of grader 1")).toHaveAccessibleErrorMessage(/There is no tool "nothing"/);
  await audit(page, "a form with a fault");
  await app.button("Remove grader 1").click();
  await app.button("Run 44 trials").click();

  await expect(verdict(page)).toHaveText(/^“changed” is better than “original”.*2 trials could not be graded/s, {
    timeout: 60_000,
  });
  await audit(page, "a grid with errors");
  expect(await rows(page).count()).toBeLessThan(20);
  await rows(page).first().hover();
  await page.mouse.wheel(0, 5000);
  await expect(rows(page).last()).toContainText("task 22");
  await app.button("1 worse").click();
  await expect(rows(page)).toHaveText([/task 2.*1\/1.*0\/1.*worse.*does not contain “right”/]);
  await rows(page).getByRole("button").focus();
  for (const key of ["ArrowRight", "ArrowRight", "Enter"]) await page.keyboard.press(key);
  await expect(app.answers).toContainText("<b>wrong</b>");
  await expect(page.getByRole("region", { name: "Trial" })).toContainText(/It failed.*contains right/);
  await page.getByRole("link", { name: "Back to the experiment" }).click();
  await page.reload();
  await expect(rows(page)).toHaveCount(1);

  const requests = product.model.requests.length;
  await app.button("Change graders").click();
  await dialog.getByText("Graders of single cases").click();
  await dialog.getByRole("group", { name: "Case 2: task 2" }).getByLabel("Value of grader 1").fill("wrong");
  await app.button("Grade again").click();
  await expect(app.button("21 better")).toBeVisible({ timeout: 60_000 });
  expect(product.model.requests).toHaveLength(requests);

  await app.button("Run again").click();
  await expect(cases).toHaveValue(lines.replace("task 2 ==> right", "task 2 ==> wrong"));
  await app.button("Cancel").click();
  const [download] = await Promise.all([page.waitForEvent("download"), page.getByText("Save as a file").click()]);
  expect(readFileSync(await download.path(), "utf8")).toContain("Be exact.");
  await app.button("Delete experiment").click();
  await app.button("Delete").click();
  await expect(app.button("Run the example")).toBeVisible({ timeout: 30_000 });
});

test("a message is kept with its run's settings, and tried until it is stopped", async ({ app, page, product }) => {
  product.model.script("Perhaps.");
  const body = { text: "Is it late?", systemPrompt: "Be vague." };
  await product.client.call("prompt", { body });
  await app.chooseOn("Message", "Keep as a test case");
  await page.getByLabel("Value of grader 1").fill("Yes");
  await app.button("Keep").click();
  await expect(app.button("Try it against a changed prompt")).toBeFocused();
  await page.keyboard.press("Enter");
  await expect(page.getByRole("checkbox", { name: /Is it late/ })).toBeChecked();
  await page.getByLabel("System prompt of variant 2", { exact: true }).fill("Be plain.");
  await page.getByLabel("Repeats").fill("12");

  let plain = 0;
  product.model.answer = (sent) => {
    if (systemOf(sent).includes("Be vague.")) return "Perhaps.";
    return ++plain < 12 ? "Yes." : pausing("Ye", "s.").step;
  };
  await app.button("Run 24 trials").click();
  await expect(rows(page)).toHaveText([/0\/12.*11\/11/], { timeout: 60_000 });
  await expect(page.getByRole("link", { name: /Running/ })).toHaveCount(1);
  await app.button("Stop").click();
  await expect(page.getByText("Stopped after 23 of 24 trials")).toBeVisible();
  await rows(page).getByRole("button").click();
  await expect(page.getByRole("region", { name: "original" }).getByRole("link")).toHaveCount(12);
  await page.keyboard.press("Escape");
  await page.goBack();
  await expect(app.answers).toHaveText("Perhaps.");
});

test.describe("with a priced model", () => {
  const providers = { openai: { models: { scripted: { price: { input: 10_000, output: 0 } } } } };
  test.use({ productOptions: { home: { "coppice.json": JSON.stringify({ providers }) } } });

  test("a guess is tested by a rubric, until the money is spent", async ({ app, page, product }) => {
    const guess = { step: 3, quotation: "42", why: "It was the wrong sum." };
    product.model.script(
      calling({ name: "calculator", args: { expression: "6 * 7" } }),
      "It is 42.",
      calling({ name: "submit_explanation", args: guess }),
    );
    await app.ask("add 6 and 7");
    await app.chooseOn("Answer", "Explain this run");
    await page.getByLabel("What went wrong?").press("Enter");
    await app.button("Test this").click();
    await page.getByRole("menuitem", { name: "Experiment from before this step" }).click();
    await page.getByLabel("System prompt of variant 2", { exact: true }).fill("Be exact.");
    await app.button("Add a grader").click();
    await page.getByLabel("Kind of grader 1").selectOption("A model finds");
    await page.getByLabel("Value of grader 1").fill("It adds.");
    await page.getByLabel("At once").fill("1");
    await page.getByLabel("Stop at US$").fill("7.5");
    product.model.answer = (body) => {
      if (!JSON.stringify(body.tools).includes("submit_verdict"))
        return systemOf(body) === "Be exact." ? "Thirteen." : "42.";
      const passed = promptOf(body).includes("Thirteen.");
      return calling({ name: "submit_verdict", args: { passed, missing: passed ? "" : "It <i>multiplied</i>." } });
    };
    await app.button("Run 20 trials").click();
    await expect(page.getByText("It has reached its cost limit of $7.50.")).toBeVisible({ timeout: 60_000 });
    await expect(page.getByText("Stopped after 4 of 20 trials · $8.00")).toBeVisible();
    await expect(rows(page)).toHaveText([/0\/2.*It <i>multiplied<\/i>.*2\/2/]);
    await rows(page).getByRole("link").first().click();
    await expect(page.getByRole("region", { name: "Trial" })).toContainText(/It failed.*It adds.*multiplied/);
  });
});
