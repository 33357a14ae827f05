// It times `coppice eval` and `promptfoo eval` from the start of the process, on one CSV file of cases with a
// `contains` grader, four at once. They take turns for three rounds, and the medians count. promptfoo runs with no
// cache, and with `bwrap` keeping it off the network. A trial here is also a session with its own folder, checkpoint,
// stored request and synced log.
import { execFile } from "node:child_process";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import { Product, writeFiles } from "@coppice/testing";
import { type Figure, median } from "./figure.ts";
import { peerProgram } from "./peer-program.ts";
import { answerRightly, CONCURRENCY, EXPECTED, expectOneRequestEach, QUESTIONS } from "./trial-cases.ts";

const ROUNDS = 3;
const OFFLINE = ["--dev-bind", "/", "/", "--unshare-net", "--die-with-parent"];

/** In a new home, from the start of Coppice's process. */
async function timed(work: (product: Product) => Promise<void>): Promise<number> {
  const product = await Product.prepare();
  try {
    answerRightly(product.model);
    const suite = { cases: "cases.csv", graders: [{ type: "contains", value: EXPECTED }], concurrency: CONCURRENCY };
    writeFiles(product.folder, { "suite.json": JSON.stringify(suite), "cases.csv": ["text", ...QUESTIONS].join("\n") });
    const began = performance.now();
    await work(product);
    expectOneRequestEach(product.model);
    return performance.now() - began;
  } finally {
    await product.dispose();
  }
}

async function trials(product: Product): Promise<void> {
  const { code, stdout, stderr } = await product.run(["eval", "suite.json", "--min-pass", "1"]);
  if (code) throw new Error(`coppice eval exited with ${code}: ${stdout}${stderr}`);
}

async function plainRuns(product: Product): Promise<void> {
  await product.serve();
  const queue = QUESTIONS.values();
  const work = async (): Promise<void> => {
    for (const text of queue) {
      const body = JSON.stringify({ sessionId: "new", text });
      const events = await (await fetch(`${product.url}/api/chat?session=none`, { method: "POST", body })).text();
      if (!events.includes('"status":"completed"')) throw new Error(`A run failed: ${events}`);
    }
  };
  await Promise.all(Array.from({ length: CONCURRENCY }, work));
}

async function inPromptfoo(): Promise<number> {
  const program = peerProgram("node_modules/promptfoo/dist/src/entrypoint.js", "promptfoo");
  const script = fileURLToPath(new URL("promptfoo-trials.ts", import.meta.url));
  const command = [process.execPath, ...process.execArgv, script, program];
  return Number((await promisify(execFile)("bwrap", [...OFFLINE, ...command])).stdout);
}

export async function measure(): Promise<Figure[]> {
  const times = { trials: [] as number[], plain: [] as number[], promptfoo: [] as number[] };
  for (let round = 0; round < ROUNDS; round++) {
    times.promptfoo.push(await inPromptfoo());
    times.trials.push(await timed(trials));
    times.plain.push(await timed(plainRuns));
  }
  const measured = { unit: "ms", value: median(times.trials) };
  return [
    { name: "1,000 trials of one turn, against promptfoo", ...measured, floor: median(times.promptfoo), limit: 1 },
    { name: "The same, against 1,000 plain runs", ...measured, floor: median(times.plain), limit: 1.5 },
  ];
}
