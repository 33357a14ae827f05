import { once } from "node:events";
import { mkdirSync, writeFileSync } from "node:fs";
import { get } from "node:http";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { fileURLToPath } from "node:url";
import { Product } from "@coppice/testing";
import { type Benchmark, type Figure, median } from "./figure.ts";
import { linesOf, recordsOf } from "./long-session.ts";
import { residentMib } from "./process-usage.ts";
import { type Cost, costOf, costsOfProgram } from "./worker-process.ts";

const FLOOR = fileURLToPath(new URL("floors/session-files.mjs", import.meta.url));
const SESSIONS = 1000;
const ENTRIES = 100;
const STARTS = 5;
const TIMES = 4;
const IDS = Array.from({ length: SESSIONS }, (_, number) => `session-${number}`);

function writeSessions(product: Product, folder: string): void {
  mkdirSync(folder, { recursive: true });
  for (const id of IDS) {
    const header = { type: "session", version: 1, id, createdAt: new Date(0).toISOString() };
    writeFileSync(product.logPath(id), linesOf([header, ...recordsOf(id, ENTRIES)]));
  }
}

/** Not by the typed client, whose own checks are no work of the server's. */
async function list(product: Product, query: string, expected: number): Promise<void> {
  const [response] = await once(get(`${product.url}/api/sessions?limit=${SESSIONS}${query}`), "response");
  const found = JSON.parse(await text(response)).sessions.length;
  if (found !== expected) throw new Error(`The server listed ${found} sessions, not ${expected}.`);
}

/** The costs of doing something a few times after each of a few starts, by the server and by the floor. */
async function compare(
  product: Product,
  floorArgs: string[],
  work: () => Promise<void>,
): Promise<Record<"ours" | "floor", Cost[][]>> {
  const costs = { ours: [] as Cost[][], floor: [] as Cost[][] };
  for (let start = 0; start < STARTS; start++) {
    costs.floor.push(await costsOfProgram([FLOOR, ...floorArgs], SESSIONS, TIMES));
    await product.kill("SIGTERM");
    await product.serve();
    await product.client.call("health", {});
    const round: Cost[] = [];
    while (round.length < TIMES) round.push(await costOf(product.server?.process.pid, work));
    costs.ours.push(round);
  }
  return costs;
}

function figureOf(
  name: string,
  limit: number,
  costs: Record<"ours" | "floor", Cost[][]>,
  when: [number, number?],
): Figure {
  const timeOf = (starts: Cost[][]): number => median(starts.flatMap((all) => all.slice(...when).map(({ ms }) => ms)));
  return { name, unit: "ms", value: timeOf(costs.ours), floor: timeOf(costs.floor), limit };
}

async function memoryOverSessions(product: Product): Promise<Figure> {
  const sizes: number[] = [];
  for (const sessionId of IDS) {
    await product.client.call("prompt", { query: { session: "none" }, body: { sessionId, text: "And now?" } });
    product.model.requests.length = 0;
    sizes.push(residentMib(product.server?.process.pid));
  }
  const [floor, value] = [median(sizes.slice(200, 400)), median(sizes.slice(-200))];
  return { name: "Memory after 800 to 1,000 sessions, against 200 to 400", unit: "MiB", value, floor, limit: 1.2 };
}

export const measure: Benchmark = async () => {
  const product = await Product.prepare();
  const folder = join(product.home, "sessions");
  try {
    writeSessions(product, folder);
    await product.serve();
    const unindexed = await costOf(product.server?.process.pid, () => list(product, "", SESSIONS));
    const lists = await compare(product, ["list", folder], () => list(product, "", SESSIONS));
    // A phrase that is nowhere, so that every file is read to its end.
    const searches = await compare(product, ["search", folder], () => list(product, "&q=rounded+thrice", 0));
    const parsing = median(searches.floor.map(([first]) => first?.ms ?? 0));
    return [
      figureOf("List 1,000 sessions", 2, lists, [1]),
      figureOf("List them, the first time after a start", 2, lists, [0, 1]),
      {
        name: "List them with no index, against parsing every line",
        unit: "ms",
        value: unindexed.ms,
        floor: parsing,
        limit: 2.5,
      },
      figureOf("Search 1,000 sessions of 100 entries", 0.5, searches, [0]),
      await memoryOverSessions(product),
    ];
  } finally {
    await product.dispose();
  }
};
