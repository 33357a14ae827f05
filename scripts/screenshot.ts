// Makes the README's picture from the built product and the demo model: npm run build && npx tsx scripts/screenshot.ts
import { join } from "node:path";
import { chromium, expect } from "@playwright/test";
import { launchOptions } from "../e2e/browser.ts";
import { Workbench } from "../e2e/workbench.ts";
import { Product, REPOSITORY } from "../packages/testing/src/index.ts";

const product = await Product.start({ demo: true });
const browser = await chromium.launch(launchOptions);
try {
  await product.client.call("prompt", { body: { text: "calculate 6*7", sessionId: "new" } });
  const page = await browser.newPage({
    viewport: { width: 1400, height: 880 },
    deviceScaleFactor: 1.5,
    colorScheme: "dark",
  });
  const app = new Workbench(page);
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
  await page.screenshot({ path: join(REPOSITORY, "docs/screenshot.png") });
} finally {
  await browser.close();
  await product.dispose();
}
