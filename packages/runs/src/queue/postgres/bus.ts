import { randomUUID } from "node:crypto";
import { EventEmitter } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import type { Database } from "@coppice/store/postgres";
import type { News } from "../queue.ts";
import { Link } from "./link.ts";

/** A NOTIFY payload may have 7,999 bytes, which must also hold the sender's id. */
const MOST_BYTES = 7900;
/** After a large batch the next one waits, so that under load each reader is woken less often and takes more. */
const PAUSE_MS_PER_SIGNAL = 0.2;
const LONGEST_PAUSE_MS = 100;

type Signals = {
  news: [News];
  /** These name a run: its journal has grown, it is over, it has a message, or it has answered one. */
  grew: [string];
  over: [string];
  mail: [string];
  answered: [string];
};

/** JSON arrays that each fit a NOTIFY, with `head` first. A signal is a few ids, so one always fits. */
function payloadsOf(head: string, signals: string[]): string[] {
  const payloads: string[][] = [];
  let room = 0;
  for (const signal of signals) {
    const bytes = Buffer.byteLength(signal) + 1;
    if (bytes > MOST_BYTES) continue;
    if (bytes > room) {
      payloads.push([JSON.stringify(head)]);
      room = MOST_BYTES;
    }
    payloads.at(-1)?.push(signal);
    room -= bytes;
  }
  return payloads.map((items) => `[${items.join(",")}]`);
}

/**
 * Tells all servers what to read, and this server without delay. Signals are not stored, so after a lost connection
 * `reconnected` tells listeners to read everything again.
 */
export class Bus extends EventEmitter<Signals & { reconnected: [] }> {
  readonly #id = randomUUID();
  readonly #link: Link;
  /** A set, so that duplicate signals merge while they wait to be sent. */
  readonly #unsent = new Set<string>();
  #sending?: Promise<void>;

  constructor(database: Database) {
    super();
    this.setMaxListeners(0);
    this.#link = new Link(database, async (query, client) => {
      client.on("notification", ({ payload }) => this.#hear(payload));
      await query("listen coppice");
      this.emit("reconnected");
    });
  }

  open(): Promise<void> {
    return this.#link.open();
  }

  tell<Kind extends keyof Signals>(kind: Kind, ...[about]: Signals[Kind]): void {
    this.#unsent.add(JSON.stringify([kind, about]));
    this.#sending ??= this.#sendAll();
    EventEmitter.prototype.emit.call(this, kind, about);
  }

  async close(): Promise<void> {
    await this.#sending;
    await this.#link.close();
  }

  /** Sent outside any write transaction, since PostgreSQL makes all commits that notify wait for each other. */
  async #sendAll(): Promise<void> {
    await Promise.resolve();
    while (this.#unsent.size) {
      const signals = [...this.#unsent];
      this.#unsent.clear();
      const statement = "select pg_notify('coppice', payload) from unnest($1::text[]) as payload";
      await this.#link.query(statement, [payloadsOf(this.#id, signals)]).catch(() => undefined);
      const pause = Math.min(signals.length * PAUSE_MS_PER_SIGNAL, LONGEST_PAUSE_MS);
      if (pause > 1) await sleep(pause);
    }
    this.#sending = undefined;
  }

  #hear(payload = ""): void {
    let heard: [from: string, ...signals: [keyof Signals, News | string][]];
    try {
      heard = JSON.parse(payload);
    } catch {
      // Ignore a malformed payload: anyone who can connect to the database can send a notification.
      return;
    }
    if (!Array.isArray(heard)) return;
    const [from, ...signals] = heard;
    for (const [kind, about] of from === this.#id ? [] : signals.filter(Array.isArray)) {
      const isStart = typeof about === "object" && about?.type === "run_started";
      EventEmitter.prototype.emit.call(this, kind, isStart ? { ...about, isElsewhere: true } : about);
    }
  }
}
