// It sends the same Chat Completions traffic through Coppice and through the plain pipe. A request's time runs to its
// reply's last byte, and is the median of 200, sent 50 ms apart. With no pause, and a model that answers at once, each
// request shares the server's thread with the recording of those before it. CPU time includes storing the reply, and is
// the median of nine rounds after three of warm-up. The burst's ratio falls on either side of its limit from run to
// run.
import { once } from "node:events";
import { readdirSync, statSync } from "node:fs";
import { type IncomingMessage, request } from "node:http";
import { join } from "node:path";
import { setImmediate as nextTurn, setTimeout as sleep } from "node:timers/promises";
import { calling, Product, type Reply } from "@coppice/testing";
import { type Figure, median } from "./figure.ts";
import { cpuMs } from "./process-usage.ts";
import { FLOOR, type Relay, sendDelta, startRelay } from "./relays.ts";

const TOOLS = [{ type: "function", function: { name: "read", parameters: { type: "object" } } }];
const RESULT = "export const total = items.reduce((sum, item) => sum + item.price, 0);\n".repeat(14);
const TURNS_IN_100_KB = 85;
const REQUESTS = 200;
/** Longer than the recorder's backlog waits, and far shorter than any model takes. */
const PAUSE_MS = 50;
const DELTAS = 20_000;

function turn(index: number, result: string): object[] {
  const id = `call_${index}`;
  const call = { id, type: "function", function: { name: "read", arguments: `{"line":${index}}` } };
  return [
    { role: "assistant", content: null, tool_calls: [call] },
    { role: "tool", tool_call_id: id, content: result },
  ];
}

/** Gives the time until the reply's last byte, in ms. */
async function send(url: string, messages: object[]): Promise<number> {
  const body = JSON.stringify({ model: "own", stream: true, tools: TOOLS, messages });
  const start = performance.now();
  const asking = request(url, { method: "POST", headers: { "content-type": "application/json" } }).end(body);
  const [response] = (await once(asking, "response")) as [IncomingMessage];
  if (response.statusCode !== 200) throw new Error(`${url} answered ${response.statusCode}.`);
  await once(response.resume(), "end");
  return performance.now() - start;
}

/** Waits until the recording has this many entries and no run, so that no work is left out of a figure. */
async function recorded({ client }: Product, name: string, entries: number): Promise<string> {
  for (; ; await sleep(20)) {
    const [session] = (await client.call("listSessions", { query: { key: `record:${name}` } })).sessions;
    const overview = session && (await client.call("sessionOverview", { id: session.id }));
    if (overview && !overview.busy && overview.entryCount >= entries) return overview.id;
  }
}

function urlOf(product: Product, name: string): string {
  return `${product.url}/record/${name}/openai/chat/completions`;
}

/** Each request has a new last result, so each adds to the tree. */
async function requestTime(product: Product, pipe: Relay, name: string, pauseMs: number): Promise<[number, number]> {
  product.model.answer = () => {
    product.model.requests.length = 0;
    return "Done.";
  };
  const history = [
    { role: "user", content: "Sum it up." },
    ...Array.from({ length: TURNS_IN_100_KB }, (_, at) => turn(at, RESULT)).flat(),
  ];
  const times: [number[], number[]] = [[], []];
  for (const [side, url] of [urlOf(product, name), pipe.url].entries()) {
    for (let index = 0; index < REQUESTS; index++) {
      times[side]?.push(await send(url, [...history, ...turn(TURNS_IN_100_KB, `${index}`)]));
      if (pauseMs) await sleep(pauseMs);
    }
    await recorded(product, name, history.length + 2 * REQUESTS);
  }
  return [median(times[0]), median(times[1])];
}

async function deltaCpu(product: Product, pipe: Relay, name: string, flushes: boolean): Promise<[number, number]> {
  product.model.answer = () => async (reply: Reply) => {
    for (let index = 0; index < DELTAS; index++) {
      if (!sendDelta(reply, { content: `w${index % 1000} ` })) await once(reply.response, "drain");
      else if (flushes) await nextTurn();
    }
    reply.finish();
  };
  const [ours, floor]: [number[], number[]] = [[], []];
  for (let round = 1; round <= 12; round++) {
    const messages = [{ role: "user", content: `Round ${round}` }];
    const before = [cpuMs(product.server?.process.pid), cpuMs(pipe.pid)] as const;
    await send(urlOf(product, name), messages);
    await sleep(PAUSE_MS);
    await recorded(product, name, 2 * round);
    await send(pipe.url, messages);
    ours.push(cpuMs(product.server?.process.pid) - before[0]);
    floor.push(cpuMs(pipe.pid) - before[1]);
  }
  return [median(ours.slice(3)), median(floor.slice(3))];
}

/** All that a conversation of this many turns stores, in KB. */
async function diskUse(product: Product, turns: number): Promise<number> {
  const name = `turns-${turns}`;
  const messages: object[] = [{ role: "user", content: "Read on." }];
  for (let index = 0; index <= turns; index++) {
    const reply = index < turns ? calling({ name: "read", args: { line: index }, id: `call_${index}` }) : "Done.";
    product.model.answer = () => reply;
    product.model.requests.length = 0;
    await send(urlOf(product, name), messages);
    messages.push(...turn(index, `Line ${index} of the file.`));
  }
  const id = await recorded(product, name, 2 * turns + 2);
  const folder = join(product.home, "sessions", id);
  const files = [
    product.logPath(id),
    ...readdirSync(folder, { recursive: true }).map((path) => join(folder, String(path))),
  ];
  return files.reduce((sum, path) => sum + statSync(path).size, 0) / 1000;
}

export async function measure(): Promise<Figure[]> {
  const product = await Product.start();
  const pipe = await startRelay(FLOOR, product);
  const figure = (name: string, unit: string, [value, floor]: [number, number], limit?: number): Figure => ({
    name,
    unit,
    value,
    floor,
    limit,
  });
  try {
    return [
      figure("A recorded request of 100 KB", "ms", await requestTime(product, pipe, "paced", PAUSE_MS), 2),
      figure("The same, with no pause between requests", "ms", await requestTime(product, pipe, "unpaced", 0), 2),
      figure("Record 20,000 deltas, each flushed: server CPU", "ms", await deltaCpu(product, pipe, "flushed", true), 2),
      figure("Record 20,000 deltas, in a burst: server CPU", "ms", await deltaCpu(product, pipe, "burst", false), 2),
      figure(
        "Disk of 1,000 recorded turns, against ten times that of 100",
        "KB",
        [await diskUse(product, 1000), 10 * (await diskUse(product, 100))],
        1.2,
      ),
    ];
  } finally {
    await pipe.stop();
    await product.dispose();
  }
}
