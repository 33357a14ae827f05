// It times each piece of work four times after each of five starts, and the medians count. The list's floor reads each
// header. The search is for words that are nowhere, and its floor parses every line.
//
// It also makes a run in each of its sessions. The server holds those in use, and the last 16 others up to 150,000
// entries together. Of every session it holds a row of the index, with its runs' `requestId`s.
import { once } from "node:events";
import { get } from "node:http";
import { text } from "node:stream/consumers";
import { Product } from "@coppice/testing";
import { type Benchmark, type Figure, median } from "./figure.ts";
import { recordsOf } from "./long-session.ts";
import { residentMib } from "./process-usage.ts";
import { foldersOf, writeLogs } from "./session-logs.ts";
import { type Cost, costOf, costsOfProgram } from "./worker-process.ts";

const SESSIONS = 1000;
const ENTRIES = 100;
const STARTS = 5;
const TIMES = 4;
const IDS = Array.from({ length: SESSIONS }, (_, number) => `session-${number}`);

/** For each start of a process, what each time cost. */
type Costs = Cost[][];

const firstTime = (costs: Costs): number => median(costs.flatMap(([first]) => first?.ms ?? []));
const laterTimes = (costs: Costs): number => median(costs.flatMap(([, ...later]) => later.map(({ ms }) => ms)));

/** Not by the typed client, whose own checks are no work of the server's. */
function list(product: Product, query: string, expected: number): Promise<Cost> {
  return costOf(product.server?.process.pid, async () => {
    const [response] = await once(get(`${product.url}/api/sessions?limit=${SESSIONS}${query}`), "response");
    const found = JSON.parse(await text(response)).sessions.length;
    if (found !== expected) throw new Error(`The server listed ${found} sessions, not ${expected}.`);
  });
}

async function afterRestart(product: Product, query: string, expected: number): Promise<Cost[]> {
  await product.kill("SIGTERM");
  await product.serve();
  await product.client.call("health", {});
  const costs: Cost[] = [];
  while (costs.length < TIMES) costs.push(await list(product, query, expected));
  return costs;
}

async function listingAndSearching(product: Product): Promise<Figure[]> {
  const folders = foldersOf(product);
  const unindexed = await list(product, "", SESSIONS);
  const [lists, headers, pi, searches, parsing]: [Costs, Costs, Costs, Costs, Costs] = [[], [], [], [], []];
  for (let start = 0; start < STARTS; start++) {
    headers.push(await costsOfProgram(["bare-sessions.mjs", "list", folders.ours], SESSIONS, TIMES));
    pi.push(await costsOfProgram(["pi-sessions.mjs", "list", folders.pi], SESSIONS, TIMES));
    lists.push(await afterRestart(product, "", SESSIONS));
    parsing.push(await costsOfProgram(["bare-sessions.mjs", "search", folders.ours], SESSIONS, TIMES));
    // A phrase that is nowhere, so that every file is read to its end.
    searches.push(await afterRestart(product, "&q=rounded+thrice", 0));
  }
  const listing = (name: string, when: typeof firstTime): Figure => ({
    name,
    unit: "ms",
    value: when(lists),
    floor: when(headers),
    limit: 2,
    peers: { pi: when(pi) },
  });
  const [value, floor] = [laterTimes(searches), laterTimes(parsing)];
  return [
    listing("List 1,000 sessions", laterTimes),
    listing("List them, the first time after a start", firstTime),
    { name: "List them when the index is lost", unit: "ms", value: unindexed.ms, floor: firstTime(headers) },
    { name: "Search 1,000 sessions of 100 entries", unit: "ms", value, floor, limit: 0.5 },
  ];
}

async function memoryOverSessions(product: Product): Promise<Figure> {
  const sizes: number[] = [];
  for (const sessionId of IDS) {
    await product.client.call("prompt", { query: { session: "none" }, body: { sessionId, text: "And now?" } });
    product.model.requests.length = 0;
    sizes.push(residentMib(product.server?.process.pid));
  }
  const [floor, value] = [median(sizes.slice(300, 500)), median(sizes.slice(-200))];
  return { name: "Memory, sessions 801 to 1,000 against 301 to 500", unit: "MiB", value, floor, limit: 1.1 };
}

export const measure: Benchmark = async () => {
  const product = await Product.prepare();
  try {
    for (const id of IDS) writeLogs(product, id, recordsOf(id, ENTRIES));
    await product.serve();
    return [...(await listingAndSearching(product)), await memoryOverSessions(product)];
  } finally {
    await product.dispose();
  }
};
