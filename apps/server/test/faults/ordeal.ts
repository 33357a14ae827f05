import assert from "node:assert/strict";
import { watch } from "node:fs";
import { join } from "node:path";
import { ApiError } from "@coppice/client";
import { Product, type SentBody } from "@coppice/testing";
import { keepBusy } from "./busy-model.ts";
import { Dice } from "./dice.ts";
import type { Fault } from "./faults.ts";
import { Witness } from "./witness.ts";
import { KINDS, type Kind, type Work } from "./work.ts";

/** So that faults also strike sessions which earlier ones have marked. */
const ROUNDS_PER_SESSION = 3;

/** For each kind of work, how often the fault struck it, and how often that is known to have stopped it part way. */
export type Tally = Record<string, { struck: number; "cut short": number }>;

/** Work of each kind in turn on one home, with a fault at a random step of it, and then the checks. */
export class Ordeal {
  readonly tally: Tally = {};
  readonly #malformed: SentBody[];
  readonly #stepsOf = new Map<Kind, number>();
  readonly #sessions = new Map<Kind, { witness: Witness; rounds: number }>();
  #step?: () => void;

  private constructor(
    readonly product: Product,
    private readonly fault: Fault,
  ) {
    this.#malformed = keepBusy(product.model, () => this.#step?.());
  }

  /** The window is small, so that runs also compact by themselves. */
  static async start(fault: Fault): Promise<Ordeal> {
    return new Ordeal(await Product.start({ env: { COPPICE_CONTEXT_WINDOW: "3000" } }), fault);
  }

  async round(kind: Kind, seed: string): Promise<void> {
    const dice = new Dice(seed);
    const witness = await this.#witnessFor(kind);
    const steps = this.#stepsOf.get(kind) ?? (await this.#countSteps(kind, witness));
    const strikeAt = dice.below(steps) + 1;
    const work = await KINDS[kind](witness, dice);
    const { unfinishedRuns } = witness;
    await this.#strikeDuring(witness, work, strikeAt);

    await this.fault.settle?.(this.product);
    if (this.fault.cause) await this.#checkReadsWork(witness);
    await this.fault.mend(this.product);
    await witness.checkNothingIsLost();
    this.tally[kind] ??= { struck: 0, "cut short": 0 };
    this.tally[kind].struck++;
    if (witness.unfinishedRuns > unfinishedRuns || (await work.wasCutShort?.())) this.tally[kind]["cut short"]++;
    await work.check?.();
    await witness.checkItGoesOn(dice.oneIn(2));
    assert.deepEqual(this.#malformed, [], "The model was sent a request that is not valid");
    if (!this.fault.cause) witness.checkNoLitterInHome();
  }

  /** What was only in memory shows after a restart. */
  async finish(): Promise<void> {
    await this.product.restart();
    for (const { witness } of this.#sessions.values()) {
      await witness.checkNothingIsLost();
      witness.checkNoLitterInHome();
    }
  }

  async #witnessFor(kind: Kind): Promise<Witness> {
    let session = this.#sessions.get(kind);
    if (session?.rounds === ROUNDS_PER_SESSION) {
      if (this.fault.cause) await this.product.restart();
      await session.witness.checkNothingIsLost();
      await this.product.client.call("deleteSession", { id: session.witness.id });
      session = undefined;
    }
    session ??= { witness: await Witness.create(this.product), rounds: 0 };
    session.rounds++;
    this.#sessions.set(kind, session);
    return session.witness;
  }

  async #countSteps(kind: Kind, witness: Witness): Promise<number> {
    let steps = 0;
    await this.#perform(witness, await KINDS[kind](witness, new Dice(kind)), () => steps++);
    this.#stepsOf.set(kind, steps);
    return steps;
  }

  /** A step is a word of the model's, an event that the client is shown, or a change to a log or to the folder. */
  async #perform(witness: Witness, work: Work, step: () => void, failures: string[] = []): Promise<void> {
    const watchers = [join(this.product.home, "sessions"), witness.folder].map((folder) => watch(folder, step));
    this.#step = step;
    try {
      await work.perform((event) => {
        if (event.type === "error") failures.push(event.message);
        step();
      });
    } finally {
      this.#step = undefined;
      for (const watcher of watchers) watcher.close();
    }
  }

  /** If the work ends first, the fault strikes at once, which tests what was just acknowledged. */
  async #strikeDuring(witness: Witness, work: Work, strikeAt: number): Promise<void> {
    const failures: string[] = [];
    let steps = 0;
    const step = () => ++steps === strikeAt && this.fault.strike(this.product);
    await this.#perform(witness, work, step, failures).catch((error: unknown) => {
      if (steps < strikeAt || !(error instanceof ApiError)) throw error;
      if (error.code !== "not_waiting") failures.push(error.message);
    });
    if (steps < strikeAt) this.fault.strike(this.product);
    const { cause } = this.fault;
    if (cause) for (const failure of failures) assert.match(failure, cause);
  }

  async #checkReadsWork(witness: Witness): Promise<void> {
    const { client } = this.product;
    for (const { runId } of (await client.call("sessionOverview", { id: witness.id })).activeRuns)
      await client.call("cancelRun", { id: runId });
    await witness.checkNothingIsLost();
    await client.call("listFiles", { id: witness.id });
    await (await client.download("exportSession", { id: witness.id, query: { format: "jsonl" } })).text();
  }
}
