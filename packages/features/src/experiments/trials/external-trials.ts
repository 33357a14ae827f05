import { once, setMaxListeners } from "node:events";
import type { ResponseOf, TrialOutput } from "@coppice/protocol";
import { CoppiceError, DEFAULT_LEASE_SECONDS, messageIn, textOf } from "@coppice/protocol";
import type { ExperimentPlan } from "@coppice/session";
import type { LimitFunction } from "p-limit";
import type { Slot } from "./slots.ts";
import type { Trials } from "./trials.ts";

/** A caller that waits longer for a trial may have given up by then. */
const LONGEST_WAIT_MS = 30_000;
/** After this long, a trial that the caller does not name when it renews its lease never reached the caller. */
const ARRIVAL_MS = 10_000;
const SILENT = "The `coppice eval` that ran its commands is gone. Run it again.";

type Taken = ResponseOf<"takeTrial">["trial"];

interface Turns {
  inTurn: LimitFunction;
  mayStart(): boolean;
  signal: AbortSignal;
}

/** Hands the trials of external variants to the caller, and gives them up when the caller is gone. */
export class ExternalTrials {
  /** Why the remaining trials were given up, if they were. */
  lapsedBecause?: string;
  /** In reverse order: the next trial is last. */
  readonly #untaken: Slot[];
  /** By session. */
  readonly #taken = new Map<string, { hand(output: TrialOutput): void; done: Promise<void> }>();
  /** By session: the trials handed out and awaiting their output. `isLost`: the response never reached the caller. */
  readonly #given = new Map<string, { trial: Taken; at: number; isLost?: boolean }>();
  readonly #changes = new EventTarget();
  readonly #lapse = new AbortController();
  readonly #signal: AbortSignal;
  #leaseSeconds = DEFAULT_LEASE_SECONDS;
  #leaseTimer?: NodeJS.Timeout;

  constructor(
    private readonly trials: Trials,
    private readonly plan: ExperimentPlan,
    slots: Slot[],
    private readonly turns: Turns,
  ) {
    this.#untaken = slots.toReversed();
    this.#signal = AbortSignal.any([turns.signal, this.#lapse.signal]);
    setMaxListeners(0, this.#signal);
    this.renew();
  }

  /** The caller is still there. */
  renew(seconds = this.#leaseSeconds, held?: string[]): void {
    if (held)
      for (const [id, given] of this.#given) given.isLost = !held.includes(id) && Date.now() - given.at > ARRIVAL_MS;
    this.#leaseSeconds = seconds;
    clearTimeout(this.#leaseTimer);
    if (this.#hasWork) this.#leaseTimer = setTimeout(() => this.giveUp(SILENT), seconds * 1000).unref();
  }

  giveUp(reason: string): void {
    if (!this.#hasWork) return;
    this.lapsedBecause = reason;
    this.#lapse.abort();
  }

  /** The next trial, with its folder made. */
  take(): Promise<Taken> {
    this.renew();
    const lost = [...this.#given.values()].find(({ isLost }) => isLost);
    if (lost) return Promise.resolve(Object.assign(lost, { at: Date.now(), isLost: false }).trial);
    const late = AbortSignal.timeout(LONGEST_WAIT_MS);
    return new Promise((resolve, reject) => {
      const giveNone = (): void => resolve(undefined);
      late.addEventListener("abort", giveNone);
      this.turns
        .inTurn(async () => {
          late.removeEventListener("abort", giveNone);
          const taken = late.aborted ? undefined : await this.#beginNext();
          resolve(taken);
          await this.#taken.get(taken?.sessionId ?? "")?.done;
        })
        .catch(reject);
    });
  }

  async hand(sessionId: string, output: TrialOutput): Promise<void> {
    const taken = this.#taken.get(sessionId);
    if (!taken)
      throw new CoppiceError("not_waiting", "That trial is not waiting. It has ended, or the server has restarted.");
    this.renew();
    this.#given.delete(sessionId);
    taken.hand(output);
    await taken.done;
  }

  /** Call it when `mayStart` may have changed. */
  lookAgain(): void {
    this.#changes.dispatchEvent(new Event("change"));
  }

  /** Resolves once no trial is running, and no more will start. */
  async whenOver(): Promise<void> {
    while (this.#hasWork) await once(this.#changes, "change", { signal: this.#signal }).catch(() => undefined);
    clearTimeout(this.#leaseTimer);
    await Promise.allSettled([...this.#taken.values()].map(({ done }) => done));
  }

  get #mayStart(): boolean {
    return this.#untaken.length > 0 && !this.#signal.aborted && this.turns.mayStart();
  }

  get #hasWork(): boolean {
    return this.#mayStart || (this.#taken.size > 0 && !this.#signal.aborted);
  }

  async #beginNext(): Promise<Taken> {
    const slot = this.#mayStart ? this.#untaken.pop() : undefined;
    return slot && ((await this.#begin(slot)) ?? this.#beginNext());
  }

  /** Undefined if it turned out to need no work, or could not begin. */
  #begin(slot: Slot): Promise<Taken> {
    const { testCase, settings: _, ...place } = slot;
    const prompt = testCase.from && messageIn(this.plan.sources[testCase.from.source]?.entries[0]);
    const text = testCase.text ?? (prompt ? textOf(prompt) : "");
    return new Promise((resolve, reject) => {
      const handed = new EventTarget();
      let output: TrialOutput = { answer: "", exitCode: 0 };
      const done = this.trials
        .runExternally(slot, async ({ root: folder }) => {
          const trial = { ...place, text, folder };
          this.#given.set(slot.sessionId, { trial, at: Date.now() });
          resolve(trial);
          await once(handed, "output", { signal: this.#signal }).catch((error: unknown) => {
            throw this.lapsedBecause ? new Error(this.lapsedBecause) : error;
          });
          return output;
        })
        .finally(() => {
          this.#taken.delete(slot.sessionId);
          this.#given.delete(slot.sessionId);
          this.lookAgain();
        });
      const hand = (given: TrialOutput): void => {
        output = given;
        handed.dispatchEvent(new Event("output"));
      };
      this.#taken.set(slot.sessionId, { hand, done });
      done.then(() => resolve(undefined), reject);
    });
  }
}
