import { once } from "node:events";
import type { ResponseOf, TrialOutput } from "@coppice/protocol";
import { CoppiceError, DEFAULT_CONCURRENCY, messageIn, textOf } from "@coppice/protocol";
import type { OpenSession } from "@coppice/runs";
import type { ExperimentEnd, ExperimentState } from "@coppice/session";
import { now } from "@coppice/session";
import pLimit, { type LimitFunction } from "p-limit";
import { bisect } from "./bisect.ts";
import type { TrialFiles } from "./trials/trial-files.ts";
import type { Slot, TrialsParts } from "./trials/trials.ts";
import { Trials } from "./trials/trials.ts";

/** Open pages hear of new results at most this often. */
const NEWS_MS = 200;
/** A caller that waits longer for a trial may have given up by then. */
const LONGEST_WAIT_MS = 30_000;

type Taken = ResponseOf<"takeTrial">["trial"];

/** Takes one experiment from where its log stands to its end. */
export class Driver {
  readonly trials: Trials;
  readonly #abort = new AbortController();
  /** Own and external trials share the concurrency. */
  readonly #inTurn: LimitFunction;
  #isCancelled = false;
  #newsTimer?: NodeJS.Timeout;
  /** The external trials that no one has taken yet, the next one last. */
  readonly #untaken: Slot[];
  /** Those that have been taken, by session. */
  readonly #taken = new Map<string, { hand(output: TrialOutput): void; done: Promise<void> }>();
  readonly #external = new EventTarget();

  constructor(
    parts: TrialsParts,
    copies: TrialFiles,
    private readonly session: OpenSession,
    private readonly experiment: ExperimentState,
  ) {
    this.trials = new Trials(parts, copies, session, experiment, this.#abort.signal, () => this.#tell());
    this.#inTurn = pLimit(experiment.plan.concurrency ?? DEFAULT_CONCURRENCY);
    this.#untaken = experiment.firstEnd
      ? []
      : this.#slotsLeft()
          .filter(({ settings }) => settings.external)
          .reverse();
  }

  /** Resolves once the end is in the log, or the server is stopping. */
  async run(): Promise<void> {
    const { experiment, trials } = this;
    const { plan, firstEnd } = experiment;
    let found: Pick<ExperimentEnd, "cause" | "reason"> = {};
    if (plan.bisect) found = await bisect(plan, trials, (slots) => this.#runAll(slots));
    else
      await Promise.all([
        this.#runAll(this.#slotsLeft().filter(({ settings }) => firstEnd || !settings.external)),
        this.#awaitExternal(),
      ]);
    if (this.#abort.signal.aborted && !this.#isCancelled) return;
    const isWhole = plan.bisect ? found.cause || !(this.#isCancelled || this.#overBudget) : !this.#slotsLeft().length;
    const { status = "completed", reason = found.reason } = firstEnd ?? {};
    const end = isWhole
      ? { status, reason, cause: found.cause }
      : { status: "cancelled" as const, reason: this.#isCancelled ? undefined : this.#overBudget };
    await this.session.append({ type: "experiment_end", timestamp: now(), ...end });
    this.session.announceChange();
  }

  async cancel(): Promise<void> {
    this.#isCancelled = true;
    this.#abort.abort();
    await this.trials.cancel();
  }

  /** It starts no more trials, and leaves no end, so that it goes on at the next start. */
  interrupt(): void {
    this.#abort.abort();
  }

  /** The next trial of an external variant, with its folder made. */
  take(): Promise<Taken> {
    const late = AbortSignal.timeout(LONGEST_WAIT_MS);
    return new Promise((resolve, reject) => {
      const giveUp = (): void => resolve(undefined);
      late.addEventListener("abort", giveUp);
      this.#inTurn(async () => {
        late.removeEventListener("abort", giveUp);
        const taken = late.aborted ? undefined : await this.#beginNext();
        resolve(taken);
        await this.#taken.get(taken?.sessionId ?? "")?.done;
      }).catch(reject);
    });
  }

  async hand(sessionId: string, output: TrialOutput): Promise<void> {
    const taken = this.#taken.get(sessionId);
    if (!taken)
      throw new CoppiceError("not_waiting", "That trial is not waiting. It has ended, or the server has restarted.");
    taken.hand(output);
    await taken.done;
  }

  /** Why no more trials may start, if so. Those under way finish, since cutting them short would bend the rates. */
  get #overBudget(): string | undefined {
    const { plan, spent, hasUnknownCost, firstEnd } = this.experiment;
    if (plan.maxCost === undefined || firstEnd) return undefined;
    if (hasUnknownCost)
      return "What the model costs is unknown, so maxCost cannot be kept. Set its price, or remove that limit.";
    return spent >= plan.maxCost ? `It has spent its maxCost of $${plan.maxCost}.` : undefined;
  }

  get #mayStart(): boolean {
    return !this.#abort.signal.aborted && !this.#overBudget;
  }

  /** A case's variants run side by side, and every case once before any is repeated, so an early stop still compares. */
  #slotsLeft(): Slot[] {
    const { plan, firstEnd, trials: results } = this.experiment;
    const slots: Slot[] = [];
    for (let repeat = 1; repeat <= (plan.repeats ?? 1) && !plan.bisect; repeat++)
      for (const caseIndex of plan.cases.keys())
        for (const variantIndex of plan.variants.keys())
          slots.push(this.trials.slotAt(caseIndex, variantIndex, repeat));
    return slots.filter((slot) => !this.trials.resultOf(slot) && (!firstEnd || results.has(slot.sessionId)));
  }

  async #runAll(slots: Slot[]): Promise<void> {
    const queue = slots.values();
    const work = async (): Promise<void> => {
      for (const slot of queue) await this.#inTurn(() => (this.#mayStart ? this.trials.run(slot) : undefined));
    };
    const workers = Array.from({ length: this.#inTurn.concurrency }, work);
    await Promise.all(workers).catch(async (error: unknown) => {
      this.interrupt();
      await Promise.allSettled(workers);
      throw error;
    });
  }

  async #beginNext(): Promise<Taken> {
    const slot = this.#mayStart ? this.#untaken.pop() : undefined;
    return slot && ((await this.#begin(slot)) ?? this.#beginNext());
  }

  /** Undefined if it turned out to need no work, or could not begin. */
  #begin(slot: Slot): Promise<Taken> {
    const { testCase, settings: _, ...place } = slot;
    const { signal } = this.#abort;
    const prompt = testCase.from && messageIn(this.experiment.plan.sources[testCase.from.source]?.entries[0]);
    const text = testCase.text ?? (prompt ? textOf(prompt) : "");
    return new Promise((resolve, reject) => {
      const handed = new EventTarget();
      let output: TrialOutput = { answer: "", exitCode: 0 };
      const done = this.trials
        .runExternally(slot, async ({ root: folder }) => {
          resolve({ ...place, text, folder });
          await once(handed, "output", { signal });
          return output;
        })
        .finally(() => {
          this.#taken.delete(slot.sessionId);
          this.#external.dispatchEvent(new Event("change"));
        });
      const hand = (given: TrialOutput): void => {
        output = given;
        handed.dispatchEvent(new Event("output"));
      };
      this.#taken.set(slot.sessionId, { hand, done });
      done.then(() => resolve(undefined), reject);
    });
  }

  async #awaitExternal(): Promise<void> {
    const { signal } = this.#abort;
    while (!signal.aborted && (this.#taken.size || (this.#untaken.length && this.#mayStart)))
      await once(this.#external, "change", { signal }).catch(() => undefined);
    await Promise.allSettled([...this.#taken.values()].map(({ done }) => done));
  }

  #tell(): void {
    this.#external.dispatchEvent(new Event("change"));
    this.#newsTimer ??= setTimeout(() => {
      this.#newsTimer = undefined;
      this.session.announceChange();
    }, NEWS_MS).unref();
  }
}
