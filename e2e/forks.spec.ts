import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { calling, type Product, pausing, requireSandbox, type SentBody, writeFiles } from "@coppice/testing";
import type { Page } from "@playwright/test";
import { expect, test } from "./fixtures.ts";
import { Workbench } from "./workbench.ts";

test.use({ productOptions: { files: { "value.txt": "0\n" } } });

const fork = (page: Page, number: number) => page.getByRole("region", { name: `Fork ${number}` });
const onDisk = (product: Product, path: string) => readFileSync(join(product.folder, path), "utf8");
const promptOf = ({ messages }: SentBody) => String(messages.findLast(({ role }) => role === "user")?.content);

/** "set 2" writes 2 into value.txt. */
function setsValues({ model }: Product) {
  model.answer = (body) => {
    const value = promptOf(body).match(/set (\d)/)?.[1];
    if (!value) return undefined;
    if (body.messages.at(-1)?.role === "tool") return `It is ${value} now.`;
    return calling({ name: "write_file", args: { path: "value.txt", content: `${value}\n` } });
  };
}

async function runForks(app: Workbench, prompts: string[], check = "") {
  await app.button("Try several").click();
  for (const [index, prompt] of prompts.entries()) {
    if (index > 1) await app.button("Add a fork").click();
    await app.page.getByLabel(`Prompt of fork ${index + 1}`).fill(prompt);
  }
  await app.page.getByRole("textbox", { name: "Check" }).fill(check);
  await app.button(`Run ${prompts.length} forks`).click();
}

test("three forks are compared, and the one that passes its check is picked", async ({ app, page, product }) => {
  requireSandbox(test.info());
  setsValues(product);
  await app.ask("hello");
  await runForks(app, ["set 1", "set 2", "set 3"], "echo found $(cat value.txt); grep -q 2 value.txt");
  await expect(fork(page, 1)).toContainText("Check failed");
  await expect(fork(page, 2)).toContainText("Check passed");
  await expect(fork(page, 3)).toContainText("It is 3 now.");
  await page.reload();
  await fork(page, 3).getByRole("button", { name: "failed, exit 1" }).click();
  await expect(page.getByRole("dialog")).toContainText("found 3");
  await page.keyboard.press("Escape");
  await fork(page, 2)
    .getByRole("button", { name: /^1 file \+/ })
    .click();
  await expect(page.getByRole("dialog")).toContainText("value.txt");
  await page.keyboard.press("Escape");
  expect(onDisk(product, "value.txt")).toBe("0\n");

  await app.button("Pick fork 2").click();
  await expect(app.questions).toHaveText(["hello", "set 2"]);
  await expect.poll(() => onDisk(product, "value.txt")).toBe("2\n");
  await expect(app.node(/It is 2 now.*check passed/)).toHaveAttribute("aria-current", "true");

  await app.node(/It is 1 now.*check failed/).click({ button: "right" });
  await page.getByRole("menuitem", { name: "Compare with current" }).click();
  await page.getByRole("tab", { name: /^Files/ }).click();
  await expect(page.getByRole("list", { name: "Changed files" })).toContainText("value.txt");

  // A pick that would replace the user's own edit asks first.
  writeFiles(product.folder, { "value.txt": "mine\n" });
  await app.node(/set 1 fork 1/).click({ button: "right" });
  await page.getByRole("menuitem", { name: "Compare the forks" }).click();
  await app.button("Pick fork 3").click();
  await expect(app.button("Pick and change 1 file")).toBeEnabled();
  expect(onDisk(product, "value.txt")).toBe("mine\n");
  await app.button("Pick and change 1 file").click();
  await expect.poll(() => onDisk(product, "value.txt")).toBe("3\n");
  await expect(app.questions).toHaveText(["hello", "set 3"]);

  await app.chooseOn("Message", "Try several");
  await expect(page.getByLabel("Prompt of fork 2")).toHaveValue("set 3");
  await expect(page.getByRole("textbox", { name: "Check" })).toHaveValue(/grep -q 2/);
});

test("forks differ in their system prompts, and each column says how", async ({ app, page, product }) => {
  product.model.answer = ({ messages }) => (String(messages[0]?.content).includes("pirate") ? "Arr." : "Hello.");
  await app.message.fill("greet me");
  await app.button("Try several").click();
  await app.button("Vary the system prompt").click();
  const prompt = page.getByLabel("System prompt of fork 2");
  await prompt.fill(`${await prompt.inputValue()} Talk like a pirate.`);
  await app.button("Run 2 forks").click();
  await expect(fork(page, 1)).toContainText("Hello.");
  await expect(fork(page, 2)).toContainText(/System prompt.*Talk like a pirate\..*Arr\./);
});

test("Stop and an approval reach one column only", async ({ app, page, product }) => {
  product.model.answer = (body) => {
    if (body.messages.at(-1)?.role === "tool") return "Written.";
    if (promptOf(body).includes("write"))
      return calling({ name: "write_file", args: { path: "new.txt", content: "x" } });
    return pausing(`About ${promptOf(body)}`).step;
  };
  await app.chooseMode("Ask");
  await runForks(app, ["cats", "write", "dogs"]);
  await expect(fork(page, 1)).toContainText("About cats");
  await expect(app.status).toHaveText("Waiting for you");
  await expect(page.getByRole("region", { name: "Approval" })).toHaveCount(1);

  await fork(page, 1).getByRole("button", { name: "Stop" }).click();
  await expect(fork(page, 1)).toContainText("Stopped");
  await fork(page, 2).getByRole("button", { name: "Allow once" }).click();
  await expect(fork(page, 2)).toContainText("Written.");
  await expect(app.status).toHaveText("1 fork running");
  await expect(app.button("Pick fork 2")).toBeDisabled();
  expect(existsSync(join(product.folder, "new.txt"))).toBe(false);

  await app.button("Tree and timeline").click();
  await fork(page, 2).getByRole("heading").click();
  await expect(app.timeline).toContainText("new.txt");

  await page.setViewportSize({ width: 390, height: 800 });
  await expect(fork(page, 3)).toBeHidden();
  await app.button("3 Running").click();
  await expect(fork(page, 3)).toContainText("About dogs");
});

test("eight forks started from outside leave three tabs answering, and the leaf in place", async ({
  app,
  context,
  page,
  product,
}) => {
  await app.ask("hello");
  const pauses = Array.from({ length: 8 }, (_, index) => pausing(`Begun ${index + 1}`, ", and ended."));
  product.model.answer = (body) => pauses[Number(promptOf(body).match(/way (\d)/)?.[1])]?.step;
  const sessionId = new URL(page.url()).pathname.split("/").at(-1);
  await product.client.call("startForks", {
    body: { sessionId, variants: pauses.map((_, index) => ({ text: `way ${index}` })) },
  });
  await expect(app.status).toHaveText("8 forks running");
  await app.message.fill("next");
  await expect(app.button("Send")).toBeDisabled();

  const others = [new Workbench(await context.newPage()), new Workbench(await context.newPage())];
  for (const other of others) {
    await other.open(page.url());
    await other.button("Show the forks").click();
    await expect(fork(other.page, 8)).toContainText("Begun 8");
  }
  await fork(others[1]?.page ?? page, 8)
    .getByRole("button", { name: "Stop" })
    .click();
  await expect(app.status).toHaveText("7 forks running");
  for (const pause of pauses.slice(0, 7)) pause.resume();
  for (const other of others) await expect(fork(other.page, 7)).toContainText("Begun 7, and ended.");
  await expect(app.button("Send")).toBeEnabled();
  await expect(app.questions).toHaveText(["hello"]);
  await app.button("Compare the forks").click();
  await expect(app.button("Pick fork 1")).toBeEnabled();
});

test("a summary of the branch being left comes along", async ({ app, page, product }) => {
  product.model.script("First.", "The cache was not at fault.", "**Not** the cache.", "Noted.");
  await app.ask("hello");
  await app.ask("blame the cache");
  await app.node(/First/).click();
  await app.button("Bring a summary").click();
  await expect(page.getByRole("region", { name: "Branch summary" })).toContainText("Not the cache.");
  expect(JSON.stringify(product.model.lastRequest)).toContain("The cache was not at fault.");
  await expect(app.node(/^Summary/)).toHaveAttribute("aria-current", "true");
  await expect(app.questions).toHaveText(["hello"]);
  await app.ask("what else?");
  expect(JSON.stringify(product.model.lastRequest)).toContain("**Not** the cache.");
});
