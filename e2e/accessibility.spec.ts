import { calling, failing, pausing } from "@coppice/testing";
import type { Page } from "@playwright/test";
import { audit } from "./audit.ts";
import { expect, test } from "./fixtures.ts";
import { KeyboardUser } from "./keyboard-user.ts";

const ANSWER = `## Found it

See [the docs](https://example.com) and \`total()\`.

\`\`\`ts
// Rounds once.
export const total = (cents: number) => Math.round(cents) / 100 + "";
\`\`\`

| before | after |
| ------ | ----- |
| 10.01  | 10.00 |

- [x] done`;

test.describe.configure({ timeout: 240_000 });
test.use({ productOptions: { files: { "cart.ts": "const total = 1;\n" } } });

test("axe finds nothing serious in the shell and its dialogs", async ({ app, page }) => {
  await app.chat.getByRole("button", { name: /^Settings/ }).click();
  await expect(app.chat.getByRole("textbox", { name: "Temperature" })).toBeVisible();
  await audit(page, "an empty session with its settings");
  await app.button("Main menu").click();
  await expect(page.getByRole("menu")).toBeVisible();
  await audit(page, "a menu");
  await page.getByRole("menuitem", { name: "Keyboard shortcuts" }).click();
  await expect(page.getByRole("dialog")).toBeVisible();
  await audit(page, "the shortcuts");
  await app.button("Close").click();
  await app.button("Command palette").click();
  await page.getByRole("combobox", { name: "Search commands and sessions" }).fill("new");
  await audit(page, "the palette");
  await page.getByRole("option", { name: "New session in a folder" }).click();
  await expect(page.getByRole("textbox", { name: "Folder" })).toBeVisible();
  await audit(page, "a form");
});

test("axe finds nothing serious in steps, findings and the inspector", async ({ app, page, product }) => {
  const edit = { name: "write_file", args: { path: "cart.ts", content: "const total = 2;\n" } };
  const read = (path: string) => ({ name: "read_file", args: { path } });
  product.model.script(calling(read("cart.ts"), edit, read("missing.ts"), read("../outside")), ANSWER);
  await app.ask("mend the cart");
  await audit(page, "an answer");
  await app.chat.getByRole("button", { name: /^4 steps/ }).click();
  await app.chat.getByRole("button", { name: /write_file cart.ts/ }).click();
  await app.timeline.getByRole("list", { name: "Findings" }).getByRole("button").first().click();
  await audit(page, "steps and a finding");

  await app.button("Open the inspector").click();
  for (const tab of await tabsOf(page)) {
    await tab.click();
    await audit(page, `the inspector's ${await tab.textContent()}`);
  }
});

async function tabsOf(page: Page) {
  const tabs = page.getByRole("dialog").getByRole("tab");
  await expect(tabs.first()).toBeVisible();
  return tabs.all();
}

test("axe finds nothing serious in branches, a live run and failures", async ({ app, page, product }) => {
  const pause = pausing("Let me");
  product.model.script("Cold.", "Warm.", failing(400, "No such model"), pause.step);
  await app.ask("weather?");
  await app.button("Regenerate").click();
  await expect(app.answers).toContainText(["Warm."]);
  await expect(app.status).toHaveText("Ready");
  await app.node("Cold.").press("Shift+F10");
  await page.getByRole("menuitem", { name: "Compare with current" }).click();
  await expect(page.getByRole("region", { name: "Branch B" })).toContainText(/Cold|Warm/);
  await audit(page, "a comparison");
  await page.keyboard.press("Escape");

  await app.send("and tomorrow?");
  await expect(app.chat).toContainText("No such model");
  await expect(app.status).toHaveText("Ready");
  await app.send("well?");
  await expect(app.chat).toContainText("Let me");
  await audit(page, "a failed run and a live one");

  await page.setViewportSize({ width: 390, height: 760 });
  await product.kill();
  await expect(app.status).toHaveText("Offline");
  await audit(page, "offline on a phone");
});

test.describe("with the demo model", () => {
  test.use({ productOptions: { demo: true } });

  test("axe finds nothing serious in the other dialogs", async ({ app, page }) => {
    await audit(page, "a new session");
    await app.ask("remember that we deploy to the cluster larkspur");
    const dialog = page.getByRole("dialog");
    async function visit(name: string, shown: string | RegExp): Promise<void> {
      await expect(dialog).toContainText(shown);
      await audit(page, name);
      await page.keyboard.press("Escape");
      await expect(dialog).toHaveCount(0);
    }
    const user = new KeyboardUser(page);
    for (const [command, shown] of Object.entries({
      "Connect a model": "Ollama",
      "Choose the model": "demo",
      "Change the permissions": "Allow all",
      Memory: "larkspur",
      "Import sessions": "Codex",
      "Export this session": "Bundle",
      "Share this session": "Anyone with the link",
      "Delete this session": "for good",
    })) {
      await user.command(command);
      await visit(command, shown);
    }
    await user.command("Machines");
    await app.button("Add a machine").click();
    await visit("adding a machine", "Host");
    await app.button("Add a tool").click();
    await visit("adding a tool", "A tool is one file");
    await app.tools.getByRole("button", { name: /calculator/ }).click();
    await app.button("Run calculator…").click();
    await visit("running a tool", "expression");
  });

  test("axe finds nothing serious in what the agent asks, delegates and makes", async ({ app, page }) => {
    await app.send("ask me a question");
    await expect(page.getByRole("region", { name: "Question" })).toBeVisible();
    await audit(page, "a question");
    await app.button("Stop").click();
    await expect(app.status).toHaveText("Ready");
    await app.ask("send three sub-agents");
    await app.chat.getByRole("button", { name: /^3 steps/ }).click();
    await audit(page, "sub-agents");
    await app.ask("keep a to-do list");
    await app.ask("make a chart");
    await audit(page, "to-dos and a report");
    await app.button("Data").click();
    await expect(page.getByRole("region", { name: "Data" })).toContainText(".csv");
    await audit(page, "the files");
  });
});

test.describe("with a token set", () => {
  test.use({ productOptions: { env: { COPPICE_TOKEN: "a-long-token-for-this-test" } } });

  test("axe finds nothing serious in signing in", async ({ page, product }) => {
    await page.goto(product.url);
    await expect(page.getByRole("heading", { name: "Sign in to Coppice" })).toBeVisible();
    await audit(page, "signing in");
  });
});
