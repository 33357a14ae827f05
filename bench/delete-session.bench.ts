// It deletes seven sessions in turn, and during each makes one run after another that writes a file. The floor is such
// a run with no delete. The slowest run is taken for each delete, and the median counts. The first delete after a start
// reads every log, and later ones only those that changed. A thread of its own finds what to free, and checkpoints wait
// only while that is removed, 5 ms at a time.
import { randomUUID } from "node:crypto";
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { calling, Product } from "@coppice/testing";
import { type Benchmark, median } from "./figure.ts";
import { linesOf, recordsOf } from "./long-session.ts";
import { foldersOf } from "./session-logs.ts";

const SESSIONS = 10_000;
const ENTRIES = 8;
const ROUNDS = 7;

function writeSessions(product: Product): void {
  const { ours } = foldersOf(product);
  mkdirSync(ours, { recursive: true });
  for (let number = 0; number < SESSIONS; number++) {
    const header = { type: "session", version: 1, id: `session-${number}`, createdAt: new Date(0).toISOString() };
    writeFileSync(join(ours, `${header.id}.jsonl`), linesOf([header, ...recordsOf(header.id, ENTRIES)]));
  }
}

/** A run in a new session that writes a file of its own, and so takes checkpoints. */
async function timedRun({ client, model }: Product): Promise<{ ms: number; sessionId: string }> {
  model.script(calling({ name: "write_file", args: { path: "notes.txt", content: randomUUID() } }), "Done.");
  const start = performance.now();
  const body = { sessionId: "new", text: "Write." };
  const { sessionId, status } = await client.call("prompt", { query: { session: "none" }, body });
  if (status !== "completed") throw new Error(`The run was ${status}.`);
  return { ms: performance.now() - start, sessionId };
}

/** The times of the runs that follow one another for as long as a delete takes. */
async function runsDuringDelete(product: Product, id: string): Promise<number[]> {
  let isDeleting = true;
  const deleted = product.client.call("deleteSession", { id }).finally(() => {
    isDeleting = false;
  });
  const times: number[] = [];
  while (isDeleting) times.push((await timedRun(product)).ms);
  await deleted;
  return times;
}

export const measure: Benchmark = async () => {
  const product = await Product.prepare();
  try {
    writeSessions(product);
    await product.serve();
    await product.client.call("listSessions", { query: {} });
    const alone: { ms: number; sessionId: string }[] = [];
    while (alone.length < 4 * ROUNDS) alone.push(await timedRun(product));
    const rounds: number[][] = [];
    for (const { sessionId } of alone.slice(0, ROUNDS)) rounds.push(await runsDuringDelete(product, sessionId));
    const floor = median(alone.slice(ROUNDS).map(({ ms }) => ms));
    const slowest = median(rounds.map((times) => Math.max(...times)));
    return [
      {
        name: "A run while one of 10,000 sessions is deleted",
        unit: "ms",
        value: median(rounds.flat()),
        floor,
        limit: 3,
      },
      { name: "The slowest run during such a delete", unit: "ms", value: slowest, floor, limit: 5 },
    ];
  } finally {
    await product.dispose();
  }
};
