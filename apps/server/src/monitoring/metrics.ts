// No label takes its value from a user: not a model's name, which is free text, and no id.
import type { Server } from "node:http";
import { setTimeout as sleep } from "node:timers/promises";
import { FinalStatus } from "@coppice/protocol";
import { Counter, collectDefaultMetrics, Gauge, Histogram, Registry } from "prom-client";
import type { Parts } from "../parts.ts";
import { openStreams } from "../sse.ts";
import { onAnswered } from "./requests.ts";

const SECONDS = [0.005, 0.025, 0.1, 0.5, 2.5, 10, 60, 300, 1800];
const RUN_STATES = ["queued", "starting", "running", "waiting"];
/** A short limit, since metrics are needed most when the database does not answer. */
const COUNT_MS = 2000;

/** Makes metrics in one registry. */
class Meters {
  readonly registry = new Registry();

  counter(name: string, help: string, ...labelNames: string[]): Counter {
    return new Counter({ name: `coppice_${name}_total`, help, labelNames, registers: [this.registry] });
  }

  seconds(name: string, help: string, ...labelNames: string[]): Histogram {
    const registers = [this.registry];
    return new Histogram({ name: `coppice_${name}_seconds`, help, labelNames, buckets: SECONDS, registers });
  }

  /** `read` gives one value at each scrape, or one for each `state`. */
  gauge(name: string, help: string, read: () => number | Promise<Record<string, number>>): void {
    const gauge: Gauge = new Gauge({
      ...{ name: `coppice_${name}`, help, labelNames: ["state"], registers: [this.registry] },
      async collect() {
        const values = await read();
        gauge.reset();
        if (typeof values === "number") gauge.set(values);
        else for (const [state, value] of Object.entries(values)) gauge.set({ state }, value);
      },
    });
  }
}

function meterRuns(meters: Meters, { runSteps, backend: { queue, database } }: Parts): void {
  meters.gauge("runs", "Runs that are not over, on all servers. Those in the state queued are the queue.", async () => {
    const late = sleep(COUNT_MS, undefined, { ref: false });
    const runs = !database?.presence.isAway && (await Promise.race([queue.active(), late]).catch(() => undefined));
    if (!runs) return {};
    return Object.fromEntries(RUN_STATES.map((state) => [state, runs.filter(({ status }) => status === state).length]));
  });
  if (queue.workers) {
    meters.gauge("workers", "How many jobs this server takes at once.", () => queue.workers?.count ?? 0);
    meters.gauge("workers_in_use", "How many it has.", () => queue.workers?.inUse ?? 0);
  }
  const wait = meters.seconds("queue_wait", "From the queueing of a run to its start on this server.");
  const ended = meters.counter("runs_ended", "Runs that ended on this server.", "outcome");
  const takeovers = meters.counter("takeovers", "Runs that this server went on with after another.");
  const left = meters.counter("runs_left", "Runs that this server gave back to the queue.", "why");
  // Prometheus sees no increase in a series that begins at 1.
  for (const outcome of FinalStatus.options) ended.inc({ outcome }, 0);
  for (const why of ["stopping", "failure"]) left.inc({ why }, 0);
  runSteps
    .on("started", (_run, { waitedMs }) => wait.observe(waitedMs / 1000))
    .on("taken_over", () => takeovers.inc())
    .on("ended", (_run, { status }) => ended.inc({ outcome: status }))
    .on("left", (_run, { why }) => left.inc({ why }))
    .on("not_started", () => left.inc({ why: "failure" }));
}

function meterModels(meters: Meters, { models }: Parts): void {
  const calls = meters.counter("model_calls", "Calls to models, each try apart.", "provider", "outcome");
  const duration = meters.seconds("model_call", "From a call to the end of its reply.", "provider");
  const tokens = meters.counter("model_tokens", "Those of the type cached are part of the input.", "provider", "type");
  const cost = meters.counter("model_cost_dollars", "Of the calls whose price is known.", "provider");
  models.wrap = (model) => ({
    ...model,
    async *stream(request, context) {
      const provider = model.sentTo?.provider ?? model.name;
      const stopTimer = duration.startTimer({ provider });
      let outcome = "cancelled";
      try {
        for await (const chunk of model.stream(request, context)) {
          if (chunk.kind === "finish") {
            outcome = "completed";
            for (const type of ["input", "output", "cached"] as const)
              tokens.inc({ provider, type }, Math.max(0, chunk.usage?.[type] || 0));
            cost.inc({ provider }, Math.max(0, chunk.usage?.cost || 0));
          }
          yield chunk;
        }
      } catch (error) {
        if (!context.signal.aborted) outcome = "failed";
        throw error;
      } finally {
        stopTimer();
        calls.inc({ provider, outcome });
      }
    },
  });
}

function meterRequests(meters: Meters, server: Server): void {
  meters.gauge("open_streams", "Streams of events that are being read.", () => openStreams.size);
  const requests = meters.counter("http_requests", "Requests that are over.", "method", "route", "status");
  const duration = meters.seconds("http_request", "From a request to the end of its answer, but for streams.", "route");
  onAnswered(server, ({ method, route, status, ms, isStream }) => {
    requests.inc({ method, route, status });
    if (!isStream) duration.observe({ route }, ms / 1000);
  });
}

function meterDatabase(meters: Meters, { backend: { database } }: Parts): void {
  if (!database) return;
  const { pool, presence } = database;
  meters.gauge("database_up", "0 while the database is away.", () => Number(!presence.isAway));
  meters.gauge("database_connections", "Those of the pool.", async () => ({
    idle: pool.idleCount,
    in_use: pool.totalCount - pool.idleCount,
  }));
  meters.gauge("database_waiting", "Queries that wait for a connection.", () => pool.waitingCount);
}

/** Counts from now on. */
export function startMetrics(parts: Parts, server: Server): Registry {
  const meters = new Meters();
  collectDefaultMetrics({ register: meters.registry });
  meterRuns(meters, parts);
  meterModels(meters, parts);
  meterRequests(meters, server);
  meterDatabase(meters, parts);
  return meters.registry;
}
