// Makes the manual's pictures from the built product and the demo model. It needs ImageMagick.
// npm run build && npx tsx scripts/screenshot.ts
import { execFileSync } from "node:child_process";
import { cpSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { chromium, expect } from "@playwright/test";
import { launchOptions } from "../e2e/browser.ts";
import { Workbench } from "../e2e/workbench.ts";
import { Product, REPOSITORY } from "../packages/testing/src/index.ts";

const SETTLE_MS = 500;
const CAPTION_STYLE =
  "position:fixed;inset:auto 0 0;z-index:9999;font:600 18px/28px sans-serif;text-align:center;background:#e8eaed;color:#15171a";

const browser = await chromium.launch(launchOptions);
const product = await Product.start({ demo: true });
const page = await browser.newPage({ viewport: { width: 1280, height: 760 }, colorScheme: "dark" });
const app = new Workbench(page);
const frames: string[] = [];

/** Adds what the page shows to the recording, under a caption. */
async function frame(caption: string, seconds = 2.5): Promise<void> {
  // The scratch folder's path would only distract.
  await page.getByText(product.scratch).evaluateAll((all) => {
    for (const element of all) element.style.visibility = "hidden";
  });
  const banner = await page.evaluateHandle(
    ([text, style]) => {
      const element = Object.assign(document.createElement("div"), { textContent: text });
      element.style.cssText = style;
      return document.body.appendChild(element);
    },
    [caption, CAPTION_STYLE] as const,
  );
  await page.waitForTimeout(SETTLE_MS);
  const path = join(product.scratch, `${frames.length}.png`);
  await page.screenshot({ path, animations: "disabled" });
  await banner.evaluate((element) => element.remove());
  frames.push("-delay", String(seconds * 100), path);
}

async function debugAnAgent(): Promise<void> {
  cpSync(join(REPOSITORY, "examples"), join(product.folder, "examples"), { recursive: true });
  symlinkSync(join(REPOSITORY, "node_modules"), join(product.folder, "node_modules"));
  const command = "record --demo -- node examples/refund-agent.mjs";
  await app.open((await product.run(command.split(" "))).stderr.match(/http:\S+/)?.[0] ?? "");
  await expect(app.answers.last()).toContainText("No refund");
  await frame(`coppice ${command}`, 3);
  await app.chat.getByRole("button", { name: /^2 steps/ }).click();
  await app.chat.getByRole("button", { name: /look_up_order/ }).click();
  await expect(app.button("Edit result")).toBeVisible();
  await frame("See every step of your own agent");
  await app.button("Edit result").click();
  const text = app.chat.getByRole("textbox", { name: "Edited text" });
  await text.fill((await text.inputValue()).replace("45", "12"));
  await frame("Edit one: the order is 12 days old, not 45");
  await app.button("Save and rerun…").click();
  const rerun = await page.getByRole("dialog").locator("pre").innerText();
  await page.keyboard.press("Escape");
  await product.run(rerun.trim().split(" ").slice(1));
  await expect(app.answers.last()).toContainText("Refunded order 1042");
  await frame("Run it again. Earlier replies come from the record, and the tree keeps both");
  await app.button("Compare").click();
  await expect(page.getByRole("region", { name: "Comparison" })).toContainText("Refunded order 1042");
  await frame("Compare the two");
}

async function workAndTrySeveral(): Promise<void> {
  await app.open(`${product.url}/new`);
  await app.send("fix the tests");
  await expect(app.answers.last()).toContainText("tests pass.", { timeout: 30_000 });
  await expect(app.status).toHaveText("Ready");
  await app.chat.getByRole("button", { name: /^\d steps/ }).click();
  await frame("Or let Coppice's agent work, in a sandbox", 3);

  await app.open(`${product.url}/new`);
  await app.button("Try several").click();
  await app.button("Fill in the example").click();
  await app.button("Run 3 forks").click();
  await expect(app.button("Pick fork 3")).toBeEnabled({ timeout: 30_000 });
  await expect(page.getByRole("button", { name: /^1 file \+/ })).toHaveCount(3);
  for (const number of [1, 2, 3])
    await page
      .getByRole("region", { name: `Fork ${number}` })
      .getByRole("button", { name: /steps/ })
      .click();
  await page.getByRole("heading", { name: "3 forks" }).click();
  await frame("Try several ways at once, and pick the one that passes", 3);
  await page.screenshot({ path: join(REPOSITORY, "docs/forks.png") });
}

async function testAChange(): Promise<void> {
  await app.open(`${product.url}/new`);
  await app.button("Experiments").click();
  await app.button("Run the example").click();
  await expect(page.getByText(/^Finished/)).toBeVisible({ timeout: 120_000 });
  await frame("Find out whether a change helped", 4);
}

try {
  await debugAnAgent();
  await workAndTrySeveral();
  await testAChange();
  const small = ["+dither", "-colors", "128", "-layers", "optimize", "-loop", "0"];
  execFileSync("convert", [...frames, ...small, join(REPOSITORY, "docs/tour.gif")]);
} finally {
  await browser.close();
  await product.dispose();
}
