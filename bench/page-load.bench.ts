// It makes a session by a real run: a question, a tool call, its result, and an answer in Markdown with a list, code and
// a table. It opens that session with a cold cache, and adds up the compressed bytes of every script that the browser
// asks for until two seconds after the answer, its coloured code, the tree, the timeline and the tool list are all drawn.
import { setTimeout } from "node:timers/promises";
import { calling, Product } from "@coppice/testing";
import { chromium, type Request } from "@playwright/test";
import { launchOptions } from "../e2e/browser.ts";
import type { Figure } from "./figure.ts";
import { markdownSection } from "./long-session.ts";

/** A chunk that the page asks for by itself, soon after it is drawn, belongs to the first load too. */
const SETTLE_MS = 2000;

const DRAWN = [
  "[aria-label=Chat] h2",
  "[aria-label=Chat] .hljs-keyword",
  "[data-pane=tree] [role=treeitem]",
  "[data-pane=timeline] [data-index]",
  "[data-pane=tools] :text('read_file')",
];

export async function measure(): Promise<Figure[]> {
  const product = await Product.start({ files: { "cart.ts": "export {};" } });
  const browser = await chromium.launch(launchOptions);
  try {
    product.model.script(calling({ name: "read_file", args: { path: "cart.ts" } }), markdownSection(1));
    const { sessionId } = await product.client.call("createSession", { body: {} });
    await product.client.call("prompt", { body: { sessionId, text: "Why is the total wrong?" } });

    const page = await browser.newPage({ viewport: { width: 1440, height: 900 } });
    const scripts: Request[] = [];
    page.on("request", (request) => request.resourceType() === "script" && scripts.push(request));
    await page.goto(`${product.url}/s/${sessionId}`);
    for (const selector of DRAWN) await page.locator(selector).first().waitFor();
    await setTimeout(SETTLE_MS);
    const sizes = await Promise.all(scripts.map((request) => request.sizes()));
    const bytes = sizes.reduce((sum, size) => sum + size.responseBodySize, 0);
    return [{ name: "JavaScript until a conversation shows, as sent", unit: "KB", value: bytes / 1000, limit: 250 }];
  } finally {
    await browser.close();
    await product.dispose();
  }
}
