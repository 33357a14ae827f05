import type {
  BisectRequest,
  CasesQuery,
  Experiment,
  NewExperiment,
  RegradeRequest,
  ResponseOf,
  TrialOutput,
} from "@coppice/protocol";
import { CoppiceError, EXPERIMENTS, messageOf } from "@coppice/protocol";
import type { Allowance, OpenSession } from "@coppice/runs";
import type { ExperimentPlan, ExperimentState } from "@coppice/session";
import { FORMAT_VERSION, newSessionId, now } from "@coppice/session";
import { Driver } from "./driver.ts";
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

const RESTARTED = "The server has restarted, and its commands need a new `coppice eval`.";

type Started = { experimentId: string };

/** Starts, shows, stops and deletes experiments. Each is a session's log, and each of its trials a session. */
export class Experiments {
  readonly #driven = new Map<string, { driver: Driver; done: Promise<void> }>();
  /** Those that are being created. Any other that has no driver yet has been through a restart. */
  readonly #new = new Set<string>();
  #isClosed = false;

  constructor(
    private readonly parts: ExperimentParts,
    private readonly copies: TrialFiles,
  ) {}

  start(request: NewExperiment, owner?: string): Promise<Started> {
    return this.#create(owner, (planner) => planner.ofExperiment(request));
  }

  bisect(runId: string, request: BisectRequest, owner?: string): Promise<Started> {
    return this.#create(owner, (planner) =>
      this.parts.sessions.useRun(runId, (session, run) => planner.ofBisect(session, run, request)),
    );
  }

  /** Goes on with one that a stop or a crash has left unfinished. */
  async resume(id: string): Promise<void> {
    await this.#use(id, (_, { end }) => end && this.parts.store.documents.delete(UNFINISHED_EXPERIMENTS, id)).catch(
      async (error: unknown) => {
        if (error instanceof CoppiceError && error.code === "not_found")
          await this.parts.store.documents.delete(UNFINISHED_EXPERIMENTS, id);
        else throw error;
      },
    );
  }

  async list(query: { limit: number; cursor?: string; owner?: string }): Promise<ResponseOf<"listExperiments">> {
    const { sessions, nextCursor } = await this.parts.store.list({ ...query, partOf: EXPERIMENTS });
    const experiments = sessions.map(({ id, title: name, createdAt }) => ({
      experimentId: id,
      name,
      createdAt,
      isRunning: this.#driven.has(id),
    }));
    return { experiments, nextCursor };
  }

  get(id: string, { withTrials }: { withTrials: boolean }): Promise<Experiment> {
    return this.#use(id, ({ state }, experiment) => {
      const { summary, rows } = resultsOf(state, experiment);
      const slots = [...(this.#driven.get(id)?.driver.trials.running.values() ?? [])];
      const running = slots.map(({ caseId, variant, repeat, sessionId }) => ({ caseId, variant, repeat, sessionId }));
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
    const driven = await this.#use(id, () => this.#driven.get(id));
    await driven?.driver.cancel();
    await driven?.done;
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
      if (experiment.end) await this.#driven.get(id)?.done;
      await this.parts.store.documents.put(UNFINISHED_EXPERIMENTS, id, {});
      await session.update(() => {
        if (!experiment.end)
          throw new CoppiceError("session_busy", "The experiment is still running. Wait for it, or stop it.");
        return [{ type: "graders", timestamp: now(), graders, caseGraders }];
      });
      this.#drive(session, experiment);
    });
    return { experimentId: id };
  }

  async delete(id: string): Promise<void> {
    const { store, sessions, cleanUp } = this.parts;
    await this.cancel(id);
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
    return { trial: await (await this.#use(id, () => this.#driven.get(id)))?.driver.external.take() };
  }

  async renewLease(id: string, seconds: number): Promise<void> {
    await this.#use(id, () => this.#driven.get(id)?.driver.external.renew(seconds));
  }

  async endTrial(id: string, sessionId: string, output: TrialOutput): Promise<void> {
    const driven = await this.#use(id, () => this.#driven.get(id));
    if (!driven) throw new CoppiceError("not_waiting", "The experiment is over.");
    await driven.driver.external.hand(sessionId, this.parts.secrets.redactAll(output));
  }

  /** Starts no more trials. Resolves once the worker has ended those under way. */
  async close(): Promise<void> {
    this.#isClosed = true;
    for (const { driver } of this.#driven.values()) driver.interrupt();
    await Promise.all([...this.#driven.values()].map(({ done }) => done));
  }

  async #create(owner: string | undefined, makePlan: (planner: Planner) => Promise<ExperimentPlan>): Promise<Started> {
    const { store, runs } = this.parts;
    const planner = new Planner(this.parts, owner);
    const [id, createdAt] = [newSessionId(), now()];
    const create = async (): Promise<void> => {
      try {
        if (owner) await (await this.parts.allowance()).refuseIfSpent(owner);
        const plan = await makePlan(planner);
        await store.documents.put(UNFINISHED_EXPERIMENTS, id, {});
        const header = {
          type: "session",
          version: FORMAT_VERSION,
          id,
          createdAt,
          title: plan.name,
          owner,
          partOf: EXPERIMENTS,
        } as const;
        await store.create(header, [{ type: "experiment", timestamp: createdAt, plan }]);
      } finally {
        planner.close();
      }
      await this.#use(id, (session) => session.announceChange());
    };
    this.#new.add(id);
    await runs.admit(create).finally(() => this.#new.delete(id));
    return { experimentId: id };
  }

  /** Whoever looks at an unfinished experiment sets it going. */
  async #use<Result>(
    id: string,
    work: (session: OpenSession, experiment: ExperimentState) => Result | Promise<Result>,
  ): Promise<Result> {
    const missing = new CoppiceError("not_found", `There is no experiment "${id.slice(0, 100)}".`);
    let isOpen = false;
    return this.parts.sessions
      .use(id, (session) => {
        const { experiment } = session.state;
        if (!experiment) throw missing;
        isOpen = true;
        this.#drive(session, experiment);
        return work(session, experiment);
      })
      .catch((error: unknown) => {
        throw !isOpen && error instanceof CoppiceError && error.code === "not_found" ? missing : error;
      });
  }

  #drive(session: OpenSession, experiment: ExperimentState): void {
    const { sessions, runs, store, secrets } = this.parts;
    if (experiment.end || this.#isClosed || this.#driven.has(session.id)) return;
    const driver = new Driver(this.parts, this.copies, session, experiment);
    if (!this.#new.has(session.id)) driver.external.giveUp(RESTARTED);
    const drive = async (): Promise<void> => {
      await driver.run();
      if (experiment.end) await store.documents.delete(UNFINISHED_EXPERIMENTS, session.id);
    };
    const done = sessions
      .hold(session, () => runs.keepBusy(drive()))
      .catch((error: unknown) =>
        console.error(secrets.redact(`The experiment ${session.id} has paused: ${messageOf(error)}`)),
      )
      .finally(() => this.#driven.delete(session.id));
    this.#driven.set(session.id, { driver, done });
  }
}
