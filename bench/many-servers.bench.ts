import { setTimeout as sleep } from "node:timers/promises";
import { Cluster, type DatabaseServer, type Product, type Reply, startPostgres } from "@coppice/testing";
import { meterCosts } from "./cluster-costs.ts";
import { type Figure, median } from "./figure.ts";
import { peakMib, residentMib } from "./process-usage.ts";

const RUNS = 1000;
const DELTAS = 20;
const DELTA_EVERY_MS = 500;
const SLICES = 50;
const SILENT_SECONDS = 5;
/** More connections at once than a socket's backlog would be refused. */
const STARTED_AT_ONCE = 100;

/** Counts the events that are missing, repeated or out of place. A delta's text is the time at which it was sent. */
async function faultsOf(client: Product["client"], runId: string, delays: number[]): Promise<number> {
  let [faults, seq, deltas, status] = [0, 0, 0, ""];
  for await (const event of client.follow(runId, { maxTries: 1 })) {
    if (event.seq !== ++seq) faults++;
    if (event.type === "run_done") status = event.status;
    // A takeover would mean that a live server was taken for dead.
    if (event.type === "retry") faults++;
    if (event.type !== "message_update") continue;
    for (const sentAt of event.delta.trimEnd().split(" ")) {
      delays.push(performance.now() - Number(sentAt));
      deltas++;
    }
  }
  return faults + Math.abs(DELTAS - deltas) + (status === "completed" ? 0 : 1);
}

async function streamAll(cluster: Cluster, postgres: DatabaseServer): Promise<Figure[]> {
  const workers = await Promise.all([cluster.add(RUNS / 2), cluster.add(RUNS / 2)]);
  const { client } = cluster.front;
  const [replies, delays, readers]: [Reply[], number[], Promise<number>[]] = [[], [], []];
  cluster.model.answer = () => (reply) => replies.push(reply);
  const start = async (): Promise<void> => {
    const { runId } = await client.call("startRun", {
      query: { session: "none" },
      body: { text: "go", sessionId: "new" },
    });
    readers.push(faultsOf(client, runId, delays).catch(() => DELTAS));
  };
  const restingMib = new Map([...workers, cluster.front].map((each) => [each, residentMib(each.server?.process.pid)]));
  const costsFor = await meterCosts(postgres, workers, cluster.front);
  const began = performance.now();
  while (readers.length < RUNS) await Promise.all(Array.from({ length: STARTED_AT_ONCE }, start));
  const read = Promise.all(readers);
  while (replies.length < RUNS) await Promise.race([read, sleep(20)]);
  const startSeconds = (performance.now() - began) / 1000;
  const costs = await costsFor("each run's start", RUNS);
  const silentFrom = performance.now();
  await sleep(SILENT_SECONDS * 1000);
  costs.push(...(await costsFor("each second in which all are silent", (performance.now() - silentFrom) / 1000)));

  for (let step = 0; step < DELTAS * SLICES; step++) {
    for (let index = step % SLICES; index < RUNS; index += SLICES)
      replies[index]?.text(`${performance.now().toFixed(1)} `);
    await sleep(DELTA_EVERY_MS / SLICES);
  }
  const connections = await postgres.sql("select count(*) from pg_stat_activity where application_name = 'coppice'");
  costs.push(...(await costsFor("each 100 deltas", (RUNS * DELTAS) / 100)));
  for (const reply of replies) reply.finish();
  const faults = (await read).reduce((sum, each) => sum + each);
  costs.push(...(await costsFor("each run's end", RUNS)));
  const mibOf = ({ server }: Product): number => peakMib(server?.process.pid ?? 0);
  const kibForRun = (servers: Product[]): number =>
    (servers.reduce((sum, each) => sum + mibOf(each) - (restingMib.get(each) ?? 0), 0) * 1024) / RUNS;
  return [
    { name: "1,000 runs over two workers, read through a third server: lost", unit: "events", value: faults, limit: 0 },
    { name: "The same: until all are at the model", unit: "s", value: startSeconds },
    { name: "The same, at 2 deltas a second each: median delay", unit: "ms", value: median(delays) },
    {
      name: "The same: p99 delay",
      unit: "ms",
      value: delays.sort((a, b) => a - b)[Math.floor(delays.length * 0.99)] ?? 0,
    },
    { name: "The same: most memory of a worker", unit: "MiB", value: Math.max(...workers.map(mibOf)) },
    { name: "The same: most memory of the third server", unit: "MiB", value: mibOf(cluster.front) },
    { name: "The same: connections to the database", unit: "connections", value: Number(connections) },
    { name: "For each live run: a worker's memory", unit: "KiB", value: kibForRun(workers) },
    { name: "For each live run: the API server's memory", unit: "KiB", value: kibForRun([cluster.front]) },
    ...costs,
  ];
}

export async function measure(): Promise<Figure[]> {
  const postgres = await startPostgres({ syncs: true });
  const cluster = await Cluster.start(postgres.url);
  try {
    return await streamAll(cluster, postgres);
  } finally {
    await cluster.dispose();
    await postgres.stop();
  }
}
