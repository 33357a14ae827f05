import assert from "node:assert/strict";
import { ApiError, type Client } from "@coppice/client";
import { messagesOf, type RunStreamEvent, type SessionEntry, SessionResponse, textOf } from "@coppice/protocol";
import { entryOf } from "@coppice/session";
import type { Dice } from "../dice.ts";
import type { Fleet } from "./fleet.ts";

/** Shorter than a long freeze, so that a server wakes with a request that another has done meanwhile. */
const PATIENCE_MS = 4000;
const MOST_PATIENCE_MS = 60_000;

export type OnEvent = (event: RunStreamEvent) => unknown;

/** A client of one session, through any server. It notes all that is acknowledged or shown, and holds them to it. */
export class User {
  /** Texts that were accepted. */
  readonly texts: string[] = [];
  /** Texts that were refused. */
  readonly refused: string[] = [];
  /** The workspace as it must be, by path. */
  files = new Map<string, string>();
  readonly uploads = new Map<string, string>();
  /** The workspace as it was at earlier leaves. */
  readonly history: { leafId: string; files: Map<string, string> }[] = [];
  /** Files that may come or go: those of a command that was cut off, or of a request that may yet take effect. */
  readonly unsure = new Set<string>();
  /** It takes no more work. */
  isDone = false;
  readonly #entries = new Map<string, SessionEntry>();
  readonly #events = new Map<string, RunStreamEvent[]>();
  readonly #unchecked = new Set<string>();
  #prompts = 0;

  constructor(
    readonly fleet: Fleet,
    readonly id: string,
    readonly dice: Dice,
  ) {}

  /** A text that no other equals. */
  text(word: string): string {
    return `${word} ${++this.#prompts}`;
  }

  /** For a request with a `requestId`, which is safe to repeat while an earlier try is still under way. */
  impatiently<Result>(ask: (client: Client, signal: AbortSignal) => Promise<Result>): Promise<Result> {
    let patience = PATIENCE_MS / 2;
    return this.fleet.patiently(({ client }) => {
      patience = Math.min(patience * 1.5, MOST_PATIENCE_MS);
      return ask(client, AbortSignal.timeout(Math.round(patience)));
    });
  }

  /** Takes in the files that the run and its sub-agents made. */
  async run(word: string, onEvent?: OnEvent, ending = "completed"): Promise<RunStreamEvent[]> {
    const text = this.text(word);
    const body = { sessionId: this.id, text, requestId: `${this.id} ${text}` };
    const { runId } = await this.impatiently((client, signal) => client.call("startRun", { body, signal }));
    this.texts.push(text);
    const events = await this.follow(runId, onEvent);
    this.checkEnd(events, ending);
    const children = events.flatMap((event) => (event.type === "subagent" ? event.childRunId : []));
    const ofChildren = (await Promise.all(children.map((id) => this.follow(id)))).flat();
    for (const [name, isMade] of this.filesOf([...events, ...ofChildren]))
      if (isMade) this.files.set(name, `${name}\n`);
      else this.unsure.add(name);
    // The model was told that the outcome is unknown. A frozen server's last write may come after the takeover.
    const last = [...this.filesOf(ofChildren)].findLast(([, isMade]) => isMade);
    if (last && JSON.stringify(events).includes("outcome is unknown")) this.unsure.add(last[0]);
    return events;
  }

  /** For each command, whether it is known to have made its file. */
  filesOf(events: RunStreamEvent[]): Map<string, boolean> {
    const ran = this.fleet.readLedger();
    const files = new Map<string, boolean>();
    for (const event of events) {
      if (event.type === "tool_execution_start" && event.toolName === "bash") files.set(event.toolCallId, false);
      if (event.type !== "message_end" || event.message.role !== "toolResult") continue;
      const { toolCallId: id, toolName, isError } = event.message;
      if (toolName !== "bash") continue;
      const text = textOf(event.message);
      assert(files.has(id) || !ran.has(id), `${id} ran with no record of its start`);
      assert(isError || ran.has(id), `${id} has a result, but never ran`);
      if (!isError && !text.includes("may be lost")) files.set(id, true);
      if (text.includes("outcome is unknown")) this.fleet.count("commands cut off");
    }
    return files;
  }

  checkEnd(events: RunStreamEvent[], ending = "completed"): void {
    const last = events.at(-1);
    const status = last?.type === "run_done" ? last.status : "open";
    if (events.some((event) => event.type === "error" && event.code === "given_up")) this.fleet.count("runs given up");
    else assert([ending, "completed"].includes(status), `A run is ${status}: ${JSON.stringify(events.slice(-3))}`);
  }

  async follow(runId: string, onEvent?: OnEvent): Promise<RunStreamEvent[]> {
    const events = await this.#read(runId, async (event) => {
      this.fleet.steps++;
      if (JSON.stringify(event).includes("Its server stopped")) this.fleet.count("runs taken over");
      const entry = entryOf(event);
      if (entry && runId.startsWith(`${this.id}.`)) this.#entries.set(entry.id, JSON.parse(JSON.stringify(entry)));
      await onEvent?.(event);
    });
    this.#events.set(runId, events);
    this.#unchecked.add(runId);
    return events;
  }

  async session(id = this.id): Promise<SessionResponse> {
    return SessionResponse.parse(await this.fleet.call("getSession", { id }));
  }

  /** The workspace, or its checkpoint at an entry. */
  async checkFiles(expected: Map<string, string>, at?: string, unsure = this.unsure): Promise<void> {
    const { files } = await this.fleet.call("listFiles", { id: this.id, query: { at } });
    const sure = (paths: string[]) => paths.filter((path) => !unsure.has(path)).sort();
    const paths = sure(files.map(({ path }) => path));
    assert.deepEqual(paths, sure([...expected.keys()]), `The files at ${at ?? "present"} do not match the log`);
    if (!paths.length) return;
    const input = { id: this.id, path: this.dice.pick(paths), query: { at } };
    const content = await this.fleet.patiently(async ({ client }) =>
      (await client.download("readFile", input)).text().catch(() => Promise.reject(new ApiError(0, "unreachable", ""))),
    );
    assert.equal(content, expected.get(input.path), `${input.path} is not whole`);
  }

  /** Reads the new runs again, or all of them. Gives the leaf. */
  async checkNothingIsLost(runIds: Iterable<string> = this.#unchecked): Promise<string | null> {
    const { entries, leafId } = await this.session();
    const stored = new Map(entries.map((entry) => [entry.id, entry]));
    for (const [id, entry] of this.#entries) assert.deepEqual(stored.get(id), entry, `The entry ${id} is lost`);
    const texts = messagesOf(entries).map((message) => textOf(message));
    for (const text of this.texts)
      assert.equal(texts.filter((each) => each === text).length, 1, `"${text}" is not there exactly once`);
    for (const text of this.refused) assert(!texts.includes(text), `"${text}" was refused, and is there`);
    for (const { id } of entries) assert(this.#entries.has(id), `No stream has shown the entry ${id}`);
    for (const runId of runIds) {
      const events = await this.#read(runId);
      assert.deepEqual(events, this.#events.get(runId), `The events of ${runId} differ on a later read`);
      const { status } = await this.fleet.call("getRun", { id: runId });
      const last = events.at(-1);
      assert.equal(last?.type === "run_done" && last.status, status, `The status of ${runId} is not its last event's`);
    }
    this.#unchecked.clear();
    await this.checkFiles(this.files);
    return leafId;
  }

  async perform(work: (user: User) => Promise<unknown>): Promise<void> {
    await work(this);
    const leafId = await this.checkNothingIsLost();
    if (leafId && !this.history.some((each) => each.leafId === leafId))
      this.history.push({ leafId, files: new Map(this.files) });
  }

  async finish(): Promise<void> {
    await this.checkNothingIsLost(this.#events.keys());
    for (const [id, { length: after }] of this.#events)
      await this.fleet.patiently(async ({ client }) => {
        for await (const { type } of client.follow(id, { after, maxTries: 1 }))
          assert.fail(`${id} has ${type} after its end`);
      });
  }

  /** To its end, through whichever servers last. */
  async #read(runId: string, onEvent?: OnEvent): Promise<RunStreamEvent[]> {
    const events: RunStreamEvent[] = [];
    await this.fleet.patiently(async ({ client }) => {
      for await (const event of client.follow(runId, { after: events.length, maxTries: 1 })) {
        assert.equal(event.seq, events.push(event), `The events of ${runId} have a gap or a repeat`);
        await onEvent?.(event);
      }
    });
    assert.equal(events.at(-1)?.type, "run_done", `The stream of ${runId} has no end`);
    assert.equal(events.filter(({ type }) => type === "run_start").length, 1, `${runId} did not start just once`);
    return events;
  }
}
