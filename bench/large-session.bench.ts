// It writes one path of questions, tool calls, results and answers, with a compaction every 48 entries.
//
// Opening is the median of five fresh processes. The floor parses each line and keeps the results. Memory is the rise
// of the peak resident size. pi needs less CPU here: it checks nothing, and has fewer lines.
//
// The first screen is the wall time, on a server that has just started, until the last answer to what the page asks
// before it shows the end of the chat, the top of the tree, the timeline and the status bar. `firstScreen` sends those
// requests in the page's order, over six connections as a browser does. The page also asks for the state of the disk
// and for the rest of the tree, and draws without them. Both open the whole session, so they are sent too, and are not
// waited for. The server has saved the session's excerpt by itself: it had the session open, ran a prompt in it and was
// stopped with SIGTERM. For the row without an excerpt, as after a crash, that file is deleted.
//
// The other rows are medians of 41 calls, for which the sizes take turns. A run reads its path only back to the
// compactions that its context needs. It still walks the whole path once in a session with uploads.
import { readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { Product } from "@coppice/testing";
import { type Benchmark, type Figure, median } from "./figure.ts";
import { firstScreen } from "./first-screen.ts";
import { compacted, recordsOf } from "./long-session.ts";
import { entriesOf, foldersOf, writeLogs } from "./session-logs.ts";
import { type Cost, costOf, costsOfProgram } from "./worker-process.ts";

const SIZES = { large: 100_000, small: 100 };
const OPENINGS = 5;
const ROUNDS = 41;

type Id = keyof typeof SIZES;

async function open(product: Product, id: Id): Promise<void> {
  // No excerpt has this page.
  const { nodes } = await product.client.call("sessionTree", { id, query: { offset: SIZES[id] / 2, limit: 1 } });
  const { entryCount, warnings } = await product.client.call("sessionOverview", { id });
  if (!nodes.length || entryCount < SIZES[id] || warnings.length)
    throw new Error(`Read ${entryCount} entries. ${warnings.join(" ")}`);
}

async function startAgain(product: Product, { keepsExcerpt }: { keepsExcerpt: boolean }): Promise<void> {
  await product.kill("SIGTERM");
  if (!keepsExcerpt) rmSync(join(foldersOf(product).ours, "large", ".excerpt"), { force: true });
  await product.serve();
  await product.client.call("health", {});
}

async function opening(product: Product): Promise<Figure[]> {
  const records = compacted(recordsOf("large", SIZES.large));
  const logs = writeLogs(product, "large", records);
  const pi: Cost[] = [];
  const ours: Cost[] = [];
  const floor: Cost[] = [];
  const screens = { with: [] as Cost[], without: [] as Cost[] };
  for (let round = 0; round < OPENINGS; round++) {
    const lines = readFileSync(logs.ours, "latin1").split("\n").length - 1;
    floor.push(...(await costsOfProgram(["bare-sessions.mjs", "open", logs.ours], lines)));
    pi.push(...(await costsOfProgram(["pi-sessions.mjs", "open", logs.pi], entriesOf(records).length)));
    await startAgain(product, { keepsExcerpt: false });
    ours.push(await costOf(product.server?.process.pid, () => open(product, "large")));
    await product.client.call("prompt", { query: { session: "none" }, body: { sessionId: "large", text: "And now?" } });
    await startAgain(product, { keepsExcerpt: true });
    screens.with.push(await firstScreen(product, "large"));
    await startAgain(product, { keepsExcerpt: false });
    screens.without.push(await firstScreen(product, "large"));
  }
  const both = (field: keyof Cost): Pick<Figure, "value" | "floor" | "peers"> => ({
    value: median(ours.map((cost) => cost[field])),
    floor: median(floor.map((cost) => cost[field])),
    peers: { pi: median(pi.map((cost) => cost[field])) },
  });
  const screen = (costs: Cost[], field: keyof Cost): Pick<Figure, "unit" | "value" | "floor" | "peers"> => ({
    ...both(field),
    unit: "ms",
    value: median(costs.map((cost) => cost[field])),
  });
  return [
    { name: "First screen of 100,000 entries", ...screen(screens.with, "ms"), limit: 0.5 },
    { name: "The same: CPU until then", ...screen(screens.with, "cpuMs") },
    { name: "First screen without an excerpt", ...screen(screens.without, "ms") },
    { name: "Open 100,000 entries: CPU", unit: "ms", ...both("cpuMs"), limit: 2.5 },
    { name: "Open 100,000 entries: memory", unit: "MiB", ...both("mib"), limit: 2.5 },
  ];
}

async function onceOpen(product: Product): Promise<Figure[]> {
  const { client } = product;
  const query = { session: "none" } as const;
  const leafOf = async (id: Id): Promise<string | null> => (await client.call("sessionOverview", { id })).leafId;
  const ends = { large: await leafOf("large"), small: await leafOf("small") };
  const works: Record<string, (id: Id) => Promise<unknown>> = {
    "Append, by a whole run": (id) =>
      client.call("prompt", { query, body: { sessionId: id, parentId: ends[id], files: "keep", text: "And now?" } }),
    "Move the leaf": (id) => client.call("branch", { query, body: { sessionId: id, leafId: ends[id] } }),
    "Fetch a page": (id) => client.call("sessionPath", { id, query: { limit: 100 } }),
  };
  const figures: Figure[] = [];
  for (const [name, work] of Object.entries(works)) {
    const times = { large: [] as number[], small: [] as number[] };
    for (let round = 0; round < ROUNDS; round++) {
      for (const id of ["large", "small"] as const) {
        const began = performance.now();
        await work(id);
        times[id].push(performance.now() - began);
      }
    }
    const [value, floor] = [median(times.large), median(times.small)];
    figures.push({ name: `${name}: 100,000 entries against 100`, unit: "ms", value, floor, limit: 1.5 });
  }
  return figures;
}

export const measure: Benchmark = async () => {
  const product = await Product.prepare();
  try {
    writeLogs(product, "small", compacted(recordsOf("small", SIZES.small)));
    return [...(await opening(product)), ...(await onceOpen(product))];
  } finally {
    await product.dispose();
  }
};
