// It writes sessions of 100 and of 10,000 entries on one path, with tool calls, Markdown, code and tables. It opens
// each, and streams the same answer of that kind into it, four characters a delta, for about four seconds.
//
// Times are CPU time of the page's main thread, from Chromium's trace. They cover script, style, layout and paint, but
// not rasterising or waiting for a core.
//
// The two sizes take turns for three rounds. The cost per delta is the median; the other figures are the worst of the
// three rounds at 10,000 entries.
//
// Nodes include text nodes, and are counted before and after the run.
import { setTimeout } from "node:timers/promises";
import { Product, type Reply } from "@coppice/testing";
import { type Browser, chromium, type Page } from "@playwright/test";
import { launchOptions } from "../e2e/browser.ts";
import { type Figure, median } from "./figure.ts";
import { markdownSection, writeLongSession } from "./long-session.ts";
import { recordMainThread } from "./main-thread.ts";

const ROUNDS = 3;
/** For the tree and the lazy chunks to arrive. What is still loading after it counts against the page. */
const SETTLE_MS = 3000;
const DELTAS_PER_SECOND = 200;
const ANSWER = Array.from({ length: 10 }, (_, number) => markdownSection(number)).join("");
const DELTAS = ANSWER.match(/.{1,4}/gs) ?? [];

interface Sample {
  cpuMsPerDelta: number;
  longestTaskMs: number;
  longestOfRunMs: number;
  nodeCount: number;
}

/** Plain CSS and text, because Playwright's role queries would spend the main thread that is being measured. */
function shown(page: Page, selector: string, text: string): Promise<unknown> {
  const isShown = `document.querySelector(${JSON.stringify(selector)})?.textContent.includes(${JSON.stringify(text)})`;
  return page.waitForFunction(isShown, undefined, { polling: 100, timeout: 120_000 });
}

async function sendAtPace(reply: Reply): Promise<void> {
  const start = performance.now();
  for (const [index, delta] of DELTAS.entries()) {
    const wait = start + (index * 1000) / DELTAS_PER_SECOND - performance.now();
    if (wait > 0) await setTimeout(wait);
    reply.text(delta);
  }
}

function countNodes(page: Page): Promise<number> {
  return page.evaluate(`document.evaluate("count(//node())", document).numberValue`);
}

async function streamInto(browser: Browser, product: Product, sessionId: string): Promise<Sample> {
  const page = await browser.newPage({ viewport: { width: 1440, height: 900 }, bypassCSP: true });
  const chat = "[aria-label=Chat]";
  await page.goto(`${product.url}/s/${sessionId}`);
  await shown(page, chat, "rounded twice");
  await setTimeout(SETTLE_MS);
  let nodeCount = await countNodes(page);

  const { tasks, timeOf } = await recordMainThread(browser, page, async () => {
    const asked = new Promise<Reply>((resolve) => product.model.script(resolve));
    await product.client.call("startRun", { query: { session: "none" }, body: { sessionId, text: "Go on." } });
    const reply = await asked;
    reply.text("Beginning.\n\n");
    await shown(page, chat, "Beginning.");
    await page.evaluate(`performance.mark("first delta")`);
    await sendAtPace(reply);
    reply.text("Finished.\n\n");
    await shown(page, chat, "Finished.");
    await page.evaluate(`performance.mark("last delta")`);
    reply.finish();
    await shown(page, "footer", "Ready");
  });
  nodeCount = Math.max(nodeCount, await countNodes(page));
  await page.close();

  const [first, last] = [timeOf("first delta"), timeOf("last delta")];
  const streaming = tasks.filter(({ start }) => start >= first && start <= last);
  return {
    cpuMsPerDelta: streaming.reduce((sum, task) => sum + task.cpuMs, 0) / DELTAS.length,
    longestTaskMs: Math.max(...streaming.map((task) => task.cpuMs)),
    longestOfRunMs: Math.max(...tasks.map((task) => task.cpuMs)),
    nodeCount,
  };
}

export async function measure(): Promise<Figure[]> {
  const product = await Product.start();
  const browser = await chromium.launch(launchOptions);
  const short: Sample[] = [];
  const long: Sample[] = [];
  try {
    for (let round = 0; round < ROUNDS; round++) {
      short.push(await streamInto(browser, product, await writeLongSession(product, 100)));
      long.push(await streamInto(browser, product, await writeLongSession(product, 10_000)));
    }
  } finally {
    await browser.close();
    await product.dispose();
  }
  const costOf = (samples: Sample[]): number => median(samples.map((sample) => sample.cpuMsPerDelta));
  const worst = (key: keyof Sample): number => Math.max(...long.map((sample) => sample[key]));
  return [
    {
      name: "CPU per delta, 10,000 entries against 100",
      unit: "ms",
      value: costOf(long),
      floor: costOf(short),
      limit: 1.5,
    },
    { name: "Longest task at 200 deltas a second", unit: "ms", value: worst("longestTaskMs"), limit: 50 },
    { name: "Longest task, with the run's start and end", unit: "ms", value: worst("longestOfRunMs"), limit: 50 },
    { name: "DOM nodes with 10,000 entries", unit: "nodes", value: worst("nodeCount"), limit: 3000 },
  ];
}
