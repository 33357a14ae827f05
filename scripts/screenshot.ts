// Makes the README's pictures from the built product and the demo model: npm run build && npx tsx scripts/screenshot.ts
import { join } from "node:path";
import { chromium, expect } from "@playwright/test";
import { launchOptions } from "../e2e/browser.ts";
import { Workbench } from "../e2e/workbench.ts";
import { Product, REPOSITORY } from "../packages/testing/src/index.ts";

const browser = await chromium.launch(launchOptions);
const product = await Product.start({ demo: true });
try {
  await product.client.call("prompt", { body: { text: "calculate 6*7", sessionId: "new" } });
  const page = await browser.newPage({
    viewport: { width: 1400, height: 920 },
    deviceScaleFactor: 1.5,
    colorScheme: "dark",
  });
  const app = new Workbench(page);
  const shoot = async (path: string): Promise<void> => {
    await expect(page.locator("body")).not.toContainText(product.scratch);
    await page.screenshot({ path: join(REPOSITORY, path) });
  };
  await app.open(`${product.url}/new`);
  await app.ask("calculate 19.99 * 3");
  await app.ask("list files");
  await app
    .node(/^Answer/)
    .first()
    .click();
  await expect(app.questions).toHaveCount(1);
  await app.ask("show me wrong arguments");
  await app.timeline.getByRole("list", { name: "Findings" }).getByRole("button").first().click();
  await expect(app.chat.getByRole("button", { name: /read_file/ })).toBeVisible();
  await app.message.click();
  await shoot("docs/screenshot.png");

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
  await page.setViewportSize({ width: 1400, height: 620 });
  await page.getByRole("heading", { name: "3 forks" }).click();
  await shoot("docs/forks.png");
} finally {
  await browser.close();
  await product.dispose();
}
