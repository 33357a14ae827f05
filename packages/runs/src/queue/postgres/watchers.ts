import { Batcher, type Database } from "@coppice/store/postgres";
import type { Bus } from "./bus.ts";

type Listener = (isOver: boolean) => void;

/** Those who wait for runs to grow or end, wherever they are executed. */
export class Watchers {
  readonly #byRun = new Map<string, Set<Listener>>();
  readonly #checks = new Batcher<string, never>(async (runIds) => {
    const statement = `select run_id as "runId" from coppice.active_runs where run_id = any($1::text[])`;
    const storable = runIds.filter((runId) => !runId.includes("\0"));
    const active = new Set(
      (await this.database.patient<{ runId: string }>(statement, [storable])).map((row) => row.runId),
    );
    for (const runId of runIds) if (!active.has(runId)) this.#end(runId);
    return new Map<number, never>();
  });

  constructor(
    private readonly database: Database,
    bus: Bus,
    /** The end of such a run is told when this server lets it go. */
    private readonly isHeld: (runId: string) => boolean,
  ) {
    bus.on("grew", (runId) => this.#wake(runId)).on("over", (runId) => this.#end(runId));
    bus.on("reconnected", () => {
      for (const runId of this.#byRun.keys()) this.#wake(runId);
    });
  }

  add(runId: string, listener: Listener): () => void {
    const listeners = this.#byRun.get(runId) ?? new Set();
    this.#byRun.set(runId, listeners.add(listener));
    this.#check(runId);
    return () => {
      listeners.delete(listener);
      if (!listeners.size && this.#byRun.get(runId) === listeners) this.#byRun.delete(runId);
    };
  }

  /** A server may die between ending a run and telling of it. */
  checkAll(): void {
    for (const runId of this.#byRun.keys()) this.#check(runId);
  }

  #check(runId: string): void {
    if (!this.isHeld(runId)) this.#checks.add(runId).catch(() => undefined);
  }

  #wake(runId: string): void {
    for (const listener of this.#byRun.get(runId) ?? []) listener(false);
  }

  #end(runId: string): void {
    const listeners = this.#byRun.get(runId);
    if (!listeners || this.isHeld(runId)) return;
    this.#byRun.delete(runId);
    for (const listener of listeners) listener(true);
  }
}
