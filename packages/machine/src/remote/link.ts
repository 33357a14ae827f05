import { type ClientHttp2Session, connect } from "node:http2";
import type { Duplex } from "node:stream";
import { CoppiceError, type MachineState, messageOf } from "@coppice/protocol";
import type * as z from "zod";
import { Status } from "./answers.ts";
import { Calls, channelOn, type OnCall } from "./calls.ts";
import { type Greeting, loaderArguments, shakeHands } from "./handshake.ts";
import type { Setup } from "./program/host.ts";
import { keepAlive, SESSION_OPTIONS, socketTo } from "./wire/session.ts";

/** Time to log in and to send the programs, 8 MB, over a slow line. */
const LONGEST_HANDSHAKE_MS = 120_000;
const [FIRST_RETRY_MS, LAST_RETRY_MS] = [1000, 30_000];
/** A link that nobody has used for this long is not reconnected until somebody needs it. */
const WANTED_MS = 15 * 60_000;
/** An attempt that takes this long to fail was waiting for a machine that does not answer. */
const SLOW_FAILURE_MS = 9000;

/** A `node` process on another machine. */
export interface RemoteProcess {
  /** Its input and output. To destroy it ends the process. */
  stdio: Duplex;
  /** Resolves, with the cause, once it has ended. The cause follows "…cannot be reached: ". */
  ended: Promise<string>;
}

export interface LinkOptions {
  name: string;
  /** The folder under which Coppice keeps its files. `~` is the home on that machine. */
  root: string;
  /** Starts `node` with these arguments. */
  launch(args: string[], signal: AbortSignal): Promise<RemoteProcess>;
  setup(): Setup;
  onChange(): void;
  onCall?: OnCall;
  /** Connecting costs money, so only a real call connects. `find` does not, and a lost link is not reconnected. */
  isCostly?: boolean;
}

export type MachineFacts = Greeting & z.infer<typeof Status>;

export interface Connection {
  session: ClientHttp2Session;
  facts: MachineFacts;
  /** Resolves, with the cause, once it is lost. */
  ended: Promise<string>;
}

/** One lasting connection to another machine. It connects when first needed, and reconnects by itself. */
export class Link extends Calls {
  state: MachineState = "idle";
  /** Why it is unreachable. */
  problem?: string;
  /** As they were when it was last reached. */
  facts?: MachineFacts;
  #connection?: Promise<Connection>;
  #hangUp = new AbortController();
  #retry?: NodeJS.Timeout;
  #retryMs = FIRST_RETRY_MS;
  #wantedAt = 0;
  #session?: ClientHttp2Session;
  /** Remembered, since one step makes several calls in a row, and each would otherwise wait for the same timeout. */
  #slowFailure?: { error: CoppiceError; at: number };

  constructor(private readonly options: LinkOptions) {
    super(
      options.name,
      () => this.#ready(),
      async () => (await this.connect()).session,
      options.onCall,
    );
  }

  /** Throws `machine_unreachable`, with the cause. */
  connect(): Promise<Connection> {
    this.#wantedAt = Date.now();
    const slow = this.#slowFailure;
    if (slow && !this.#connection && Date.now() - slow.at < FIRST_RETRY_MS) return Promise.reject(slow.error);
    this.#connection ??= this.#keep();
    return this.#connection;
  }

  /** The same calls, each of which waits for this check first. */
  after(check: (connection: Connection) => Promise<void>): Calls {
    return new Calls(
      this.name,
      () => this.#ready(),
      async () => {
        const connection = await this.connect();
        await check(connection);
        return connection.session;
      },
      this.options.onCall,
    );
  }

  /** Ends every process there. The next call connects again. */
  async disconnect(): Promise<void> {
    const connection = this.#connection;
    clearTimeout(this.#retry);
    this.#hangUp.abort();
    [this.#hangUp, this.#connection] = [new AbortController(), undefined];
    this.#set("idle");
    await connection?.then(({ ended }) => ended, messageOf);
  }

  #ready(): ClientHttp2Session | undefined {
    return this.state === "ready" ? this.#session : undefined;
  }

  async #keep(): Promise<Connection> {
    const [{ signal }, startedAt] = [this.#hangUp, Date.now()];
    clearTimeout(this.#retry);
    if (this.state === "idle") this.#set("starting");
    try {
      const connection = await this.#dial(signal);
      [this.facts, this.#session, this.#retryMs] = [connection.facts, connection.session, FIRST_RETRY_MS];
      this.#set("ready");
      // A costly machine may have been stopped on purpose.
      const onLost = (): unknown => (this.options.isCostly ? this.disconnect() : this.#lose("the link was lost"));
      connection.session.once("close", () => signal.aborted || onLost());
      return connection;
    } catch (cause) {
      const error = new CoppiceError("machine_unreachable", this.#describe(messageOf(cause)));
      if (signal.aborted) throw error;
      if (Date.now() - startedAt > SLOW_FAILURE_MS) this.#slowFailure = { error, at: Date.now() };
      this.#lose(messageOf(cause));
      throw error;
    }
  }

  async #dial(hangUp: AbortSignal): Promise<Connection> {
    const { launch, root, setup } = this.options;
    const { stdio, ended } = await launch(await loaderArguments(), hangUp);
    const failed = new AbortController();
    const stop = (cause: string): void => {
      failed.abort(new Error(cause));
      stdio.destroy();
    };
    const onHangUp = (): void => stop("Coppice has hung up");
    if (hangUp.aborted) onHangUp();
    hangUp.addEventListener("abort", onHangUp);
    void ended.then(stop).then(() => hangUp.removeEventListener("abort", onHangUp));
    const deadline = setTimeout(stop, LONGEST_HANDSHAKE_MS, "it did not answer within two minutes");
    stdio.on("error", () => undefined);
    try {
      const greeting = await shakeHands(stdio, root, failed.signal);
      const socket = await socketTo(stdio);
      const session = connect("http://machine", { ...SESSION_OPTIONS, createConnection: () => socket });
      session.on("error", () => undefined);
      keepAlive(session, stdio);
      const channel = channelOn(session, "setUp", setup());
      const status = await channel.receive(Status).finally(() => channel.close());
      return { session, facts: { ...greeting, ...status }, ended };
    } catch (error) {
      // If the process is ending, it knows the cause better than its broken pipe does.
      const cause = stdio.destroyed && !failed.signal.aborted ? new Error(await ended) : failed.signal.reason;
      stdio.destroy();
      throw cause ?? error;
    } finally {
      clearTimeout(deadline);
    }
  }

  #lose(cause: string): void {
    this.#connection = undefined;
    this.#set("unreachable", this.#describe(cause));
    if (this.options.isCostly || Date.now() - this.#wantedAt > WANTED_MS) return;
    this.#retry = setTimeout(() => {
      this.#connection ??= this.#keep();
      this.#connection.catch(() => undefined);
    }, this.#retryMs).unref();
    this.#retryMs = Math.min(2 * this.#retryMs, LAST_RETRY_MS);
  }

  #describe(cause: string): string {
    return `The machine "${this.name}" cannot be reached: ${cause.replace(/\.$/, "")}.`;
  }

  #set(state: MachineState, problem?: string): void {
    if (state === this.state && problem === this.problem) return;
    [this.state, this.problem] = [state, problem];
    this.options.onChange();
  }
}
