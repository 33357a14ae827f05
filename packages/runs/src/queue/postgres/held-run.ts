import { sessionIdOfRun } from "@coppice/protocol";
import type { Lease, RunMessage, SharedLease } from "../queue.ts";
import { leaseLost } from "../queue.ts";
import type { Bus } from "./bus.ts";

/** How long an answer that came during a takeover waits for the run to ask again. */
const ASK_AGAIN_MS = 3000;

export interface Claim {
  runId: string;
  /** The id of the server that claimed it. */
  owner: string;
  /** Counts the times that the run was claimed. Only the last claim may change its row. */
  take: number;
  losses: number;
  isCancelled: boolean;
  hasStarted: boolean;
  /** JSON, with this run alone. Null for a run that was never queued. */
  job: string | null;
}

export type Change = "running" | "waiting" | "over" | "stopping" | "failure";

export interface Keeper {
  bus: Bus;
  /** Never rejects. */
  change(run: HeldRun, to: Change): Promise<void>;
  /** Resolves once it is known which runs this server still has. */
  whenSure(): Promise<void> | undefined;
  mailbox: { deliver(run: HeldRun): Promise<void>; settled(runId: string): Promise<void> };
}

/** This server's lease on one row of `active_runs`. */
export class HeldRun implements Lease, SharedLease {
  readonly shared = this;
  readonly #lost = new AbortController();
  readonly lost = this.#lost.signal;
  readonly runId: string;
  readonly owner: string;
  readonly take: number;
  readonly losses: number;
  readonly isCancelled: boolean;
  /** Resolves once it first waits for the user, or has ended. From then on it takes up no worker. */
  readonly rested: Promise<void>;
  receive?: (message: RunMessage) => Promise<boolean>;
  /** The run was taken over, and may be about to repeat a question that the user has already answered. */
  mayAskAgain: boolean;
  readonly #wasQueued: boolean;
  #status?: "running" | "waiting";
  #rest = (): void => undefined;
  #isOver = false;

  constructor(
    { runId, owner, take, losses, isCancelled, hasStarted, job }: Claim,
    private readonly keeper: Keeper,
  ) {
    [this.runId, this.owner, this.take, this.losses, this.isCancelled] = [runId, owner, take, losses, isCancelled];
    [this.mayAskAgain, this.#wasQueued] = [hasStarted, job !== null];
    this.rested = new Promise((resolve) => {
      this.#rest = resolve;
    });
  }

  async start(receive: (message: RunMessage) => Promise<boolean>): Promise<void> {
    const { runId, keeper } = this;
    this.receive = receive;
    this.#status = "running";
    await keeper.change(this, "running");
    keeper.bus.tell("news", { type: "run_started", runId, sessionId: sessionIdOfRun(runId) });
    this.#announce();
    if (this.mayAskAgain) setTimeout(() => this.#hasAsked(), ASK_AGAIN_MS).unref();
    await keeper.mailbox.deliver(this);
  }

  setStatus(status: "running" | "waiting"): void {
    if (this.#isOver || this.#status === status) return;
    this.#status = status;
    void this.keeper.change(this, status).then(() => this.#announce());
    if (status !== "waiting") return;
    this.#rest();
    this.#hasAsked();
  }

  progress(): void {
    this.keeper.bus.tell("grew", this.runId);
  }

  release(): void {
    this.#end("over");
  }

  giveBack(why: "stopping" | "failure"): void {
    this.#end(this.#wasQueued ? why : "over");
  }

  async confirm(): Promise<void> {
    if (!this.lost.aborted) await this.keeper.whenSure();
    if (this.lost.aborted) throw leaseLost();
  }

  /** Called when the run's row is gone, or belongs to another server. */
  lose(): void {
    this.#isOver = true;
    this.#lost.abort();
    this.#rest();
  }

  /** Undefined until it has started. */
  get status(): "running" | "waiting" | undefined {
    return this.#status;
  }

  get takesMessages(): boolean {
    return !this.#isOver;
  }

  #end(how: Change): void {
    if (this.#isOver) return;
    this.#isOver = true;
    void this.keeper.change(this, how).then(() => {
      this.#announce();
      this.#rest();
    });
  }

  #hasAsked(): void {
    if (!this.mayAskAgain) return;
    this.mayAskAgain = false;
    void this.keeper.mailbox.deliver(this);
  }

  #announce(): void {
    this.keeper.bus.tell("news", { type: "session_changed", sessionId: sessionIdOfRun(this.runId) });
  }
}
