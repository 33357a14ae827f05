import pg from "pg";
import type { Hold } from "../store.ts";
import { failureOf, isUnavailable, startFailureOf } from "./failures.ts";
import { MIGRATIONS } from "./migrations.ts";
import { Presence } from "./presence.ts";
import { checkedVersion, INTRODUCTION, migrate, type Query } from "./schema.ts";

const CONNECT_MS = 3000;
const MOST_CONNECTIONS = 10;
/** A server that freezes in a transaction must not keep its locks. */
const SESSION_SETTINGS = `${INTRODUCTION}; set idle_in_transaction_session_timeout = '5s'`;

/**
 * Sets a time limit on connecting only. The pool's own limit would also fail queries that wait for a free connection.
 */
class Client extends pg.Client {
  constructor(config?: pg.ClientConfig) {
    super({ ...config, connectionTimeoutMillis: CONNECT_MS, keepAlive: true, fallback_application_name: "coppice" });
    // A lost connection also fails its queries, and is handled there.
    this.on("error", () => undefined);
  }
}

/**
 * One PostgreSQL database. Every method throws `unavailable`, and promptly, while it is away; `unsupported_version`
 * for a write after a newer Coppice has migrated it; and otherwise `storage_failed`.
 */
export class Database {
  /** Exposed for libraries that need a pool. */
  readonly pool: pg.Pool;
  readonly presence = new Presence(() => this.#answers());
  readonly #pooled = new Set<pg.Client>();
  readonly #names = new Map<string, string>();

  private constructor(private readonly url: string) {
    this.pool = new pg.Pool({
      connectionString: url,
      Client,
      max: MOST_CONNECTIONS,
      min: 1,
      onConnect: (client) => client.query(SESSION_SETTINGS),
    });
    this.pool.on("error", () => void this.presence.suspect());
    this.pool.on("connect", (client) => this.#pooled.add(client));
    this.pool.on("remove", (client) => this.#pooled.delete(client));
    // Connections to a host that has vanished would otherwise hang for many minutes.
    this.presence.on("away", () => {
      for (const client of this.#pooled) client.connection.stream.destroy();
    });
  }

  /** Connects, and brings the schema up to date. */
  static async open(url: string): Promise<Database> {
    const database = new Database(url);
    try {
      if (!(await Database.isUpToDate(url))) await database.transaction(migrate);
      return database;
    } catch (error) {
      await database.close();
      throw startFailureOf(error, url);
    }
  }

  /** False if a start would migrate it. Throws if a start would fail. It writes nothing. */
  static async isUpToDate(url: string): Promise<boolean> {
    let client: Client | undefined;
    try {
      const own = new Client({ connectionString: url });
      client = own;
      await own.connect();
      return (await checkedVersion(async (text) => (await own.query(text)).rows)) === MIGRATIONS.length;
    } catch (error) {
      throw startFailureOf(error, url);
    } finally {
      await client?.end();
    }
  }

  /** Throws if it is away, or if a newer Coppice has migrated it. */
  async check(): Promise<void> {
    await checkedVersion(this.query);
  }

  readonly query: Query = (text, values) => this.#ask(async () => (await this.pool.query(text, values)).rows);

  /** For a frequent statement whose plan does not depend on its values: each connection plans it once. */
  readonly prepared: Query = (text, values) => {
    const name = this.#names.get(text) ?? `coppice_${this.#names.size}`;
    this.#names.set(text, name);
    return this.#ask(async () => (await this.pool.query({ name, text, values })).rows);
  };

  /** Like `query`, but it waits while the database is away. The statement must be safe to run twice. */
  readonly patient: Query = (text, values) => this.patiently(() => this.query(text, values));

  /** Like `patient`, for a write. With a hold, it is made only while that lock is held. */
  async write(text: string, values: unknown[], hold?: Hold): Promise<void> {
    if (!hold) return void (await this.patient(text, values));
    await this.patiently(() => this.transaction((query) => query(text, values).then(() => hold.confirm(query))));
  }

  /** `work` must not pause for 5 s between two queries. What it throws is passed on as it is. */
  async transaction<Result>(work: (query: Query) => Promise<Result>): Promise<Result> {
    const client = await this.#take();
    const query: Query = (text, values) => this.#ask(async () => (await client.query(text, values)).rows);
    try {
      await query("begin");
      const result = await work(query);
      await query("commit");
      client.release();
      return result;
    } catch (error) {
      client.release(await query("rollback").then(() => false, Boolean));
      throw error;
    }
  }

  /** A connection outside the pool, as LISTEN and a session's locks need. The caller ends it. */
  connect(): Promise<pg.Client> {
    return this.#ask(async () => {
      const client = new Client({ connectionString: this.url });
      await client.connect();
      await client.query(SESSION_SETTINGS);
      return client;
    });
  }

  /** Tries `work` again whenever it throws `unavailable`, once the database is back. It must be safe to do twice. */
  async patiently<Result>(work: (isRetry: boolean) => Promise<Result>): Promise<Result> {
    for (let isRetry = false; ; isRetry = true) {
      try {
        return await work(isRetry);
      } catch (error) {
        if (!isUnavailable(error) || !(await this.presence.untilWorthTrying())) throw error;
      }
    }
  }

  async close(): Promise<void> {
    this.presence.close();
    if (!this.pool.ending) await this.pool.end();
  }

  #ask<Result>(work: () => Promise<Result>): Promise<Result> {
    return this.presence.watch(work).catch((cause: unknown) => {
      const failure = failureOf(cause);
      if (isUnavailable(failure)) void this.presence.suspect();
      throw failure;
    });
  }

  async #take(): Promise<pg.PoolClient> {
    let taken: Promise<pg.PoolClient> | undefined;
    try {
      return await this.#ask(() => {
        taken = this.pool.connect();
        return taken;
      });
    } catch (error) {
      // The connection may still arrive after the wait was given up, and must then go back to the pool.
      taken?.then((client) => client.release()).catch(() => undefined);
      throw error;
    }
  }

  /**
   * A refused connection still shows that the database is up, unless it is not ready, or is so full that the pool has
   * no connection.
   */
  async #answers(): Promise<boolean> {
    const client = new Client({ connectionString: this.url });
    try {
      await client.connect();
      return true;
    } catch (error) {
      if (!(error instanceof pg.DatabaseError)) return false;
      return error.code === "53300" ? this.#pooled.size > 0 : !error.code?.startsWith("57");
    } finally {
      void client.end();
    }
  }
}
