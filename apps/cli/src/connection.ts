import { setTimeout as sleep } from "node:timers/promises";
import { ApiError, Client } from "@coppice/client";
import { USER_TOKEN_PREFIX } from "@coppice/protocol";
import { type Config, loadConfig, ownerUrl, type RunningServer, startServer } from "@coppice/server";
import { build } from "./build-info.ts";

/** A count rather than a deadline, since the work may run for an hour before it first fails. */
const MOST_FAILURES = 150;
const POLL_MS = 100;
export const EXIT_INTERRUPTED = 130;

/**
 * Connects to the server at COPPICE_URL, or else the home's running server, or else starts one in this process on a
 * free port.
 */
export class Connection {
  #own?: RunningServer;
  #client?: Client;
  #hasAnswered = false;

  private constructor(private readonly config: Config) {}

  static async open(): Promise<Connection> {
    const config = await loadConfig(process.env);
    // A server in this process must leave the terminal to the command, and has no proxy to drain for.
    const passing = { host: "127.0.0.1", port: 0, logFormat: "text", drainMs: 0, metricsToken: undefined } as const;
    // On this machine the default folder is for `serve`; a command names its own.
    return new Connection({ ...config, ...passing, workspace: config.machine && config.workspace });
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
        const result = await work(this.#client);
        this.#hasAnswered = true;
        return result;
      } catch (error) {
        if (
          this.#own ||
          (this.#url && !this.#hasAnswered) ||
          !(error instanceof ApiError && error.isPassing) ||
          failures > MOST_FAILURES
        )
          throw error;
        this.#client = undefined;
        await sleep(POLL_MS);
      }
    }
  }

  /** The server is in this process, and ends with it. */
  get isOwn(): boolean {
    return this.#own !== undefined;
  }

  /** Whether a session can work in this command's folder. Otherwise it gets a managed workspace. */
  get sharesFolders(): boolean {
    return !this.#url && !this.#isUser;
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

  get #url(): string | undefined {
    return this.config.variables.COPPICE_URL;
  }

  get #isUser(): boolean {
    return this.config.token?.startsWith(USER_TOKEN_PREFIX) ?? false;
  }

  async #connect(): Promise<Client> {
    const { home, token } = this.config;
    if (!this.sharesFolders) {
      const url = this.#url;
      if (url && /^https?:\/\//.test(url) && URL.canParse(url)) return new Client({ url, token });
      if (url) throw new Error("COPPICE_URL must be an http or https URL, such as https://coppice.example.com.");
      const running = await ownerUrl(home);
      if (running) return new Client({ url: running, token });
      throw new Error("COPPICE_TOKEN is a user's. Set COPPICE_URL to the server that it is for.");
    }
    // A short-lived command runs only its own jobs from a shared queue.
    this.#own = await startServer({ ...this.config, workers: this.config.workers && "own" }, build);
    const url = this.#own?.url ?? (await ownerUrl(home));
    if (!url)
      throw new ApiError(0, "unreachable", `A process holds the lock of ${home.root} but serves nothing. Stop it.`);
    return new Client({ url, token });
  }
}
