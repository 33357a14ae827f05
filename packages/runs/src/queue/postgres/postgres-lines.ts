import { createECDH, hash, randomBytes } from "node:crypto";
import type { Duplex } from "node:stream";
import { setTimeout as sleep } from "node:timers/promises";
import { Batcher, type Database } from "@coppice/store/postgres";
import type { Lines } from "../lines.ts";
import { Line, type Note } from "./line.ts";
import { Link } from "./link.ts";

const CALLS = "coppice_calls";
const CALL_AGAIN_MS = 100;
const PING_MS = 1000;
const MOST_SILENT_PINGS = 5;
const NOTIFY = "select pg_notify(channel, payload) from unnest($1::text[], $2::text[]) as sent (channel, payload)";

const hashOf = (value: string | Buffer): Buffer => hash("sha256", value, "buffer");

/**
 * Lines over NOTIFY, so that servers need no way to reach each other. A recorded agent's key may pass, and must be in no
 * log of the database, so a server's address is a public key, and the bytes are encrypted.
 */
export class PostgresLines implements Lines {
  readonly #keys = createECDH("prime256v1");
  readonly #address = this.#keys.generateKeys("base64url", "compressed");
  readonly #link: Link;
  readonly #answering = new Map<string, (line: Duplex) => void>();
  readonly #calling = new Map<string, (line: Duplex) => void>();
  /** By the other's address and the call's id. */
  readonly #lines = new Map<string, Line>();
  readonly #notes = new Batcher<[channel: string, payload: string], never>(async (notes) => {
    await this.#link.once(NOTIFY, [notes.map(([channel]) => channel), notes.map(([, payload]) => payload)]);
    return new Map<number, never>();
  });
  #opened?: Promise<void>;
  #pings?: NodeJS.Timeout;

  constructor(private readonly database: Database) {
    this.#link = new Link(database, async (query, client) => {
      client.on("notification", ({ payload = "" }) => this.#hear(payload));
      await query(`listen ${CALLS}; listen "${this.#address}"`);
    });
  }

  answer(name: string, take: (line: Duplex) => void): () => void {
    const key = hashOf(name).toString("base64");
    this.#answering.set(key, take);
    this.#open().catch(() => undefined);
    return () => this.#answering.get(key) === take && this.#answering.delete(key);
  }

  async call(name: string, signal: AbortSignal): Promise<Duplex> {
    await this.#open();
    const id = randomBytes(9).toString("base64");
    const answered = new Promise<Duplex>((resolve) => this.#calling.set(id, resolve));
    try {
      for (;;) {
        signal.throwIfAborted();
        void this.#notify(CALLS, id, "call", hashOf(name).toString("base64"));
        const line = await Promise.race([answered, sleep(CALL_AGAIN_MS)]);
        if (line && !signal.aborted) return line;
        line?.destroy();
      }
    } finally {
      this.#calling.delete(id);
    }
  }

  async close(): Promise<void> {
    clearInterval(this.#pings);
    for (const line of this.#lines.values()) line.hangUp();
    // Notifications are sent in order, so once this one has gone, so have the hang-ups.
    await this.#notify(this.#address, "", "ping");
    await this.#link.close();
  }

  /** Opened at first use, since it takes up a database connection. */
  #open(): Promise<void> {
    this.#pings ??= setInterval(() => {
      for (const line of this.#lines.values())
        if (++line.silentPings > MOST_SILENT_PINGS) line.hangUp();
        else void line.send("ping");
    }, PING_MS).unref();
    this.#opened ??= this.database
      .patiently(() => this.#link.open())
      .catch((error: unknown) => {
        this.#opened = undefined;
        throw error;
      });
    return this.#opened;
  }

  #notify(channel: string, id: string, note: Note, body = ""): Promise<unknown> {
    return this.#notes.add([channel, `${this.#address} ${id} ${note} ${body}`]).catch(() => undefined);
  }

  #hear(payload: string): void {
    const [from = "", id = "", note, body = ""] = payload.split(" ");
    if (from === this.#address) return;
    const known = this.#lines.get(`${from} ${id}`);
    try {
      if (known) {
        known.silentPings = 0;
        if (note === "data") known.receive(body);
        if (note === "end") known.hangUp();
      } else if (note === "call") {
        this.#answering.get(body)?.(this.#connect(from, id, "accept"));
      } else if (note === "accept") {
        const [line, take] = [this.#connect(from, id, "ping"), this.#calling.get(id)];
        this.#calling.delete(id);
        if (take) take(line);
        else line.destroy();
      }
    } catch {
      // A piece was lost in a break, or is from someone else: anyone who can connect to the database can notify.
      known?.hangUp();
    }
  }

  #connect(other: string, id: string, greeting: Note): Line {
    const line = new Line(
      hashOf(this.#keys.computeSecret(other, "base64url")),
      (note, body) => this.#notify(other, id, note, body),
      () => this.#lines.delete(`${other} ${id}`),
    );
    this.#lines.set(`${other} ${id}`, line);
    void line.send(greeting);
    return line;
  }
}
