import { setMaxListeners } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import type { WorkspaceCopy } from "@coppice/machine";
import type { Grading, Trial, TrialOutput, Usage } from "@coppice/protocol";
import { addUsage, CoppiceError, hasCode, messageOf, NO_USAGE, unlessAborted } from "@coppice/protocol";
import type { Job, OpenSession, RunQueue, Runs } from "@coppice/runs";
import { promptOf, whenOver } from "@coppice/runs";
import type { ExperimentState, LogRecord, TrialRun } from "@coppice/session";
import { lastEntryIdOf, machineOfTrial, newHeader, now } from "@coppice/session";
import type { Hold } from "@coppice/store";
import type { ToolCatalog } from "@coppice/tools";
import { type Slot, settingsOf, slotAt, titleOf } from "./slots.ts";
import type { TrialFiles } from "./trial-files.ts";
import type { TrialParts } from "./trial-runs.ts";
import { mainRunOf } from "./trial-runs.ts";

const WAIT_FOR_ROOM_MS = 250;

export interface TrialsParts extends Pick<TrialParts, "store" | "sessions" | "machine"> {
  runs: Runs;
  queue: RunQueue;
  tools: ToolCatalog;
}

export async function cancelRunsIn(sessionIds: string[], { queue, runs }: TrialsParts): Promise<void> {
  const active = await Promise.all(sessionIds.map((id) => queue.active(id)));
  await Promise.allSettled(active.flat().map(({ runId }) => runs.cancel(runId)));
}

function usageOf({ state }: OpenSession): Usage {
  return [...state.runs.values()].reduce((sum, run) => addUsage(sum, run.usage), NO_USAGE);
}

function costOf({ input, output, cost }: Usage): number | undefined {
  return input || output ? cost : 0;
}

/** Runs one experiment's trials, each in a session of its own, and writes their results to the experiment's log. */
export class Trials {
  readonly running = new Map<string, Slot>();
  /** Why the experiment's owner may start no more runs, if so. */
  refusal?: string;
  readonly #left = new AbortController();

  constructor(
    private readonly parts: TrialsParts,
    private readonly copies: TrialFiles,
    private readonly session: OpenSession,
    private readonly experiment: ExperimentState,
    /** Once it has aborted, a trial that did not get its grade leaves no result. */
    private readonly signal: AbortSignal,
    private readonly onChange: () => void,
    private readonly hold?: Hold,
  ) {
    setMaxListeners(0, this.#left.signal);
  }

  get isLeft(): boolean {
    return this.#left.signal.aborted;
  }

  /** Leaves the running trials to the next driver, and writes nothing more. */
  leave(): void {
    this.#left.abort();
  }

  slotAt(caseIndex: number, variantIndex: number, repeat: number): Slot {
    return slotAt(this.session.id, this.experiment.plan, caseIndex, variantIndex, repeat);
  }

  /** A trial's result under the current graders. */
  resultOf({ sessionId }: Slot): Trial | undefined {
    const record = this.experiment.trials.get(sessionId);
    return record?.round === this.experiment.round ? record.trial : undefined;
  }

  /** Does what is left of a trial: all of it, only its grading, or only recording its result. */
  run(slot: Slot): Promise<void> {
    const work = async (): Promise<void> => {
      const left = await this.#leftToDo(slot);
      if (left === "all") await this.#create(slot);
      if (left === "all" && !slot.testCase.isFinished) await this.#submit(slot, {});
      else if (left !== "nothing") await this.#submit(slot, { gradesOnly: true });
    };
    // A replaced driver may still submit the trial's run, and so make a try fail.
    const again = (error: unknown): Promise<void> =>
      this.parts.queue.isShared && !this.signal.aborted && !this.refusal ? work() : Promise.reject(error);
    return this.#track(slot, () => work().catch(again).catch(again));
  }

  /** Records the result of a trial that an earlier driver began, and starts nothing. */
  async collect(slot: Slot): Promise<void> {
    if (this.resultOf(slot) || this.isLeft) return;
    await this.#whenGraded(slot).catch(() => undefined);
    const isGraded = await this.parts.sessions.use(slot.sessionId, (trial) => this.#gradingIn(trial) !== undefined);
    if (isGraded || this.signal.aborted) await this.#note(slot, "");
  }

  /** For a trial that the caller runs: `work` gets its folder, and gives what its command printed. */
  runExternally(slot: Slot, work: (copy: WorkspaceCopy) => Promise<TrialOutput>): Promise<void> {
    return this.#track(slot, async () => {
      const left = await this.#leftToDo(slot);
      if (left !== "all") return left === "nothing" ? undefined : this.#submit(slot, { gradesOnly: true });
      await this.#create(slot);
      // The session stays open meanwhile, or its copy would be taken for one that a crash has left.
      await this.parts.sessions.use(slot.sessionId, async (session) => {
        const copy = await this.copies.atStart(session.state.header, this.experiment.plan, slot.testCase);
        const snapshots = copy.snapshots();
        try {
          const output = await work(copy);
          const { state, problem, takenAt } = await snapshots.take();
          await session.update(() => [
            { type: "checkpoint", timestamp: now(), entryId: session.state.leafId, state, problem, takenAt },
          ]);
          await this.#submit(slot, { gradesOnly: true, output });
        } finally {
          snapshots.close();
          await copy.remove();
        }
      });
    });
  }

  cancel(): Promise<void> {
    return cancelRunsIn([...this.running.keys()], this.parts);
  }

  async #track(slot: Slot, work: () => Promise<void>): Promise<void> {
    if (this.resultOf(slot)) return;
    this.running.set(slot.sessionId, slot);
    this.onChange();
    try {
      const problem = await work().then(() => "It was stopped before it was graded.", messageOf);
      await this.#note(slot, problem);
    } finally {
      this.running.delete(slot.sessionId);
      this.onChange();
    }
  }

  /** A run in a shared queue outlives the driver that started it. */
  async #whenGraded({ sessionId }: Slot): Promise<void> {
    const { queue } = this.parts;
    const active = queue.isShared ? await queue.active(sessionId) : [];
    if (!active.length) return;
    const runs = await this.parts.sessions.use(sessionId, ({ state }) => state.runs);
    for (const { runId } of active) {
      const start = runs.get(runId)?.start;
      // An external command's folder was lost with the previous driver, so cancel its run and start the trial again.
      if (start?.recorded && !start.trial && !this.experiment.trials.has(sessionId))
        await this.parts.runs.cancel(runId);
      else if (!start || start.trial) await this.#whenOver(runId);
    }
  }

  async #whenOver(runId: string): Promise<void> {
    // A cancel that came while the run was starting did not reach it.
    if (this.signal.aborted && !this.isLeft) await this.parts.runs.cancel(runId);
    await unlessAborted(whenOver(this.parts.queue, runId), this.#left.signal);
  }

  /** What a crash has cut short is thrown away. */
  async #leftToDo(slot: Slot): Promise<"all" | "grading" | "nothing"> {
    const [{ sessions }, { sessionId }] = [this.parts, slot];
    await this.#whenGraded(slot);
    const look = async (session: OpenSession): Promise<"all" | "grading" | "nothing"> => {
      if (this.#gradingIn(session)) return "nothing";
      if (session.state.grading) return "grading";
      if (this.experiment.trials.has(sessionId)) return "nothing";
      await this.#noteDropped(session);
      this.#left.signal.throwIfAborted();
      await sessions.delete(session, this.hold);
      return "all";
    };
    return sessions.use(sessionId, look).catch((error: unknown) => {
      if (hasCode(error, "not_found") && !this.experiment.trials.has(sessionId)) return "all";
      throw error;
    });
  }

  #gradingIn({ state }: OpenSession): Grading | undefined {
    return state.runs.get(state.gradedBy ?? "")?.start.trial?.round === this.experiment.round
      ? state.grading
      : undefined;
  }

  /** A trial has no folder of the user's and no one to ask, so nothing that would need approval runs. */
  async #create(slot: Slot): Promise<void> {
    const [id, { from }] = [slot.sessionId, slot.testCase];
    const { store, tools } = this.parts;
    const { plan } = this.experiment;
    const isReadOnly = tools.policyOf({ allowRules: [] }).mode === "read-only";
    const header = newHeader({
      id,
      createdAt: now(),
      partOf: this.session.id,
      owner: this.session.state.header.owner,
      machine: machineOfTrial(plan, slot.testCase, slot.settings.external),
      title: titleOf(slot, plan),
      permissions: isReadOnly ? "read-only" : "auto",
    });
    const history: LogRecord[] = from ? (plan.sources[from.source]?.entries.slice(0, from.depth) ?? []) : [];
    await store.create(header, history, this.hold);
  }

  async #submit(slot: Slot, how: Pick<TrialRun, "gradesOnly" | "output">): Promise<void> {
    const { sessionId, caseId, testCase } = slot;
    const runId = await this.#submitInTurn(sessionId, async ({ state }) => {
      const output = how.output ?? state.runs.get(state.gradedBy ?? "")?.start.trial?.output;
      const main = mainRunOf(state);
      // A driver that was frozen may not know yet that another driver has run this trial.
      if (this.isLeft || (main && !how.gradesOnly)) throw new Error("It has been run already.");
      const kind: Job["kind"] = {
        type: "trial",
        trial: { caseId, round: this.experiment.round, ...how, output },
        recorded: how.gradesOnly ? undefined : testCase.resend?.recorded,
      };
      const order = how.gradesOnly
        ? { settings: {} }
        : { prompt: promptOf(testCase.text), settings: settingsOf(slot, this.experiment.plan) };
      return { kind, parentId: main ? lastEntryIdOf(main) : state.leafId, isUnattended: true, runs: [order] };
    });
    await this.#whenOver(runId);
  }

  /** Submits a trial, waiting while its owner is at the limit of concurrent runs. */
  async #submitInTurn(...job: Parameters<Runs["submit"]>): Promise<string> {
    for (const { signal } = this; ; await sleep(WAIT_FOR_ROOM_MS, undefined, { signal })) {
      signal.throwIfAborted();
      try {
        return await this.parts.runs.submit(...job);
      } catch (error) {
        const code = error instanceof CoppiceError ? error.code : undefined;
        if (code === "cost_limit" || code === "forbidden") this.refusal = messageOf(error);
        if (code !== "too_many_runs") throw error;
      }
    }
  }

  async #note({ caseId, variant, repeat, sessionId }: Slot, problem: string): Promise<void> {
    const { experiment, session } = this;
    const found = await this.parts.sessions
      .use(sessionId, (trial) => ({
        grading: this.#gradingIn(trial),
        runId: mainRunOf(trial.state)?.start.id ?? trial.state.gradedBy,
        error: mainRunOf(trial.state)?.end?.error?.message,
        usage: usageOf(trial),
      }))
      .catch(() => undefined);
    if (this.isLeft) return;
    if (!found?.grading && (this.signal.aborted || this.refusal)) {
      if (found && !experiment.trials.has(sessionId))
        await this.parts.sessions.use(sessionId, (trial) => this.#noteDropped(trial));
      return;
    }
    const { usage = NO_USAGE, runId = "" } = found ?? {};
    const earlier = experiment.trials.get(sessionId)?.trial;
    const grades =
      earlier?.outcome === "error"
        ? earlier.grades
        : [{ passed: false, reason: found?.error ?? problem, isError: true as const }];
    const grading: Grading = found?.grading ?? { outcome: "error", grades, answer: "", usage, durationMs: 0 };
    const trial = { caseId, variant, repeat, sessionId, runId, ...grading };
    const record = { type: "trial", timestamp: now(), trial, round: experiment.round, cost: costOf(usage) } as const;
    await session.update(() => (experiment.trials.get(sessionId)?.round === record.round ? [] : [record]));
  }

  async #noteDropped(trial: OpenSession): Promise<void> {
    const [runId] = trial.state.runs.keys();
    const cost = costOf(usageOf(trial));
    if (!runId || cost === 0) return;
    await this.session.update(() =>
      this.experiment.dropped.has(runId) ? [] : [{ type: "trial_dropped", timestamp: now(), runId, cost }],
    );
  }
}
