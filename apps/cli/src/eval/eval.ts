import { setTimeout as sleep } from "node:timers/promises";
import { ApiError, type Client } from "@coppice/client";
import { counted, type Experiment, messageOf } from "@coppice/protocol";
import { Connection } from "../connection.ts";
import { exitBy } from "../record/foreground.ts";
import { originOf, say } from "../record/report.ts";
import { printError } from "../terminal.ts";
import { gateOf, NOT_GRADED } from "./gate.ts";
import { writeJunit } from "./junit.ts";
import { OwnAgents } from "./own-agents.ts";
import { ProgressBar } from "./progress-bar.ts";
import { type Overrides, readSuite, type Suite } from "./suite/suite.ts";
import { printSummary } from "./summary.ts";

const POLL_MS = { least: 50, most: 500 };
const SIGNALS = ["SIGINT", "SIGTERM", "SIGHUP"] as const;

export interface EvalOptions {
  repeat?: string;
  minPass?: string;
  maxCost?: string;
  junit?: string;
  machine?: string;
}

function numberOf(given: string, isValid: (value: number) => boolean, rule: string): number {
  const value = given.trim() ? Number(given.replace(/%$/, "e-2")) : Number.NaN;
  if (!Number.isFinite(value) || !isValid(value)) throw new Error(`${rule}, not ${JSON.stringify(given)}.`);
  return value;
}

function overridesOf({ repeat, maxCost, machine }: EvalOptions): Overrides {
  const isCount = (value: number): boolean => Number.isInteger(value) && value >= 1 && value <= 1000;
  return {
    ...(machine !== undefined && { machine }),
    ...(repeat !== undefined && {
      repeats: numberOf(repeat, isCount, "--repeat must be a whole number from 1 to 1000"),
    }),
    ...(maxCost !== undefined && {
      maxCost: numberOf(maxCost, (value) => value > 0, "--max-cost must be US dollars above 0, such as 2.50"),
    }),
  };
}

/** Follows an experiment to its end. If this command is stopped or fails, the experiment is cancelled. */
async function follow(
  connection: Connection,
  client: Client,
  suite: Suite,
  id: string,
  interrupted: AbortSignal,
): Promise<void> {
  const [over, bar] = [new AbortController(), new ProgressBar()];
  const stop = (): void => over.abort();
  interrupted.addEventListener("abort", stop);
  const workers = new OwnAgents(client, suite, id, over.signal, (warning) => {
    bar.clear();
    say(warning, "yellow");
  }).workers();
  const began = Date.now();
  const watch = async (): Promise<void> => {
    while (!interrupted.aborted && !over.signal.aborted) {
      const experiment = await connection.call("getExperiment", { id, query: { trials: "none" } });
      bar.show(experiment);
      if (experiment.status !== "running") return;
      // Each look costs the server a pass over all trials, so they are rare until the end is near.
      const { finished, planned } = experiment;
      const msLeft = ((Date.now() - began) * (planned - finished)) / Math.max(1, finished);
      await sleep(Math.max(POLL_MS.least, Math.min(POLL_MS.most, msLeft / 2)));
    }
  };
  const watching = watch();
  try {
    await Promise.race([watching, ...workers]);
  } catch (error) {
    if (!interrupted.aborted) throw error;
  } finally {
    stop();
    await Promise.allSettled([watching]);
    await connection.call("cancelExperiment", { id }).catch(() => undefined);
    await Promise.allSettled(workers);
    bar.clear();
  }
}

async function runSuite(connection: Connection, suite: Suite, interrupted: AbortSignal): Promise<Experiment> {
  const { cases, variants, repeats = 1 } = suite.spec;
  // Starting an experiment is not safe to repeat, so only the search for the server is retried.
  const client = await connection.use((client) => client.call("health", {}).then(() => client));
  const { experimentId: id } = await client.call("startExperiment", { body: suite.spec }).catch((error: unknown) => {
    throw error instanceof ApiError && error.status ? new Error(suite.locate(error.message)) : error;
  });
  const factors = [counted(cases.length, "case"), counted(variants.length, "variant"), counted(repeats, "repeat")];
  const url = `${originOf(client)}/experiments/${id}`;
  say(`${counted(cases.length * variants.length * repeats, "trial")}: ${factors.join(" × ")}, at ${url}`);
  await follow(connection, client, suite, id, interrupted);
  return connection.call("getExperiment", { id });
}

async function judge(file: string, options: EvalOptions): Promise<number> {
  const { junit, minPass: rate } = options;
  const isRate = (value: number): boolean => value >= 0 && value <= 1;
  const minPass = rate === undefined ? rate : numberOf(rate, isRate, "--min-pass must be a rate such as 0.9 or 90%");
  const suite = await readSuite(file, overridesOf(options));
  // Write a placeholder first, so that a bad path fails before any trial runs, and a crash leaves no stale report.
  if (junit) writeJunit(junit, { problem: "It has not finished." });
  const connection = await Connection.open();
  const interrupt = new AbortController();
  for (const signal of SIGNALS)
    process.on(signal, () => (interrupt.signal.aborted ? connection.exitNow() : interrupt.abort(signal)));
  try {
    const experiment = await runSuite(connection, suite, interrupt.signal);
    const gate = gateOf(experiment, minPass);
    printSummary(experiment, gate);
    const page = `/experiments/${experiment.experimentId}`;
    if (connection.isOwn) say(`To see each trial, run \`coppice serve\` and open ${page} there.`);
    else console.log(await connection.use(async (client) => originOf(client) + page));
    if (junit)
      writeJunit(junit, { experiment, problem: experiment.status === "completed" ? undefined : gate.lines[0] });
    return interrupt.signal.aborted ? exitBy(interrupt.signal.reason).code : gate.code;
  } finally {
    await connection.close();
  }
}

export async function evaluate(file: string, options: EvalOptions): Promise<void> {
  process.exitCode = await judge(file, options).catch((error: unknown) => {
    printError(error);
    try {
      if (options.junit) writeJunit(options.junit, { problem: messageOf(error) });
    } catch {
      // Its cause has been printed, or will be at the next try.
    }
    return NOT_GRADED;
  });
}
