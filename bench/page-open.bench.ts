// It makes both sessions by real runs, each of a question, a tool call, its result and an answer in Markdown, so they
// have journals and stored requests. It times a new page with a cold cache, from navigation to the first frame in which
// the last answer is in view as Markdown: once after a restart, when the server has yet to read the session, and once
// more when it has it open. The sizes take turns for seven rounds, and the medians count.
import { calling, Product } from "@coppice/testing";
import { type Browser, chromium } from "@playwright/test";
import { launchOptions } from "../e2e/browser.ts";
import { type Figure, median } from "./figure.ts";
import { markdownSection } from "./long-session.ts";

const ROUNDS = 7;
const MESSAGES_PER_RUN = 4;

interface Session {
  id: string;
  lastHeading: string;
}

/** Real runs, each of a question, a tool call, its result and an answer, so the session has its journals. */
async function converse(product: Product, messageCount: number): Promise<Session> {
  const { sessionId } = await product.client.call("createSession", { body: {} });
  const runCount = messageCount / MESSAGES_PER_RUN;
  for (let number = 1; number <= runCount; number++) {
    const call = { name: "read_file", args: { path: "cart.ts" }, id: `call${number}` };
    product.model.script(calling(call), markdownSection(number));
    const body = { sessionId, text: `Why is total ${number} wrong?` };
    await product.client.call("prompt", { query: { session: "none" }, body });
    product.model.requests.length = 0;
  }
  const { entryCount } = await product.client.call("sessionOverview", { id: sessionId });
  if (entryCount !== messageCount) throw new Error(`The session has ${entryCount} entries, not ${messageCount}.`);
  return { id: sessionId, lastHeading: `Step ${runCount}` };
}

/** Runs in the page, and notes the first frame in which the last answer is in view as Markdown. */
function watcherOf({ lastHeading }: Session): string {
  return `window.endShown = new Promise((resolve) => {
    requestAnimationFrame(function look() {
      const headings = [...document.querySelectorAll("[aria-label=Chat] h2")];
      const box = headings.find((h) => h.textContent === ${JSON.stringify(lastHeading)})?.getBoundingClientRect();
      if (box && box.top > 0 && box.bottom < innerHeight) resolve(performance.now());
      else requestAnimationFrame(look);
    });
  })`;
}

async function timeOpening(browser: Browser, product: Product, session: Session): Promise<number> {
  const page = await browser.newPage({ viewport: { width: 1440, height: 900 } });
  await page.addInitScript(watcherOf(session));
  await page.goto(`${product.url}/s/${session.id}`, { waitUntil: "commit" });
  const elapsed: number = await page.evaluate("window.endShown");
  await page.close();
  return elapsed;
}

export async function measure(): Promise<Figure[]> {
  const product = await Product.start({ files: { "cart.ts": "export {};" } });
  const browser = await chromium.launch(launchOptions);
  const samples: { isLong: boolean; cold: number; warm: number }[] = [];
  try {
    const [short, long] = [await converse(product, 20), await converse(product, 2000)];
    for (let round = 0; round < ROUNDS; round++) {
      for (const session of [short, long]) {
        await product.restart();
        const cold = await timeOpening(browser, product, session);
        samples.push({ isLong: session === long, cold, warm: await timeOpening(browser, product, session) });
      }
    }
  } finally {
    await browser.close();
    await product.dispose();
  }
  function figureOf(name: string, state: "cold" | "warm"): Figure {
    const timeOf = (isLong: boolean): number =>
      median(samples.filter((sample) => sample.isLong === isLong).map((sample) => sample[state]));
    return { name, unit: "ms", value: timeOf(true), floor: timeOf(false), limit: 1.5 };
  }
  return [
    figureOf("The end of 2,000 messages against 20, server just started", "cold"),
    figureOf("The same, with the session open in the server", "warm"),
  ];
}
