import { rmSync } from "node:fs";
import { join } from "node:path";
import { calling, writeFiles } from "@coppice/testing";
import { expect, test } from "./fixtures.ts";
import type { Workbench } from "./workbench.ts";

const toggleOf = (app: Workbench) => app.chat.getByRole("button", { name: /^Settings/ });
const field = (app: Workbench, name: string) => app.chat.getByRole("textbox", { name, exact: true });

test.use({ productOptions: { files: { "AGENTS.md": "Mind the house rules." } } });

test("a prompt is tuned: edit, regenerate, compare, reset", async ({ app, page, product }) => {
  product.model.script("Plain.", "Arr.", "Plain again.");
  await app.ask("hello");
  const [original] = product.model.requests;
  await toggleOf(app).click();
  await expect(app.chat).toContainText("AGENTS.md or CLAUDE.md is added after it");
  await expect(field(app, "System prompt")).not.toHaveValue("");
  await field(app, "System prompt").fill("Talk like a pirate.");
  await field(app, "Model").fill("other");
  await field(app, "Temperature").pressSequentially("0.5");
  await field(app, "Output limit").fill("２００");
  await field(app, "Turn limit").fill("3");
  await app.chat.getByRole("switch", { name: "write_file" }).click();
  await app.chat.getByRole("button", { name: /^read_file/, expanded: false }).click();
  await field(app, "Description of read_file").fill("Reads a scroll.");
  await expect(app.answers).toBeInViewport();

  await page.reload();
  await expect(toggleOf(app)).toContainText("7 changed");
  await expect(app.tools.getByRole("button", { name: /write_file off/ })).toBeVisible();
  await toggleOf(app).click();
  await app.button("Regenerate with these").click();
  await expect(app.answers).toContainText(["Arr."]);
  await app.waitUntilIdle();
  const tuned = product.model.lastRequest;
  expect(tuned).toMatchObject({ model: "other", temperature: 0.5 });
  expect(tuned?.max_tokens ?? tuned?.max_completion_tokens).toBe(200);
  expect(tuned?.messages[0]?.content).toMatch(/^Talk like a pirate.*house rules/s);
  expect(JSON.stringify(tuned?.tools)).toContain("Reads a scroll.");
  expect(tuned?.tools?.map((tool) => tool.function.name)).not.toContain("write_file");
  await expect(app.chat).toContainText("Settings of this branch");

  await app.node(/Plain\./).click();
  await expect(field(app, "Temperature")).toHaveValue("");
  await app.node(/Arr\./).click();
  await expect(field(app, "Temperature")).toHaveValue("0.5");

  for (let left = 7; left > 0; left--)
    await app.chat
      .getByRole("button", { name: /^Reset / })
      .first()
      .click();
  await expect(toggleOf(app)).toHaveText("Settings");
  await app.button("Regenerate with these").click();
  await expect(app.answers).toContainText(["Plain again."]);
  expect(product.model.lastRequest).toEqual(original);
});

test("with one tool switched off, a tool that is added later is on, and one that is deleted does no harm", async ({
  app,
  product,
}) => {
  const offered = () => product.model.lastRequest?.tools?.map((tool) => tool.function.name);
  await toggleOf(app).click();
  await app.chat.getByRole("switch", { name: "write_file" }).click();
  await app.ask("hello");
  const greet = `export default { name: "greet", description: "Greets.", schema: { type: "object" }, execute: () => "" };`;
  writeFiles(product.home, { "tools/greet.ts": greet });
  await expect(app.tools.getByRole("button", { name: /greet Greets/ })).toBeVisible({ timeout: 20_000 });
  await app.ask("again");
  expect(offered()).toContain("greet");
  expect(offered()).not.toContain("write_file");

  await app.chat.getByRole("switch", { name: "greet" }).click();
  rmSync(join(product.home, "tools/greet.ts"));
  await expect(app.tools).not.toContainText("Greets.", { timeout: 20_000 });
  await app.ask("once more");
  expect(offered()).not.toContain("write_file");
});

test("on a path that was given its only tools, a switch adds or takes just that one", async ({ app, product }) => {
  const { sessionId } = await product.client.call("prompt", { body: { text: "hi", tools: ["calculator", "bash"] } });
  await app.open(`${product.url}/s/${sessionId}`);
  await toggleOf(app).click();
  await expect(app.chat).toContainText("Tools · 2 of");
  for (const name of ["bash", "read_file"]) await app.chat.getByRole("switch", { name }).click();
  await app.ask("again");
  expect(product.model.lastRequest?.tools?.map((tool) => tool.function.name)).toEqual(["read_file", "calculator"]);
});

test("the settings say that Anthropic is sent no temperature", async ({ app, page, product }) => {
  const body = { baseUrl: product.model.url, protocol: "anthropic" as const };
  await product.client.call("connectProvider", { name: "lab", body });
  await page.reload();
  await toggleOf(app).click();
  await field(app, "Model").fill("lab:claude");
  await expect(field(app, "Temperature")).toHaveAccessibleDescription(/Not sent/);
  await field(app, "Model").fill("openai:gpt");
  await expect(field(app, "Temperature")).toHaveAccessibleDescription("");
});

test("asking something else in a message's place keeps the settings on screen", async ({ app, product }) => {
  await toggleOf(app).click();
  await field(app, "Temperature").fill("1.5");
  await app.ask("hello");
  await expect(app.chat).toContainText("Settings of this branch");
  await app.node(/You hello/).click();
  await app.button("Ask something else").click();
  await expect(app.message).toHaveValue("hello");
  await expect(app.message).toBeFocused();
  await app.ask("goodbye");
  expect(product.model.requests.map(({ temperature }) => temperature)).toEqual([1.5, 1.5]);
});

test("a bad value is named and sends nothing; mended, it goes with a new session", async ({ app, page, product }) => {
  await toggleOf(app).click();
  await field(app, "Temperature").fill("warm");
  await expect(field(app, "Temperature")).toHaveAccessibleDescription("Temperature must be a number from 0 to 2.");
  await app.message.fill("hello");
  await app.message.press("Enter");
  await expect(app.chat).toContainText("Not sent. Temperature must be");
  await expect(app.message).toHaveValue("hello");

  await field(app, "Temperature").fill("0");
  await page.keyboard.press("Escape");
  await expect(app.message).toBeFocused();
  await app.ask("hello");
  await app.ask("again");
  expect(product.model.requests.map(({ temperature }) => temperature)).toEqual([0, 0]);
});

test("the tool list explains each tool and leads to its failures on this path", async ({ app, product }) => {
  const read = (path: string, id: string) => ({ name: "read_file", args: { path }, id });
  product.model.script(
    calling(read("AGENTS.md", "a"), read("missing.txt", "b"), { name: "teleport", args: {}, id: "c" }),
    "Done.",
  );
  await app.ask("read them");
  await expect(app.tools.getByRole("button", { name: /teleport There is no such tool 1 call 1 failed/ })).toBeVisible();
  await app.tools.getByRole("button", { name: /Only reads read_file.*2 calls 1 failed/ }).click();
  await expect(app.tools.getByRole("term").first()).toHaveText("path string · required");
  await app.tools.getByRole("button", { name: /missing.txt/ }).click();
  await expect(app.chat.locator('[data-selected="true"]').last()).toContainText("missing.txt");

  await app.node(/You read them/).click();
  await expect(app.tools).not.toContainText("1 failed");
});
