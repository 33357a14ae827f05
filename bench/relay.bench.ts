// It sends chunks with OpenAI's fields, each with one word, or twenty characters of a `write_file` call, which all but
// the floor then run and answer. CPU time covers all of a server's threads. The servers take turns for three rounds of
// warm-up and nine more, and the medians count; one that has used ten seconds gets no more rounds.
//
// Coppice merges the deltas of one network read, so pacing matters. Each flushed: every delta is a write of its own,
// with no pause between them. In a burst: the model fills the socket's buffer, and so the floor makes few system calls.
import { once } from "node:events";
import { setImmediate as nextTurn } from "node:timers/promises";
import { Product, type Reply } from "@coppice/testing";
import { type Figure, median } from "./figure.ts";
import { cpuMs } from "./process-usage.ts";
import { FLOOR, OURS, PEERS, type Relay, type RelayName, readDeltas, sendDelta, startRelay } from "./relays.ts";

const WARM_UP = 3;
const ROUNDS = 9;
/** A relay that has used this much CPU on a row is given no more rounds. */
const ENOUGH_MS = 10_000;
const WORDS = Array.from({ length: 20_000 }, (_, index) => `w${index % 1000} `);
const LINE = 'export const greeting = { text: "hello" };\n';
const ARGUMENTS = JSON.stringify({ path: "big.ts", content: LINE.repeat(200_000 / LINE.length) });

interface Work {
  name: string;
  limit: number;
  deltas: object[];
  finishReason: string;
  expected: string;
}

const TEXT: Work = {
  name: "Relay 20,000 deltas",
  limit: 2,
  deltas: WORDS.map((content) => ({ content })),
  finishReason: "stop",
  expected: WORDS.join(""),
};

const TOOL_CALL: Work = {
  name: "Relay 200 KB of tool arguments",
  limit: 2.5,
  deltas: [
    { index: 0, id: "call_0", type: "function", function: { name: "write_file", arguments: "" } },
    ...(ARGUMENTS.match(/.{1,20}/g) ?? []).map((piece) => ({ index: 0, function: { arguments: piece } })),
  ].map((call) => ({ tool_calls: [call] })),
  finishReason: "tool_calls",
  expected: ARGUMENTS,
};

/** Node joins the writes of one turn of its event loop, so only a wait for the next turn flushes each delta. */
type Pacing = "each flushed" | "in a burst";

async function play({ deltas, finishReason }: Work, pacing: Pacing, reply: Reply): Promise<void> {
  for (const delta of deltas) {
    if (!sendDelta(reply, delta)) await once(reply.response, "drain");
    else if (pacing === "each flushed") await nextTurn();
  }
  reply.finish(finishReason);
}

async function cpuOfRound(relay: Relay, { expected }: Work): Promise<number> {
  let received = "";
  const before = cpuMs(relay.pid);
  await readDeltas(relay, (delta) => {
    received += delta;
  });
  if (!received.startsWith(expected)) throw new Error(`${relay.url} relayed something else: ${received.slice(0, 200)}`);
  return cpuMs(relay.pid) - before;
}

async function compare(work: Work, pacing: Pacing): Promise<Figure> {
  const product = await Product.prepare({ env: { COPPICE_CONTEXT_WINDOW: "1000000" } });
  product.model.answer = ({ messages }) => {
    product.model.requests.length = 0;
    return messages?.at(-1)?.role === "tool" ? "Done." : (reply) => play(work, pacing, reply);
  };
  const entrants = new Map<RelayName, { relay: Relay; times: number[] }>();
  try {
    for (const name of [FLOOR, OURS, ...PEERS] as const)
      entrants.set(name, { relay: await startRelay(name, product), times: [] });
    for (let round = 0; round < WARM_UP + ROUNDS; round++) {
      for (const { relay, times } of entrants.values()) {
        if (times.reduce((sum, time) => sum + time, 0) < ENOUGH_MS) times.push(await cpuOfRound(relay, work));
      }
    }
    const cpuOf = (name: RelayName): number => {
      const times = entrants.get(name)?.times ?? [];
      return median(times.slice(Math.min(WARM_UP, times.length - 1)));
    };
    const peers = Object.fromEntries(PEERS.map((peer) => [peer, cpuOf(peer)]));
    const { name, limit } = work;
    return {
      name: `${name}, ${pacing}: server CPU`,
      unit: "ms",
      value: cpuOf(OURS),
      floor: cpuOf(FLOOR),
      limit,
      peers,
    };
  } finally {
    for (const { relay } of entrants.values()) await relay.stop();
    await product.dispose();
  }
}

export async function measure(): Promise<Figure[]> {
  const figures: Figure[] = [];
  for (const pacing of ["each flushed", "in a burst"] as const) {
    for (const work of [TEXT, TOOL_CALL]) figures.push(await compare(work, pacing));
  }
  return figures;
}
