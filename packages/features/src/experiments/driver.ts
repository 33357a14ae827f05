import { DEFAULT_CONCURRENCY } from "@coppice/protocol";
import type { OpenSession } from "@coppice/runs";
import type { ExperimentEnd, ExperimentState } from "@coppice/session";
import { now } from "@coppice/session";
import type { Hold } from "@coppice/store";
import pLimit, { type LimitFunction } from "p-limit";
import { bisect } from "./bisect.ts";
import { ExternalTrials } from "./trials/external-trials.ts";
import type { Slot } from "./trials/slots.ts";
import type { TrialFiles } from "./trials/trial-files.ts";
import type { TrialsParts } from "./trials/trials.ts";
import { Trials } from "./trials/trials.ts";

/** Open pages hear of new results at most this often. */
const NEWS_MS = 200;

/** Takes one experiment from where its log stands to its end. */
export class Driver {
  readonly trials: Trials;
  readonly external: ExternalTrials;
  readonly #abort = new AbortController();
  /** Built-in and external trials share one concurrency limit. */
  readonly #inTurn: LimitFunction;
  #isCancelled = false;
  /** A trial that was due did not start. */
  #hasSkipped = false;
  #newsTimer?: NodeJS.Timeout;
  #done?: Promise<void>;
  /** The sessions of the trials that an earlier driver began. With several servers, those go on without it. */
  #begun = new Set<string>();

  constructor(
    private readonly parts: TrialsParts,
    copies: TrialFiles,
    private readonly session: OpenSession,
    private readonly experiment: ExperimentState,
    hold?: Hold,
  ) {
    this.trials = new Trials(parts, copies, session, experiment, this.#abort.signal, () => this.#tell(), hold);
    this.#inTurn = pLimit(experiment.plan.concurrency ?? DEFAULT_CONCURRENCY);
    const slots = experiment.firstEnd ? [] : this.#slotsLeft().filter(({ settings }) => settings.external);
    const turns = { inTurn: this.#inTurn, mayStart: () => this.#mayStart, signal: this.#abort.signal };
    this.external = new ExternalTrials(this.trials, experiment.plan, slots, turns);
  }

  /** Resolves once the end is in the log, or the server is stopping. */
  run(): Promise<void> {
    this.#done ??= this.#run();
    return this.#done;
  }

  /** Resolves once it is over. */
  async cancel(): Promise<void> {
    this.#isCancelled = true;
    this.#abort.abort();
    await this.trials.cancel();
    await this.#done?.catch(() => undefined);
  }

  /** Starts no more trials and writes no end, so the experiment resumes at the next start, or on another server. */
  interrupt(): void {
    if (this.parts.queue.isShared) this.trials.leave();
    this.#abort.abort();
  }

  async #run(): Promise<void> {
    const { experiment, trials, parts } = this;
    if (parts.queue.isShared) {
      const { sessions } = await parts.store.list({ partOf: this.session.id, ofEveryone: true, limit: Infinity });
      this.#begun = new Set(sessions.map(({ id }) => id));
    }
    const { plan, firstEnd } = experiment;
    let found: Pick<ExperimentEnd, "cause" | "reason"> = {};
    if (plan.bisect) found = await bisect(plan, trials, (slots) => this.#runAll(slots));
    else
      await Promise.all([
        this.#runAll(this.#slotsLeft().filter(({ settings }) => firstEnd || !settings.external)),
        this.external.whenOver(),
      ]);
    if (trials.isLeft || (this.#abort.signal.aborted && !this.#isCancelled)) return;
    const stoppedBecause = this.external.lapsedBecause ?? this.#overBudget;
    const isWhole = plan.bisect
      ? !this.#hasSkipped && (found.cause || !this.#isCancelled)
      : !this.#slotsLeft().length && !this.external.lapsedBecause;
    const { status = "completed", reason = found.reason } = firstEnd ?? {};
    const end = isWhole
      ? { status, reason, cause: found.cause }
      : { status: "cancelled" as const, reason: this.#isCancelled ? undefined : stoppedBecause };
    await this.session.update(() => (experiment.end ? [] : [{ type: "experiment_end", timestamp: now(), ...end }]));
    this.session.announceChange();
  }

  /** Why no more trials may start, if so. Running trials finish, since cutting them short would skew the pass rates. */
  get #overBudget(): string | undefined {
    const { plan, spent, hasUnknownCost, firstEnd } = this.experiment;
    if (this.trials.refusal) return this.trials.refusal;
    if (plan.maxCost === undefined || firstEnd) return undefined;
    if (hasUnknownCost)
      return "What the model costs is unknown, so maxCost cannot be kept. Set its price, or remove that limit.";
    if (spent < plan.maxCost) return undefined;
    const limit = plan.maxCost.toLocaleString("en", { minimumFractionDigits: 2, maximumFractionDigits: 10 });
    return `It has reached its cost limit of $${limit}.`;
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
      for (const slot of queue)
        await this.#inTurn(async () => {
          if (this.#mayStart) return this.trials.run(slot);
          if (this.#begun.has(slot.sessionId)) await this.trials.collect(slot);
          this.#hasSkipped ||= !this.trials.resultOf(slot);
        });
    };
    const workers = Array.from({ length: this.#inTurn.concurrency }, work);
    await Promise.all(workers).catch(async (error: unknown) => {
      this.interrupt();
      await Promise.allSettled(workers);
      throw error;
    });
  }

  #tell(): void {
    this.external.lookAgain();
    this.#newsTimer ??= setTimeout(() => {
      this.#newsTimer = undefined;
      this.session.announceChange();
    }, NEWS_MS).unref();
  }
}
