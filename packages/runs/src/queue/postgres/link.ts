import { setTimeout as sleep } from "node:timers/promises";
import { CoppiceError } from "@coppice/protocol";
import { type Database, failureOf, isUnavailable, type Query, unavailable } from "@coppice/store/postgres";
import pLimit from "p-limit";

/** PostgreSQL ends a link that has been silent for this long, as that of a frozen server is, and frees its locks. */
const SILENCE_MS = 4000;
const PING_MS = 1000;
const RECONNECT_MS = 200;

type Client = Awaited<ReturnType<Database["connect"]>>;

/**
 * A dedicated connection for state that lives on a connection: advisory locks, or LISTEN. It reconnects when it breaks.
 */
export class Link {
  /** Aborts when the present connection breaks. */
  broken = AbortSignal.abort();
  connectedAt = 0;
  #ask?: Query;
  #client?: Client;
  #aliveUntil = 0;
  #closedBy?: Error;

  constructor(
    private readonly database: Database,
    private readonly setUp: (query: Query, client: Client) => Promise<void>,
  ) {}

  /** Whether PostgreSQL still has the connection, for all that can be known. After a freeze it is false at once. */
  get isAlive(): boolean {
    return this.#ask !== undefined && performance.now() < this.#aliveUntil;
  }

  /** Throws `unavailable` while there is no connection. */
  readonly once: Query = (text, values) => this.#ask?.(text, values) ?? Promise.reject(this.#closedBy ?? unavailable());

  /** Waits for a connection. The statement must be safe to run twice. */
  readonly query: Query = (text, values) => this.database.patiently(() => this.once(text, values));

  async open(): Promise<void> {
    await this.#connect();
    void this.#keepAlive();
  }

  /** Statements fail with `reason` from then on. */
  async close(reason: Error = new CoppiceError("shutting_down", "The server is stopping.")): Promise<void> {
    this.#closedBy ??= reason;
    await this.#client?.end();
  }

  async #keepAlive(): Promise<void> {
    while (!this.#closedBy) {
      const work = this.#ask ? this.once("select") : this.#connect();
      await work.catch(() => undefined);
      const pause = this.#ask ? sleep(PING_MS, undefined, { signal: this.broken }) : sleep(RECONNECT_MS);
      await pause.catch(() => undefined);
    }
  }

  async #connect(): Promise<void> {
    const client = await this.database.connect();
    const [broken, inOrder, names] = [new AbortController(), pLimit(1), new Map<string, string>()];
    const end = (): void => {
      if (this.#client === client) this.#ask = undefined;
      broken.abort();
      client.connection.stream.destroy();
    };
    const send = async <Row>(text: string, values?: unknown[]): Promise<Row[]> => {
      const [sentAt, watchdog] = [performance.now(), setTimeout(end, SILENCE_MS)];
      try {
        // The few statements with values come again and again, and take longer to plan than to run.
        if (values && !names.has(text)) names.set(text, `link_${names.size}`);
        const { rows } = await client.query({ name: names.get(text), text, values });
        this.#aliveUntil = sentAt + SILENCE_MS;
        return rows;
      } catch (cause) {
        const failure = broken.signal.aborted ? unavailable(cause) : failureOf(cause);
        if (isUnavailable(failure)) void this.database.presence.suspect();
        throw failure;
      } finally {
        clearTimeout(watchdog);
      }
    };
    const ask: Query = (text, values) => inOrder(() => send(text, values));
    this.#client = client.on("error", end).on("end", end);
    try {
      // Writes on this connection can be worked out again after a crash, so commits need not wait for the disk.
      await ask(`set idle_session_timeout = ${SILENCE_MS}; set synchronous_commit = off`);
      await this.setUp(ask, client);
      if (this.#closedBy || broken.signal.aborted) throw unavailable();
    } catch (error) {
      end();
      throw error;
    }
    [this.#ask, this.broken, this.connectedAt] = [ask, broken.signal, performance.now()];
  }
}
