import type {
  BisectRequest,
  CasesQuery,
  Experiment,
  NewExperiment,
  RegradeRequest,
  ResponseOf,
  TrialOutput,
} from "@coppice/protocol";
import { CoppiceError, EXPERIMENTS, hasCode } from "@coppice/protocol";
import type { Allowance, OpenSession } from "@coppice/runs";
import type { ExperimentPlan, ExperimentState, LogRecord } from "@coppice/session";
import { newHeader, newSessionId, now } from "@coppice/session";
import { Drivers, type Order } from "./drivers.ts";
import type { PlannerParts } from "./planner.ts";
import { Planner } from "./planner.ts";
import { pageOf } from "./results/grid.ts";
import { resultsOf, specOf } from "./results/view.ts";
import type { TrialFiles } from "./trials/trial-files.ts";
import { cancelRunsIn, type TrialsParts } from "./trials/trials.ts";
import { UNFINISHED_EXPERIMENTS } from "./unfinished.ts";

export interface ExperimentParts extends PlannerParts, TrialsParts {
  /** Frees what only deleted sessions needed. */
  cleanUp(): Promise<unknown>;
  allowance(): Promise<Allowance>;
}

type Started = { experimentId: string };

/** Starts, shows, stops and deletes experiments. Each is a session's log, and each of its trials a session. */
export class Experiments {
  readonly #drivers: Drivers;
  /** The experiments being created. Any other experiment without a driver has been through a restart. */
  readonly #new = new Set<string>();

  constructor(
    private readonly parts: ExperimentParts,
    copies: TrialFiles,
  ) {
    this.#drivers = new Drivers(parts, copies);
  }

  start(request: NewExperiment, owner?: string): Promise<Started> {
    return this.#create(owner, (planner) => planner.ofExperiment(request));
  }

  bisect(runId: string, request: BisectRequest, owner?: string): Promise<Started> {
    return this.#create(owner, (planner) =>
      this.parts.sessions.useRun(runId, (session, run) => planner.ofBisect(session, run, request)),
    );
  }

  /** Resumes an experiment that a stop or a crash left unfinished, or stands by if another server drives it. */
  async resume(id: string): Promise<void> {
    const { queue, store } = this.parts;
    if (this.#drivers.has(id) || this.#drivers.isClosed) return;
    // A new one is listed as unfinished before its log exists, so wait until its creation is over.
    await queue.exclusively(`new experiment ${id}`, (_lost, hold) =>
      this.#use(id, (_, { end }) => end && this.#drivers.forgetIfOver(id)).catch(async (error: unknown) => {
        if (!hasCode(error, "not_found")) throw error;
        await store.documents.delete(UNFINISHED_EXPERIMENTS, id, hold);
      }),
    );
  }

  async list(query: { limit: number; cursor?: string; owner?: string }): Promise<ResponseOf<"listExperiments">> {
    const { sessions, nextCursor } = await this.parts.store.list({ ...query, partOf: EXPERIMENTS });
    const { store, queue } = this.parts;
    const elsewhere = queue.isShared ? await store.documents.ids(UNFINISHED_EXPERIMENTS) : [];
    const experiments = sessions.map(({ id, title: name, createdAt }) => ({
      experimentId: id,
      name,
      createdAt,
      isRunning: queue.isShared ? elsewhere.includes(id) : this.#drivers.has(id),
    }));
    return { experiments, nextCursor };
  }

  get(id: string, { withTrials }: { withTrials: boolean }): Promise<Experiment> {
    return this.#use(id, async ({ state }, experiment) => {
      const seen = experiment.end ? undefined : await this.#drivers.order(id, { type: "look" });
      const running = (!experiment.end && seen?.running) || [];
      const { summary, rows } = resultsOf(state, experiment);
      return {
        ...summary,
        running,
        trials: withTrials ? rows.flatMap(({ cells }) => cells.flatMap(({ trials }) => trials)) : undefined,
      };
    });
  }

  cases(id: string, query: CasesQuery): Promise<ResponseOf<"experimentCases">> {
    return this.#use(id, ({ state }, experiment) => pageOf(experiment.plan, resultsOf(state, experiment).rows, query));
  }

  plan(id: string): Promise<ExperimentPlan> {
    return this.#use(id, (_, { plan }) => plan);
  }

  spec(id: string): Promise<NewExperiment> {
    return this.#use(id, (_, { plan }) => specOf(plan));
  }

  /** Resolves once it is over. */
  async cancel(id: string): Promise<void> {
    await this.#order(id, { type: "cancel" });
    if (await this.#use(id, (_, { end }) => end)) await this.#drivers.whenDone(id);
  }

  async regrade(id: string, { graders, caseGraders = {} }: RegradeRequest): Promise<Started> {
    await this.#use(id, async (session, experiment) => {
      const { plan, casesById } = experiment;
      if (plan.bisect)
        throw new CoppiceError("invalid_request", "A bisect's trials follow from its graders. Bisect the run again.");
      const unknown = Object.keys(caseGraders).find((caseId) => !casesById.has(caseId));
      if (unknown !== undefined)
        throw new CoppiceError("invalid_request", `caseGraders: there is no case "${unknown.slice(0, 100)}".`);
      const byCase = new Map(Object.entries(caseGraders));
      await new Planner(this.parts, session.state.header.owner).checkGraders(
        plan,
        graders,
        plan.cases.map((each) => byCase.get(each.id) ?? []),
      );
      if (experiment.end) await this.#drivers.whenDone(id);
      const change = (): LogRecord[] => {
        if (!experiment.end)
          throw new CoppiceError("session_busy", "The experiment is still running. Wait for it, or stop it.");
        return [{ type: "graders", timestamp: now(), graders, caseGraders }];
      };
      let changed: Promise<void> | undefined;
      await session.exclusively(async (hold) => {
        await this.parts.store.documents.put(UNFINISHED_EXPERIMENTS, id, {});
        changed ??= session.update(change);
        await changed;
        // Without the lock, another server may have unlisted it before the change. It is then listed again.
        await hold?.confirm();
      });
      this.#drivers.want(session, experiment, { isNew: false });
    });
    return { experimentId: id };
  }

  async delete(id: string): Promise<void> {
    const { store, sessions, cleanUp } = this.parts;
    const isDamaged = async (): Promise<boolean> => (await store.findDigest(id))?.partOf === EXPERIMENTS;
    await this.cancel(id).catch(async (error: unknown) => {
      if (!hasCode(error, "not_found") || !(await isDamaged())) throw error;
    });
    const trialIds = (await store.list({ partOf: id, ofEveryone: true, limit: Infinity })).sessions.map(
      (trial) => trial.id,
    );
    // The user may have gone on in a trial, or a command may have outlived its `coppice eval`.
    await cancelRunsIn(trialIds, this.parts);
    // Its own log goes last, so that a delete that failed half way can be done again.
    for (const sessionId of [...trialIds, id]) {
      await sessions.use(sessionId, (session) => session.whenFree(() => sessions.delete(session)));
    }
    await cleanUp().catch(() => undefined);
  }

  async takeTrial(id: string): Promise<ResponseOf<"takeTrial">> {
    return { trial: (await this.#order(id, { type: "take" }))?.trial };
  }

  async renewLease(id: string, lease: { seconds: number; held?: string[] }): Promise<void> {
    await this.#order(id, { type: "renew", ...lease });
  }

  async endTrial(id: string, sessionId: string, output: TrialOutput): Promise<void> {
    const order = { type: "hand", sessionId, output: this.parts.secrets.redactAll(output) } as const;
    if (!(await this.#order(id, order))) throw new CoppiceError("not_waiting", "The experiment is over.");
  }

  close(): Promise<void> {
    return this.#drivers.close();
  }

  /** Waits for a driver, on whichever server. Undefined if the experiment is over. */
  async #order(id: string, order: Order): ReturnType<Drivers["order"]> {
    while (await this.#use(id, (_, { end }) => !end)) {
      const answer = await this.#drivers.order(id, order);
      if (answer || !this.parts.queue.isShared) return answer;
      if (this.#drivers.isClosed) throw new CoppiceError("shutting_down", "The server is stopping. Try again.");
    }
    return undefined;
  }

  async #create(owner: string | undefined, makePlan: (planner: Planner) => Promise<ExperimentPlan>): Promise<Started> {
    const { store, runs, queue } = this.parts;
    const planner = new Planner(this.parts, owner);
    const [id, createdAt] = [newSessionId(), now()];
    const create = async (): Promise<void> => {
      try {
        if (owner) await (await this.parts.allowance()).refuseIfSpent(owner);
        const plan = await makePlan(planner);
        const header = newHeader({ id, createdAt, title: plan.name, owner, partOf: EXPERIMENTS });
        await queue.exclusively(`new experiment ${id}`, async (_lost, hold) => {
          await store.documents.put(UNFINISHED_EXPERIMENTS, id, {});
          await store.create(header, [{ type: "experiment", timestamp: createdAt, plan }], hold);
          await this.#use(id, (session) => session.announceChange());
        });
      } finally {
        planner.close();
      }
    };
    this.#new.add(id);
    await runs.admit(create).finally(() => this.#new.delete(id));
    return { experimentId: id };
  }

  /** Opens an experiment, and resumes it if it is unfinished. */
  async #use<Result>(
    id: string,
    work: (session: OpenSession, experiment: ExperimentState) => Result | Promise<Result>,
  ): Promise<Result> {
    const missing = new CoppiceError("not_found", `There is no experiment "${id.slice(0, 100)}".`);
    let isOpen = false;
    return this.parts.sessions
      .use(id, (session) => {
        const { experiment, header } = session.state;
        isOpen = true;
        if (!experiment)
          throw header.partOf === EXPERIMENTS
            ? new CoppiceError("not_found", "The experiment's plan is damaged. It can only be deleted.")
            : missing;
        this.#drivers.want(session, experiment, { isNew: this.#new.has(id) });
        return work(session, experiment);
      })
      .catch((error: unknown) => {
        throw !isOpen && hasCode(error, "not_found") ? missing : error;
      });
  }
}
