// It opens 200 streams in 200 sessions, then sends deltas to them in turn, evenly spread and each flushed. The delay
// runs from the model's write to the reader. The 99th percentile is taken for five rounds of two seconds, after one of
// warm-up, and the median counts. It leaves out the runs' starts and ends; memory, the peak resident size, includes
// them.
import { setTimeout as sleep } from "node:timers/promises";
import { Product, type Reply } from "@coppice/testing";
import { type Figure, median } from "./figure.ts";
import { peakMib } from "./process-usage.ts";
import { FLOOR, OURS, PEERS, type Relay, type RelayName, readDeltas, sendDelta, startRelay } from "./relays.ts";

const STREAMS = 200;
const DELTAS_A_MS = (STREAMS * 50) / 1000;
const ROUND_MS = 2000;
const ROUNDS = 5;

interface Outcome {
  p99: number;
  mib: number;
}

/** Deltas go to the streams in turn, each in a write of its own. A delta's text is the time at which it was sent. */
async function pace(replies: Reply[], ms: number): Promise<void> {
  const start = performance.now();
  const all = ms * DELTAS_A_MS;
  for (let sent = 0; sent < all; await sleep(1)) {
    const due = Math.min(all, (performance.now() - start) * DELTAS_A_MS);
    for (; sent < due; sent++)
      sendDelta(replies[sent % STREAMS] as Reply, { content: `${performance.now().toFixed(2)} ` });
  }
}

async function streamThrough(relay: Relay, { model }: Product): Promise<Outcome> {
  const replies: Reply[] = [];
  model.answer = () => (reply) => replies.push(reply);
  const delays: number[] = [];
  const onDelta = (delta: string): void => {
    const now = performance.now();
    for (const sentAt of delta.trimEnd().split(" ")) delays.push(now - Number(sentAt));
  };
  const reading = Promise.all(Array.from({ length: STREAMS }, () => readDeltas(relay, onDelta)));
  const until = async (isReady: () => boolean): Promise<void> => {
    while (!isReady()) await Promise.race([reading, sleep(5)]);
  };
  const p99Of = async (ms: number): Promise<number> => {
    await pace(replies, ms);
    await until(() => delays.length === ms * DELTAS_A_MS);
    const sorted = delays.splice(0).sort((a, b) => a - b);
    return sorted[Math.floor(sorted.length * 0.99)] ?? Number.NaN;
  };

  await until(() => replies.length === STREAMS);
  const p99s: number[] = [];
  // The first round warms up. A relay that falls two rounds behind is given no more.
  do p99s.push(await p99Of(ROUND_MS));
  while (p99s.length <= ROUNDS && (p99s.at(-1) ?? 0) < 2 * ROUND_MS);
  for (const reply of replies) reply.finish();
  await reading;
  return { p99: median(p99s.length > ROUNDS ? p99s.slice(1) : p99s.slice(-1)), mib: peakMib(relay.pid) };
}

async function outcomeOf(name: RelayName): Promise<Outcome> {
  const product = await Product.prepare();
  const relay = await startRelay(name, product);
  try {
    return await streamThrough(relay, product);
  } finally {
    await relay.stop();
    await product.dispose();
  }
}

export async function measure(): Promise<Figure[]> {
  const floor = await outcomeOf(FLOOR);
  const ours = await outcomeOf(OURS);
  const theirs: [string, Outcome][] = [];
  for (const peer of PEERS) theirs.push([peer, await outcomeOf(peer)]);
  const row = (field: keyof Outcome): Pick<Figure, "value" | "peers"> => ({
    value: ours[field],
    peers: Object.fromEntries(theirs.map(([peer, outcome]) => [peer, outcome[field]])),
  });
  return [
    { name: "200 streams of 50 deltas a second: p99 delay", unit: "ms", ...row("p99"), floor: floor.p99, limit: 4 },
    { name: "The same: most memory", unit: "MiB", ...row("mib"), limit: 200 },
  ];
}
