import assert from "node:assert/strict";
import { existsSync, mkdtempSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import {
  messagesOf,
  type NewSessionRequest,
  type RunStreamEvent,
  type SessionEntry,
  SessionResponse,
  sessionIdOfRun,
  textOf,
} from "@coppice/protocol";
import { entryOf } from "@coppice/session";
import type { Product } from "@coppice/testing";
import { LEDGER, LEDGER_END } from "./busy-model.ts";

const plain = <Value>(value: Value): Value => JSON.parse(JSON.stringify(value));

type Word = "work" | "talk" | "delegate" | "remember";
type OnEvent = (event: RunStreamEvent) => unknown;

/** A client of one session. It notes all that the server acknowledges or shows, and later holds the server to it. */
export class Witness {
  /** Texts that the server has accepted. */
  readonly texts: string[] = [];
  readonly #entries = new Map<string, SessionEntry>();
  readonly #events = new Map<string, RunStreamEvent[]>();
  #prompts = 0;

  private constructor(
    readonly product: Product,
    readonly id: string,
    readonly folder: string,
  ) {}

  /** A new session in a folder of the user's own. */
  static async create(product: Product, body: NewSessionRequest = {}): Promise<Witness> {
    const workspace = mkdtempSync(join(product.folder, "own-"));
    writeFileSync(join(workspace, LEDGER), LEDGER_END);
    const { sessionId } = await product.client.call("createSession", { body: { ...body, workspace } });
    return new Witness(product, sessionId, workspace);
  }

  /** The calls that have run. */
  get ledger(): string[] {
    return readFileSync(join(this.folder, LEDGER), "utf8").split("\n").slice(0, -1);
  }

  get unfinishedRuns(): number {
    return [...this.#events.values()]
      .flat()
      .filter((event) => event.type === "run_done" && event.status !== "completed").length;
  }

  /** Not those of its sub-agents. */
  get #ownRuns(): string[] {
    return [...this.#events.keys()].filter((runId) => sessionIdOfRun(runId) === this.id);
  }

  /** A prompt that no other equals. */
  prompt(word: Word) {
    const tools = word === "work" || word === "talk" ? ["edit_file"] : ["edit_file", word];
    return { text: `${word} ${++this.#prompts}`, tools, systemPrompt: "Be brief." };
  }

  async run(word: Word, onEvent?: OnEvent): Promise<RunStreamEvent[]> {
    const body = { sessionId: this.id, ...this.prompt(word) };
    const { runId } = await this.product.client.call("startRun", { body });
    this.texts.push(body.text);
    return this.follow(runId, onEvent);
  }

  async follow(runId: string, onEvent?: OnEvent): Promise<RunStreamEvent[]> {
    const seen: RunStreamEvent[] = [];
    this.#events.set(runId, seen);
    for await (const event of this.product.client.follow(runId, { maxTries: 1 })) {
      seen.push(event);
      const entry = entryOf(event);
      if (entry && sessionIdOfRun(runId) === this.id) this.#entries.set(entry.id, plain(entry));
      await onEvent?.(event);
    }
    return seen;
  }

  async session(): Promise<SessionResponse> {
    return SessionResponse.parse(await this.product.client.call("getSession", { id: this.id }));
  }

  /** What it reads here counts as shown from now on. */
  async checkNothingIsLost(): Promise<void> {
    const { sessions } = await this.product.client.call("listSessions", { query: { limit: 200 } });
    assert.equal(sessions.find(({ id }) => id === this.id)?.busy, false, "The session is not listed as free");
    const { entries, warnings = [] } = await this.session();
    for (const warning of warnings) assert.match(warning, /^Line \d+ .* is damaged|^A restore of files was cut short/);

    const stored = new Map(entries.map((entry) => [entry.id, entry]));
    for (const [id, entry] of this.#entries) assert.deepEqual(stored.get(id), entry, `The entry ${id} is lost`);
    for (const entry of entries) this.#entries.set(entry.id, entry);
    const texts = messagesOf(entries).map((message) => textOf(message));
    for (const text of this.texts)
      assert.equal(texts.filter((each) => each === text).length, 1, `"${text}" is not there exactly once`);

    const started: string[] = [];
    for (const runId of new Set([...this.#ownRuns, ...entries.flatMap(({ runId }) => runId ?? [])])) {
      const events = await this.#checkReplay(runId);
      const announced = events.flatMap((event) => ("entryId" in event ? event.entryId : []));
      const written = entries.filter((entry) => entry.runId === runId).map(({ id }) => id);
      assert.deepEqual(announced, written, "A run's events and its entries differ");
      const children = events.flatMap((event) => (event.type === "subagent" ? event.childRunId : []));
      const all = [events, ...(await Promise.all(children.map((id) => this.#checkReplay(id))))].flat();
      started.push(...all.flatMap((event) => (event.type === "tool_execution_start" ? event.toolCallId : [])));
    }
    assert.deepEqual(this.ledger, [...new Set(this.ledger)], "A tool ran twice");
    for (const id of this.ledger) assert(started.includes(id), `${id} ran with no record of its start`);
  }

  /** By a new message, or by a retry of the last run if that is unfinished. */
  async checkItGoesOn(prefersRetry: boolean): Promise<void> {
    const { client } = this.product;
    const runId = this.#ownRuns.at(-1);
    const done = this.#events.get(runId ?? "")?.at(-1);
    const isRetry = prefersRetry && runId && done?.type === "run_done" && done.status !== "completed";
    const allow: OnEvent = (event) =>
      event.type === "tool_permission" &&
      event.action === "ask" &&
      client.call("answerApproval", { id: event.runId, toolCallId: event.toolCallId, body: { decision: "allow" } });
    const next = isRetry
      ? await this.follow((await client.call("retryRun", { id: runId, body: {} })).runId, allow)
      : await this.run("talk");
    const last = next.at(-1);
    assert.equal(last?.type === "run_done" && last.status, "completed", JSON.stringify(next.slice(-2)));
    assert.deepEqual(this.ledger, [...new Set(this.ledger)], "Going on ran a tool twice");
    await client.call("diff", { id: this.id });
    assert.deepEqual(
      readdirSync(this.folder).filter((name) => name.startsWith(".coppice")),
      [],
      "A draft is left",
    );
  }

  /** Of a session that has been opened since the server started. */
  checkNoLitterInHome(): void {
    const sessions = join(this.product.home, "sessions");
    const inside = (path: string) => (existsSync(join(sessions, path)) ? readdirSync(join(sessions, path)) : []);
    const drafts = inside(".").filter((name) => name.endsWith(".jsonl.new"));
    assert.deepEqual([...drafts, ...inside(".uploads"), ...inside(`${this.id}/forks`)], [], "Litter is left");
  }

  async #checkReplay(runId: string): Promise<RunStreamEvent[]> {
    const seen = this.#events.get(runId) ?? [];
    const events = await this.follow(runId);
    assert.deepEqual(events.slice(0, seen.length), seen);
    for (const [index, { seq }] of events.entries()) assert.equal(seq, index + 1, "A run's events have a gap");
    const { status } = await this.product.client.call("getRun", { id: runId });
    const last = events.at(-1);
    assert.equal(last?.type === "run_done" && last.status, status, "A run's status and its last event differ");
    return events;
  }
}
