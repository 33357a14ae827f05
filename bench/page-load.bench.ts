// It opens an empty page with a cold cache, and adds up the compressed bytes of every script that the browser asks for
// until two seconds after the message box appears. A conversation then loads the Markdown parser, about 60 KB more, and
// its first code the highlighter, about 50 KB.
import { setTimeout } from "node:timers/promises";
import { Product } from "@coppice/testing";
import { chromium, type Request } from "@playwright/test";
import { launchOptions } from "../e2e/browser.ts";
import type { Figure } from "./figure.ts";

/** A chunk that the page asks for by itself, soon after it is drawn, belongs to the first load too. */
const SETTLE_MS = 2000;

export async function measure(): Promise<Figure[]> {
  const product = await Product.start();
  const browser = await chromium.launch(launchOptions);
  try {
    const page = await browser.newPage({ viewport: { width: 1440, height: 900 } });
    const scripts: Request[] = [];
    page.on("request", (request) => request.resourceType() === "script" && scripts.push(request));
    await page.goto(product.url);
    await page.getByRole("textbox", { name: "Message" }).waitFor();
    await setTimeout(SETTLE_MS);
    const sizes = await Promise.all(scripts.map((request) => request.sizes()));
    const bytes = sizes.reduce((sum, size) => sum + size.responseBodySize, 0);
    return [{ name: "JavaScript of the first load, as sent", unit: "KB", value: bytes / 1000, limit: 250 }];
  } finally {
    await browser.close();
    await product.dispose();
  }
}
