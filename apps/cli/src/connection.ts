import { setTimeout as sleep } from "node:timers/promises";
import { ApiError, Client } from "@coppice/client";
import { type Config, loadConfig, ownerUrl, type RunningServer, startServer } from "@coppice/server";
import { build } from "./build-info.ts";

/** A count rather than a deadline, since the work may run for an hour before it first fails. */
const MOST_FAILURES = 150;
const POLL_MS = 100;
export const EXIT_INTERRUPTED = 130;

/** The home's one server: the one that is running, or else one in this process, on a free port. */
export class Connection {
  #own?: RunningServer;
  #client?: Client;

  private constructor(private readonly config: Config) {}

  static async open(): Promise<Connection> {
    // The default folder is for `serve`; a command names its own.
    return new Connection({ ...(await loadConfig(process.env)), host: "127.0.0.1", port: 0, workspace: undefined });
  }

  /** Opens a connection for `work`, and closes it afterwards. */
  static async with(work: (connection: Connection) => Promise<void>): Promise<void> {
    const connection = await Connection.open();
    await work(connection).finally(() => connection.close());
  }

  /** Does work that is safe to repeat. Another command's server may be starting or stopping, so that is waited out. */
  async use<Result>(work: (client: Client) => Promise<Result>): Promise<Result> {
    for (let failures = 1; ; failures++) {
      try {
        this.#client ??= await this.#connect();
        return await work(this.#client);
      } catch (error) {
        if (this.#own || !(error instanceof ApiError && error.isPassing) || failures > MOST_FAILURES) throw error;
        this.#client = undefined;
        await sleep(POLL_MS);
      }
    }
  }

  /** The server is in this process, and ends with it. */
  get isOwn(): boolean {
    return this.#own !== undefined;
  }

  /** One API call that is safe to repeat. */
  readonly call: Client["call"] = (name, ...input) => this.use((client) => client.call(name, ...input));

  /** A server in this process goes on until the runs of other clients have ended too. */
  async close(): Promise<void> {
    await this.#own?.closeWhenIdle();
  }

  /** Ends the runs of a server in this process as interrupted. */
  async closeNow(): Promise<void> {
    await this.#own?.close();
  }

  exitNow(): Promise<void> {
    return this.closeNow().finally(() => process.exit(EXIT_INTERRUPTED));
  }

  async #connect(): Promise<Client> {
    const { home, token } = this.config;
    this.#own = await startServer(this.config, build);
    const url = this.#own?.url ?? (await ownerUrl(home));
    if (!url)
      throw new ApiError(0, "unreachable", `A process holds the lock of ${home.root} but serves nothing. Stop it.`);
    return new Client({ url, token });
  }
}
