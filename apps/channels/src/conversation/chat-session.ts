import { setTimeout as sleep } from "node:timers/promises";
import type { Client } from "@coppice/client";
import { hasCode, type RunSummary } from "@coppice/protocol";
import type { Memory } from "../memory.ts";

const POLL_MS = 100;
/** A session is busy with no run to steer only for a moment: while a run is closing, or files are being restored. */
const MOST_POLLS = 300;
const FORKS_RUNNING = "This session is busy with forks that were started on the page. Send this again after them.";

/** The session that belongs to a chat: the one last made under the chat's key, unless the chat has left it. */
export class ChatSession {
  constructor(
    private readonly client: Client,
    private readonly memory: Memory,
    private readonly key: string,
  ) {}

  async find(): Promise<string | undefined> {
    const { sessions } = await this.client.call("listSessions", { query: { key: this.key, limit: 10_000 } });
    // Sort by creation: the list's own order would bring back an earlier session that was since used on the page.
    const [last] = sessions.toSorted((a, b) => b.createdAt.localeCompare(a.createdAt));
    return last && !this.memory.has("leftSessions", last.id) ? last.id : undefined;
  }

  async findOrCreate(): Promise<string> {
    return (await this.find()) ?? this.#create();
  }

  async renew(): Promise<void> {
    const id = await this.find();
    await this.#create();
    if (id !== undefined) await this.memory.add("leftSessions", id);
  }

  /** Gives the runs that it stopped. */
  async stop(): Promise<string[]> {
    const id = await this.find();
    const runs = id === undefined ? [] : await this.#activeRuns(id);
    await Promise.all(runs.map(({ runId }) => this.client.call("cancelRun", { id: runId })));
    return runs.map(({ runId }) => runId);
  }

  /** Starts a run, or steers the one that is going on. Gives that run, or nothing if it has been answered before. */
  async tell(text: string, requestId: string): Promise<string | undefined> {
    const known = await this.client.call("findRequest", { id: requestId }).catch((error: unknown) => {
      if (!hasCode(error, "not_found")) throw error;
    });
    if (known) return this.memory.has("begun", requestId) ? known.runId : undefined;
    await this.memory.add("begun", requestId);
    const sessionId = await this.findOrCreate();
    for (let polls = 0; ; polls++) {
      try {
        return (await this.client.call("startRun", { body: { sessionId, text, requestId } })).runId;
      } catch (error) {
        if (!hasCode(error, "session_busy") || polls === MOST_POLLS) throw error;
      }
      const runId = await this.#steer(sessionId, text, requestId);
      if (runId) return runId;
      await sleep(POLL_MS);
    }
  }

  async #steer(sessionId: string, text: string, requestId: string): Promise<string | undefined> {
    const [run] = await this.#activeRuns(sessionId);
    if (run?.forkId) throw new Error(FORKS_RUNNING);
    try {
      return run && (await this.client.call("steerRun", { id: run.runId, body: { text, requestId } })).runId;
    } catch (error) {
      if (hasCode(error, "run_over")) return undefined;
      throw error;
    }
  }

  async #activeRuns(id: string): Promise<RunSummary[]> {
    return (await this.client.call("sessionOverview", { id })).activeRuns;
  }

  async #create(): Promise<string> {
    return (await this.client.call("createSession", { body: { key: this.key }, query: { session: "none" } })).sessionId;
  }
}
