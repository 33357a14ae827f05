import AxeBuilder from "@axe-core/playwright";
import { calling, failing, pausing } from "@coppice/testing";
import type { Page } from "@playwright/test";
import { expect, test } from "./fixtures.ts";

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

/** Checks the page as it stands, in both themes. */
async function audit(page: Page, state: string): Promise<void> {
  for (const colorScheme of ["light", "dark"] as const) {
    await page.emulateMedia({ colorScheme });
    const { violations } = await new AxeBuilder({ page })
      .setLegacyMode()
      .options({ resultTypes: ["violations"] })
      .analyze();
    const serious = violations
      .filter(({ impact }) => impact === "serious" || impact === "critical")
      .flatMap(({ id, nodes }) => nodes.map((node) => `${id}: ${node.html.slice(0, 160)} ${node.failureSummary}`));
    expect.soft(serious, `${state}, ${colorScheme}`).toEqual([]);
  }
}

test.describe.configure({ timeout: 240_000 });
test.use({ productOptions: { files: { "cart.ts": "const total = 1;\n" } } });

test("axe finds nothing serious in the shell and its dialogs", async ({ app, page }) => {
  await app.chat.getByRole("button", { name: /^Settings/ }).click();
  await expect(app.chat.getByRole("textbox", { name: "Temperature" })).toBeVisible();
  await audit(page, "an empty session with its settings");
  await app.button("Main menu").click();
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

test.describe("with a token set", () => {
  test.use({ productOptions: { env: { COPPICE_TOKEN: "a-long-token-for-this-test" } } });

  test("axe finds nothing serious in signing in", async ({ page, product }) => {
    await page.goto(product.url);
    await expect(page.getByRole("heading", { name: "Sign in to Coppice" })).toBeVisible();
    await audit(page, "signing in");
  });
});
