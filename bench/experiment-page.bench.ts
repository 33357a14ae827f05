// It writes an experiment's log directly, and times a new page up to the grid's first cell. The grid has 1,000 cases.
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { EXPERIMENTS, PART_MARK } from "@coppice/protocol";
import { FORMAT_VERSION, type LogRecord, newSessionId } from "@coppice/session";
import { Product } from "@coppice/testing";
import { type Browser, chromium } from "@playwright/test";
import { launchOptions } from "../e2e/browser.ts";
import { type Figure, median } from "./figure.ts";
import { linesOf } from "./long-session.ts";
import { foldersOf } from "./session-logs.ts";

const ROUNDS = 7;
const VARIANTS = ["old", "new"];
const timestamp = new Date(0).toISOString();

/** Writes a finished experiment's log. Its trials' own sessions are not read to draw the grid. */
function writeExperiment(product: Product, caseCount: number, repeats: number): string {
  const id = newSessionId();
  const cases = Array.from({ length: caseCount }, (_, index) => ({
    id: `${index + 1}`,
    text: `Why is total ${index} wrong?`,
  }));
  const variants = VARIANTS.map((name) => ({ name }));
  const plan = { name: "Old against new", cases, variants, repeats, sources: [], defaultModel: "scripted" };
  const records: LogRecord[] = [{ type: "experiment", timestamp, plan }];
  for (const { id: caseId } of cases)
    for (const variant of VARIANTS)
      for (let repeat = 1; repeat <= repeats; repeat++) {
        const number = records.length;
        const passed = number % 7 > 0;
        const trial = {
          ...{ caseId, variant, repeat, sessionId: `${id}${PART_MARK}${number}`, runId: `run${number}` },
          outcome: passed ? ("passed" as const) : ("failed" as const),
          grades: [
            { passed, grader: "contains twice", reason: `The answer ${passed ? "contains" : "lacks"} “twice”.` },
          ],
          answer: "The total was rounded twice, once for each price and once at the end. ".repeat(2),
          usage: { input: 900, output: 40 },
          durationMs: 1000 + (number % 500),
        };
        records.push({ type: "trial", timestamp, trial, round: 0 });
      }
  records.push({ type: "experiment_end", timestamp, status: "completed" });
  const header = { type: "session", version: FORMAT_VERSION, id, createdAt: timestamp, partOf: EXPERIMENTS };
  const { ours } = foldersOf(product);
  mkdirSync(ours, { recursive: true });
  writeFileSync(join(ours, `${id}.jsonl`), linesOf([header, ...records]));
  return id;
}

/** Runs in the page, and notes the first frame that has a cell's link to its run. */
const WATCHER = `window.gridShown = new Promise((resolve) => {
  requestAnimationFrame(function look() {
    if (document.querySelector("[aria-label=Cases] td a")) resolve(performance.now());
    else requestAnimationFrame(look);
  });
})`;

async function timeOpening(browser: Browser, product: Product, id: string): Promise<number> {
  const page = await browser.newPage({ viewport: { width: 1440, height: 900 } });
  await page.addInitScript(WATCHER);
  await page.goto(`${product.url}/experiments/${id}`, { waitUntil: "commit" });
  const elapsed: number = await page.evaluate("window.gridShown");
  await page.close();
  return elapsed;
}

export async function measure(): Promise<Figure[]> {
  const product = await Product.start();
  const browser = await chromium.launch(launchOptions);
  const samples: { id: string; cold: number; warm: number }[] = [];
  const ids = {
    small: writeExperiment(product, 10, 5),
    manyCases: writeExperiment(product, 1000, 5),
    manyRepeats: writeExperiment(product, 10, 500),
  };
  try {
    for (let round = 0; round < ROUNDS; round++) {
      for (const id of Object.values(ids)) {
        await product.restart();
        const cold = await timeOpening(browser, product, id);
        samples.push({ id, cold, warm: await timeOpening(browser, product, id) });
      }
    }
  } finally {
    await browser.close();
    await product.dispose();
  }
  function figureOf(name: string, large: string, state: "cold" | "warm"): Figure {
    const timeOf = (id: string): number => median(samples.filter((each) => each.id === id).map((each) => each[state]));
    return { name, unit: "ms", value: timeOf(large), floor: timeOf(ids.small), limit: 1.5 };
  }
  return [
    figureOf("The grid of 10,000 trials in 1,000 cases against 100, server just started", ids.manyCases, "cold"),
    figureOf("The same, with the experiment open in the server", ids.manyCases, "warm"),
    figureOf("The grid of 10,000 trials in 10 cases against 100, server just started", ids.manyRepeats, "cold"),
    figureOf("The same, with the experiment open in the server", ids.manyRepeats, "warm"),
  ];
}
