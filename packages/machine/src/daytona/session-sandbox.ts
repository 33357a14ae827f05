import { unlessAborted } from "@coppice/protocol";
import type { Sandbox } from "@daytona/sdk";
import pLimit from "p-limit";
import type { FileCheckpointStore } from "../checkpoints/checkpoint-store.ts";
import type { RemoteProcess } from "../remote/link.ts";
import { RemoteMachine, type RemoteMachineOptions } from "../remote/remote-machine.ts";
import type { Account, SandboxIdentity } from "./account.ts";
import { isLinkedToAnotherServer, launchIn } from "./relay.ts";

const HEARTBEAT_MS = 60_000;
/**
 * These calls last as long as a background command, which is ended when idle. So their end does not count as activity.
 */
const LASTING_CALLS = ["start", "connect"];

export interface SessionSandboxOptions extends Omit<RemoteMachineOptions, "launch" | "isCostly" | "onCall"> {
  node?: string;
  identity(): Promise<SandboxIdentity>;
  /** False once its session has been deleted, perhaps by another server. */
  isWanted(): Promise<boolean>;
}

/** One sandbox in Daytona, as a machine. It is made or started when a call needs it, and stopped when none has for a while. */
export class SessionSandbox {
  readonly machine: RemoteMachine;
  /** A start, a stop and a deletion never overlap. */
  readonly #inTurn = pLimit(1);
  #started?: Sandbox;
  #holds = 0;
  #usedAt = 0;
  #isDeleted = false;
  #idleTimer?: NodeJS.Timeout;
  #heartbeat?: NodeJS.Timeout;

  constructor(
    store: FileCheckpointStore,
    private readonly account: Account,
    private readonly options: SessionSandboxOptions,
  ) {
    this.machine = new RemoteMachine(store, {
      ...options,
      isCostly: true,
      launch: (args, signal) =>
        this.#launch(args, signal).catch((error: unknown) => Promise.reject(new Error(account.causeOf(error)))),
      onCall: (name) => this.hold(!LASTING_CALLS.includes(name)),
      onChange: () => this.#onChange(),
    });
  }

  get isHeld(): boolean {
    return this.#holds > 0;
  }

  /** Whether this object can be dropped without losing anything. */
  get isAtRest(): boolean {
    const { activeCount, pendingCount } = this.#inTurn;
    return this.machine.link.state === "idle" && !this.isHeld && activeCount + pendingCount === 0;
  }

  /** Keeps the sandbox running until the returned function is called. */
  hold(isEndAUse = true): () => void {
    let isOver = false;
    this.#holds++;
    this.#usedAt = Date.now();
    return () => {
      if (isOver) return;
      isOver = true;
      this.#holds--;
      if (isEndAUse) this.#usedAt = Date.now();
      this.#stopWhenIdle();
    };
  }

  /** The next call starts it again. Never rejects: if this fails, Daytona stops it a few minutes later. */
  stop(): Promise<void> {
    return this.#leave((sandbox) => this.account.stop(sandbox));
  }

  /** Deletes a sandbox that holds nothing. The next call creates a new one. Never rejects. */
  giveBack(): Promise<void> {
    return this.#leave((sandbox) => sandbox.delete());
  }

  /** Deletes the sandbox for good, after waiting for any creation that is under way. */
  async delete(): Promise<void> {
    this.#isDeleted = true;
    await this.machine.close();
    await this.#inTurn(async () => {
      this.#started = undefined;
      await this.account.delete(await this.options.identity());
    });
  }

  async #launch(args: string[], signal: AbortSignal): Promise<RemoteProcess> {
    const { identity, isWanted, node, setup } = this.options;
    const refuseUnless = (isAlive: boolean): void => {
      if (!isAlive) throw new Error("the session has been deleted");
    };
    const starting = this.#inTurn(async () => {
      signal.throwIfAborted();
      refuseUnless(!this.#isDeleted);
      this.#started = await this.account.start(await identity(), async () => refuseUnless(await isWanted()));
      return this.#started;
    });
    return launchIn(await unlessAborted(starting, signal), { node, origin: setup().origin }, args, signal);
  }

  #leave(end: (sandbox: Sandbox) => Promise<void>): Promise<void> {
    const hangingUp = this.machine.close();
    return this.#inTurn(async () => {
      await hangingUp;
      const sandbox = this.#started;
      if (!sandbox || (await isLinkedToAnotherServer(sandbox, this.options.setup().origin))) return;
      // A call that came during the wait needs the sandbox.
      if (this.machine.link.state !== "idle") return;
      this.#started = undefined;
      await end(sandbox);
    }).catch(() => undefined);
  }

  #onChange(): void {
    clearInterval(this.#heartbeat);
    // Daytona does not count a long, silent command as activity, so tell it that the sandbox is in use.
    const beat = (): unknown => this.#started?.refreshActivity().catch(() => undefined);
    if (this.machine.link.state === "ready") this.#heartbeat = setInterval(beat, HEARTBEAT_MS).unref();
    this.#usedAt = Date.now();
    this.#stopWhenIdle();
    this.options.onChange();
  }

  #stopWhenIdle(): void {
    clearTimeout(this.#idleTimer);
    const { state } = this.machine.link;
    if (this.isHeld || state === "idle" || state === "starting") return;
    const leftMs = this.#usedAt + this.options.setup().sandbox.idleSeconds * 1000 - Date.now();
    this.#idleTimer = setTimeout(() => this.isHeld || this.stop(), Math.max(leftMs, 0)).unref();
  }
}
