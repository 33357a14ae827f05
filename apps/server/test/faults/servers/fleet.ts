import assert from "node:assert/strict";
import { mkdtempSync, readFileSync, realpathSync, rmSync, statSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { ApiError, type Client } from "@coppice/client";
import { ModelServer, type PostgresServer, Product, type SentBody, startPostgres } from "@coppice/testing";
import { keepBusy } from "../busy-model.ts";
import type { Dice } from "../dice.ts";

const SERVER_COUNT = 4;
const RETRY_MS = 100;

/** Servers with their own homes on one database, and a way to them as through a load balancer that checks no health. */
export class Fleet {
  /** Words of the model's and events that users were shown. */
  steps = 0;
  /** What happened to the users, by name. */
  readonly counts: Record<string, number> = {};
  readonly servers: Product[] = [];
  readonly malformed: SentBody[];
  /** Commands can write here, and no checkpoint takes that back. */
  readonly #outside = realpathSync(mkdtempSync(join(tmpdir(), "coppice-ledger-")));
  readonly #ledger = join(this.#outside, "ledger");

  private constructor(
    readonly database: PostgresServer,
    private readonly model: ModelServer,
    private readonly dice: Dice,
  ) {
    writeFileSync(this.#ledger, "");
    this.malformed = keepBusy(
      model,
      () => this.steps++,
      (id) => ({
        name: "bash",
        args: { command: `echo ${id} $SERVER | tee -a '${this.#ledger}'; sleep 0.5; echo ${id} > ${id}` },
      }),
    );
  }

  static async start(dice: Dice): Promise<Fleet> {
    const fleet = new Fleet(await startPostgres(), await ModelServer.start(), dice);
    const env = {
      COPPICE_DATABASE_URL: fleet.database.url,
      OPENAI_BASE_URL: fleet.model.url,
      COPPICE_PERMISSIONS: "allow",
      COPPICE_WORKERS: "4",
    };
    const home = {
      "coppice.json": JSON.stringify({
        sandbox: { mounts: [{ path: fleet.#outside, writable: true }], env: ["SERVER"] },
      }),
    };
    for (let index = 0; index < SERVER_COUNT; index++)
      fleet.servers.push(await Product.prepare({ env: { ...env, SERVER: String(index) }, home }));
    await Promise.all(fleet.servers.map((server) => server.serve())).catch((error: unknown) =>
      fleet.dispose().then(() => Promise.reject(error)),
    );
    return fleet;
  }

  /** The commands that have begun, in order, each with its server. Throws if one has twice. */
  readLedger(): Map<string, Product> {
    const ran = new Map<string, Product>();
    for (const [, id, index] of readFileSync(this.#ledger, "utf8").matchAll(/(\S+) (\d)\n/g)) {
      assert(!ran.has(id), `${id} ran twice`);
      ran.set(id, this.servers[Number(index)]);
    }
    return ran;
  }

  get ledgerSize(): number {
    return statSync(this.#ledger).size;
  }

  /** What the database has of a session's unfinished runs, since a rare failure may not come a second time. */
  describe(sessionId: string): Promise<string> {
    const runs = `coppice.active_runs where session_id = '${sessionId}'`;
    const statements = `
      select run_id, status, owner, take, losses, has_started, is_cancelled from ${runs};
      select body, outcome from coppice.run_messages where run_id in (select run_id from ${runs}) order by position;
      select left(event, 200) from coppice.journals join coppice.journal_parts on journal = id,
        string_to_table(events, E'\\n') as event
      where session_id = '${sessionId}' and part > parts - 5
      and exists (select from ${runs} and strpos(run_id, journals.run_id) > 0) order by id, part`;
    return this.database.sql(statements).catch(String);
  }

  count(what: string): void {
    this.counts[what] = (this.counts[what] ?? 0) + 1;
  }

  /** Asks one server after another, until one has answered. */
  async patiently<Result>(ask: (server: Product) => Promise<Result>): Promise<Result> {
    for (; ; await sleep(RETRY_MS)) {
      try {
        return await ask(this.dice.pick(this.servers));
      } catch (error) {
        const isImpatience = error instanceof Error && error.name === "TimeoutError";
        if (!isImpatience && !(error instanceof ApiError && error.isPassing)) throw error;
      }
    }
  }

  readonly call: Client["call"] = (name, ...input) => this.patiently(({ client }) => client.call(name, ...input));

  async dispose(): Promise<void> {
    await Promise.all([...this.servers.map((server) => server.dispose()), this.database.stop()]);
    this.model.close();
    rmSync(this.#outside, { recursive: true });
  }
}
