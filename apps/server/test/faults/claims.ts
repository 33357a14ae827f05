// What a user was told of memories, an experiment and a recording, on one server or on several.
import assert from "node:assert/strict";
import { setTimeout as sleep } from "node:timers/promises";
import { ApiError, type Client } from "@coppice/client";
import { messagesOf, type SessionEntry, SessionResponse, type Trial, textOf } from "@coppice/protocol";
import { post, replyIn } from "../recording-support.ts";

export type Api = Pick<Client, "call">;

export class MemoryClaims {
  /** By text: whether it must be there. One whose change got no answer is not in here. */
  readonly #isThere = new Map<string, boolean>();

  constructor(
    private readonly api: Api,
    private readonly sessionId: string,
  ) {}

  async add(text: string): Promise<string> {
    const { id } = await this.api.call("addMemory", { body: { sessionId: this.sessionId, text } });
    this.#isThere.set(text, true);
    return id;
  }

  async addAndDelete(text: string): Promise<void> {
    const id = await this.add(text);
    this.#isThere.delete(text);
    // An earlier try may have done it.
    await this.api.call("deleteMemory", { id }).catch((error) => error.code === "not_found" || Promise.reject(error));
    this.#isThere.set(text, false);
  }

  /** Also those that the model was told it had kept, by these entries. */
  async check(entries: SessionEntry[]): Promise<void> {
    for (const message of messagesOf(entries))
      if (message.role === "toolResult" && message.toolName === "remember" && !message.isError)
        this.#isThere.set(`Fact_${message.toolCallId}`, true);
    const { memories } = await this.api.call("listMemories", { query: { sessionId: this.sessionId, limit: 10_000 } });
    for (const [text, isThere] of this.#isThere)
      assert.equal(memories.filter((each) => each.text === text).length, Number(isThere), `The memory ${text}`);
  }
}

const PLANNED = 4;

export class ExperimentClaims {
  id?: string;
  readonly #shown = new Map<string, Trial>();

  constructor(private readonly api: Api) {}

  async start(variant: { tools: string[] }, files: Record<string, string> = {}): Promise<void> {
    const cases = ["work 1", "talk 2"].map((text) => ({ text, files }));
    const graders = [{ type: "contains" as const, value: "Working" }];
    const body = { cases, graders, variants: [{ name: "only", ...variant }], repeats: 2, concurrency: 2 };
    this.id = (await this.api.call("startExperiment", { body })).experimentId;
  }

  /** Watches it to its end. Every trial passes in the end, and none that was shown as finished changes. */
  async check(): Promise<void> {
    for (const { id } = this; id; await sleep(100)) {
      const { status, trials = [], variants } = await this.api.call("getExperiment", { id, query: {} });
      const byPlace = new Map(trials.map((trial) => [`${trial.caseId} ${trial.repeat}`, trial]));
      assert.equal(byPlace.size, trials.length, "A trial is counted twice");
      for (const [place, trial] of this.#shown) assert.deepEqual(byPlace.get(place), trial, "A finished trial changed");
      for (const [place, trial] of byPlace) this.#shown.set(place, trial);
      if (status === "running") continue;
      const [{ passed, failed, errors }] = variants;
      // A trial that has lost five servers is an error.
      const givenUp = trials.filter((trial) => JSON.stringify(trial).includes("was given up")).length;
      const expected = ["completed", PLANNED - givenUp, 0, givenUp];
      return assert.deepEqual([status, passed, failed, errors], expected, `${id}: ${JSON.stringify(trials)}`);
    }
  }
}

interface Said {
  role: string;
  content: unknown;
  tool_call_id?: string;
  tool_calls?: { id: string }[];
}

/** An agent that knows nothing of Coppice, and what was shown of its recording. */
export class RecordingClaims {
  readonly #messages: Said[] = [];
  readonly #shown = new Map<string, SessionEntry>();

  constructor(
    private readonly api: Api,
    private readonly name: string,
    /** Gives the reply to a request for this path. */
    private readonly post: (path: string, body: object) => Promise<Said>,
  ) {}

  /** Goes on from where it was stopped, or else with this text, up to an answer. */
  async converse(text: string): Promise<void> {
    const messages = this.#messages;
    if ((messages.at(-1)?.role ?? "assistant") === "assistant") messages.push({ role: "user", content: text });
    const tools = [{ type: "function", function: { name: "price", parameters: { type: "object" } } }];
    while (messages.at(-1)?.role !== "assistant") {
      const body = { model: "own", stream: true, tools, messages };
      const reply = await this.post(`/record/${this.name}/openai/chat/completions`, body);
      const results = (reply.tool_calls ?? []).map(({ id }) => ({
        role: "tool",
        tool_call_id: id,
        content: `${id}: 3`,
      }));
      messages.push(reply, ...results);
      await this.check();
    }
  }

  /** A reply does not wait for its record, so what counts as acknowledged is what was shown. */
  async check(): Promise<SessionResponse | undefined> {
    const { sessions } = await this.api.call("listSessions", { query: { key: `record:${this.name}` } });
    assert(sessions.length < 2, "A recording has two sessions");
    const session = sessions[0] && SessionResponse.parse(await this.api.call("getSession", { id: sessions[0].id }));
    const stored = new Map(session?.entries.map((entry) => [entry.id, entry]));
    for (const [id, entry] of this.#shown) assert.deepEqual(stored.get(id), entry, `The recorded entry ${id} is lost`);
    for (const [id, entry] of stored) this.#shown.set(id, entry);
    const sent = messagesOf([...stored.values()]).flatMap((each) => (each.role === "assistant" ? [] : textOf(each)));
    assert.deepEqual(sent, [...new Set(sent)], `A message of ${this.name} is recorded twice`);
    return session;
  }

  /** Whether all that the agent has sent is in the record. */
  async isWhole(): Promise<boolean> {
    const texts = messagesOf((await this.check())?.entries ?? []).map((message) => textOf(message));
    return this.#messages.every(({ role, content }) => role === "assistant" || texts.includes(String(content)));
  }
}

/** Throws `ApiError` if the reply does not come whole. */
export async function postAsAgent(url: string, body: object): Promise<Said> {
  const lost = (): never => {
    throw new ApiError(0, "unreachable", "Cannot reach the Coppice server.");
  };
  const response = await post(url, body).catch(lost);
  const text = await response.text().catch(lost);
  if (!response.ok) throw new ApiError(response.status, "refused", text);
  return text.includes("[DONE]") ? replyIn(new Response(text)) : lost();
}
