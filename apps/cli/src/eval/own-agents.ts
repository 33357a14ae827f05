import { setMaxListeners } from "node:events";
import { existsSync } from "node:fs";
import { homedir } from "node:os";
import { setTimeout as sleep } from "node:timers/promises";
import { ApiError, type Client } from "@coppice/client";
import { DEFAULT_CONCURRENCY, hasCode, type ResponseOf } from "@coppice/protocol";
import { agentOf } from "../record/agents.ts";
import { runAgent } from "../record/record.ts";
import { runCaptured } from "./process.ts";
import type { Suite } from "./suite/suite.ts";

const ASK_AGAIN_MS = 1000;
/** If this command is killed, the server gives up its trials after this long. */
const LEASE_SECONDS = 60;
const RENEW_MS = 5000;
/** Behind a proxy, another server takes the place of one that has died within a few seconds. */
const MOST_FAILURES = 8;

type Taken = NonNullable<ResponseOf<"takeTrial">["trial"]>;

/** Runs the trials of the variants that are commands, each recorded into its trial's session. */
export class OwnAgents {
  readonly #warned = new Set<string>();
  /** By session. Each stops its command. */
  readonly #held = new Map<string, AbortController>();
  /** Set by the first trial's folder alone, since a later one may be missing only because its server died. */
  #seesFolders = false;

  constructor(
    private readonly client: Client,
    private readonly suite: Suite,
    private readonly id: string,
    /** Aborts when the experiment is over, and kills the commands. */
    private readonly signal: AbortSignal,
    private readonly warn: (text: string) => void,
  ) {
    setMaxListeners(0, signal);
  }

  /** One for each trial that may run at once, and one that keeps the lease. They end when the signal aborts. */
  workers(): Promise<void>[] {
    const { commands, spec } = this.suite;
    const work = async (): Promise<void> => {
      while (!this.signal.aborted) await this.#next();
    };
    if (!commands.length) return [];
    return [this.#keepLease(), ...Array.from({ length: spec.concurrency ?? DEFAULT_CONCURRENCY }, work)];
  }

  async #keepLease(): Promise<void> {
    const { id, signal } = this;
    while (!signal.aborted) {
      await this.#call("renewLease", { id, body: { seconds: LEASE_SECONDS, held: [...this.#held.keys()] } });
      await sleep(RENEW_MS, undefined, { signal });
    }
  }

  async #next(): Promise<void> {
    const { id, signal } = this;
    const { trial } = await this.#call("takeTrial", { id });
    if (!trial) return sleep(ASK_AGAIN_MS, undefined, { signal });
    this.#seesFolders ||= existsSync(trial.folder);
    if (!this.#seesFolders)
      throw new Error(
        `A variant's command runs here, in a folder that the server makes, but ${trial.folder} is not here. Run this on the server's machine, or without COPPICE_URL.`,
      );
    // A trial is handed out again if the server that had its folder is gone, so stop the earlier command.
    this.#held.get(trial.sessionId)?.abort();
    const replaced = new AbortController();
    this.#held.set(trial.sessionId, replaced);
    await this.#run(trial, AbortSignal.any([signal, replaced.signal])).catch((error: unknown) => {
      if (!replaced.signal.aborted) throw error;
    });
    if (!replaced.signal.aborted) this.#held.delete(trial.sessionId);
  }

  readonly #call: Client["call"] = async (name, ...input) => {
    for (let failures = 1; ; failures++) {
      try {
        return await this.client.call(name, ...input);
      } catch (error) {
        if (!(error instanceof ApiError && error.isPassing) || failures > MOST_FAILURES) throw error;
        await sleep(ASK_AGAIN_MS, undefined, { signal: this.signal });
      }
    }
  };

  async #run({ variant, text, folder, sessionId }: Taken, signal: AbortSignal): Promise<void> {
    const { client, id, suite } = this;
    const { command = [], model, timeout: seconds = 0 } = suite.commands.find(({ name }) => name === variant) ?? {};
    const env = { ...process.env, PWD: folder, COPPICE_TEXT: text, COPPICE_SUITE: suite.folder };
    // The text is added last, so that nothing in it can choose where the requests go.
    const agent = agentOf(command, { env, folder, home: homedir(), isLocal: model === "demo" });
    const argument = text.startsWith("-") ? ` ${text}` : text;
    for (const warning of agent.warnings ?? []) {
      if (!this.#warned.has(warning)) this.warn(warning);
      this.#warned.add(warning);
    }
    const body = { name: agent.name, sessionId, upstreams: model ? undefined : agent.upstreams };
    const { name } = await this.#call("startRecording", { body });
    const output = await runAgent(agent, client, name, (words, variables) =>
      runCaptured([...words, argument], variables, { folder, seconds, signal }),
    );
    await this.#call("endRecording", { name, body: { exitCode: output.exitCode } }).catch((error: unknown) => {
      // The answer to an earlier try was lost.
      if (!hasCode(error, "not_found")) throw error;
    });
    if (signal.aborted) return;
    await this.#call("endTrial", { id, sessionId, body: output }).catch((error: unknown) => {
      // The experiment was stopped meanwhile, or its grader is still at work. Its results will say which.
      if (!(error instanceof ApiError && ["not_waiting", "timeout"].includes(error.code))) throw error;
    });
  }
}
