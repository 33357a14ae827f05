import { setTimeout as sleep } from "node:timers/promises";
import type { RunStreamEvent } from "@coppice/protocol";
import { Cluster, pausing, startPostgres } from "@coppice/testing";
import { type Figure, median } from "./figure.ts";

const STARTS = 100;
const WARM_UPS = 20;
const LOSSES = 3;
const query = { session: "none" } as const;

async function next(stream: AsyncIterator<RunStreamEvent>, type: RunStreamEvent["type"]): Promise<RunStreamEvent> {
  for (;;) {
    const { done, value } = await stream.next();
    if (done) throw new Error(`The run ended with no ${type}.`);
    if (value.type === type) return value;
  }
}

async function start({ front: { client } }: Cluster, sessionId: string): Promise<AsyncIterator<RunStreamEvent>> {
  const { runId } = await client.call("startRun", { query, body: { text: "go", sessionId } });
  return client.follow(runId);
}

/** From when the request is sent to one server, until the other has made `run_start`. They share a clock. */
async function timesToStart(cluster: Cluster): Promise<number[]> {
  const worker = await cluster.add();
  const { sessionId } = await cluster.front.client.call("createSession", { body: {} });
  const times: number[] = [];
  while (times.length < WARM_UPS + STARTS) {
    const sentAt = Date.now();
    const stream = await start(cluster, sessionId);
    times.push((await next(stream, "run_start")).timestamp - sentAt);
    await next(stream, "run_done");
  }
  await worker.kill("SIGTERM");
  return times.slice(WARM_UPS);
}

/** From the signal until a reader sees the other server ask the model. */
async function timeToTakeOver(cluster: Cluster, signal: NodeJS.Signals): Promise<number> {
  const lost = await cluster.add();
  cluster.model.script(pausing("Half ").step);
  const stream = await start(cluster, "new");
  await next(stream, "message_update");
  const other = await cluster.add();
  // Wait a random time, so that the signal can fall anywhere between two pings.
  await sleep(Math.random() * 1000);
  const signalledAt = performance.now();
  lost.server?.process.kill(signal);
  await next(stream, "model_request");
  const ms = performance.now() - signalledAt;
  await next(stream, "run_done");
  await Promise.all([lost.kill(), other.kill("SIGTERM")]);
  return ms;
}

export async function measure(): Promise<Figure[]> {
  const postgres = await startPostgres({ syncs: true });
  const cluster = await Cluster.start(postgres.url);
  const longest = async (signal: NodeJS.Signals): Promise<number> => {
    const times: number[] = [];
    while (times.length < LOSSES) times.push(await timeToTakeOver(cluster, signal));
    return Math.max(...times);
  };
  try {
    return [
      {
        name: "A queued run starts on another server: median",
        unit: "ms",
        value: median(await timesToStart(cluster)),
        limit: 25,
      },
      {
        name: `Takeover after kill -9: longest of ${LOSSES}`,
        unit: "ms",
        value: await longest("SIGKILL"),
        limit: 2000,
      },
      {
        name: `Takeover after a freeze: longest of ${LOSSES}`,
        unit: "ms",
        value: await longest("SIGSTOP"),
        limit: 7000,
      },
    ];
  } finally {
    await cluster.dispose();
    await postgres.stop();
  }
}
