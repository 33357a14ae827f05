import { setTimeout as sleep } from "node:timers/promises";
import type { Consultant } from "@coppice/agent";
import type { Machine, WorkspaceCopy } from "@coppice/machine";
import type { ModelCatalog } from "@coppice/models/providers";
import { DEMO, DEMO_PROJECT } from "@coppice/models/providers";
import type { EventBody, Failure, Grade, Grading } from "@coppice/protocol";
import {
  addUsage,
  CoppiceError,
  isPrompt,
  isUnfinished,
  messageIn,
  NO_USAGE,
  previewOf,
  stamped,
  textOf,
} from "@coppice/protocol";
import type { AgentRuns, Job, OpenSession, PreparedRun, Sessions } from "@coppice/runs";
import type { ExperimentPlan, RunState, SessionState, StoredCase, TrialRun } from "@coppice/session";
import { lastEntryIdOf, newId, now } from "@coppice/session";
import type { Store } from "@coppice/store";
import type { Secrets } from "@coppice/tools";
import { judgedBeforeEnd, prepareInCopy } from "../../forks/run-in-copy.ts";
import type { ResendRuns } from "../../recording/resend-runs.ts";
import { delegatedIn } from "./delegated.ts";
import { failureOfCommand, failureOfSubagent, gradeOfFailure, noteOnOpenCall } from "./failures.ts";
import { grade } from "./graders.ts";
import type { TrialFiles } from "./trial-files.ts";

const ANSWER_LENGTH = 300;

export interface TrialParts {
  store: Store;
  sessions: Sessions;
  machine: Machine;
  agent: AgentRuns;
  models: ModelCatalog;
  secrets: Secrets;
  resend(): Promise<ResendRuns>;
}

interface Trial {
  session: OpenSession;
  runId: string;
  run: TrialRun;
  plan: ExperimentPlan;
  testCase: StoredCase;
  /** The files as the trial has left them. */
  files(): Promise<WorkspaceCopy>;
}

/** The runs that did a trial's work: one, or all those of an external agent. */
function workOf({ runs }: SessionState): RunState[] {
  return [...runs.values()].filter(({ start }) =>
    start.trial ? !start.trial.gradesOnly : start.recorded && !start.recorded.resent,
  );
}

/** The run whose end is the trial's. */
export function mainRunOf(state: SessionState): RunState | undefined {
  return workOf(state).findLast(({ start }) => !start.fork);
}

/** Prepares trials for the worker: each is a run in a copy, which is graded before it ends. */
export class TrialRuns {
  constructor(
    private readonly parts: TrialParts,
    private readonly copies: TrialFiles,
  ) {}

  async prepare(job: Job, session: OpenSession): Promise<PreparedRun[]> {
    const [order] = job.runs;
    const { header } = session.state;
    const experiment = await this.parts.sessions.use(header.partOf ?? "", ({ state }) => state.experiment);
    const run = job.kind.type === "trial" ? job.kind.trial : undefined;
    const testCase = run && experiment?.casesById.get(run.caseId);
    if (!order || !run || !experiment || !testCase)
      throw new CoppiceError("not_found", "The trial's experiment is gone.");
    const { plan } = experiment;
    let copy: Promise<WorkspaceCopy> | undefined;
    const files = (): Promise<WorkspaceCopy> => {
      const last = session.state.files.latestAt(job.parentId);
      if (run.gradesOnly && last?.problem) throw new Error(`The trial's files have no checkpoint. ${last.problem}`);
      copy ??= last ? this.copies.at(header, plan, testCase, last.state) : this.copies.atStart(header, plan, testCase);
      return copy;
    };
    const close = async (): Promise<void> => (await copy?.catch(() => undefined))?.remove();
    const trial = { session, runId: order.runId, run, plan, testCase, files };
    const graded = (work: Omit<PreparedRun, "close">): PreparedRun => ({
      ...work,
      close,
      events: (inbox) =>
        judgedBeforeEnd(work.events(inbox), inbox.signal, (failure) => this.#grade(trial, failure, inbox.signal)),
    });

    if (run.gradesOnly)
      return [graded({ model: mainRunOf(session.state)?.start.model ?? "", events: (inbox) => noWork(trial, inbox) })];
    if (testCase.resend) return [graded((await this.parts.resend()).prepareWith(testCase.resend, session, job, order))];
    const model = await this.parts.models.open(order.settings.model);
    // As in a new session, the demo model has a small project to work on.
    const startsWithSample = model.name === DEMO && !testCase.state && !testCase.files;
    if (!order.resumed || !session.state.files.at(job.parentId))
      copy = this.copies.atStart(header, plan, testCase, startsWithSample ? DEMO_PROJECT : undefined);
    const workspace = await files();
    return [
      await prepareInCopy(workspace, session, async (checkpoints) =>
        graded(await this.parts.agent.loopIn({ workspace, checkpoints }, model, session, job, order)),
      ),
    ];
  }

  async *#grade(trial: Trial, ownFailure: Failure | undefined, signal: AbortSignal): AsyncGenerator<EventBody> {
    const { session, run, plan, testCase } = trial;
    const { state } = session;
    const [work, main] = [workOf(state), mainRunOf(state)];
    const path = state.pathTo(main ? lastEntryIdOf(main) : state.leafId);
    const last = messageIn(path.at(-1));
    const answer = run.output?.answer.trim() || (last?.role === "assistant" && !isUnfinished(last) ? textOf(last) : "");
    const earlier = state.grading;
    const usage = earlier?.usage ?? work.reduce((sum, each) => addUsage(sum, each.usage), NO_USAGE);
    const began = Date.parse(work[0]?.start.timestamp ?? now());
    const durationMs = earlier?.durationMs ?? Math.max(0, Date.parse(main?.end?.timestamp ?? now()) - began);

    // A trial from the middle of a task has its earlier steps too, and an external agent may hold several conversations.
    const ownSteps = work.flatMap(({ entries }) => entries);
    const taskSteps = [...new Set([...path.slice(Math.max(0, path.findLastIndex(isPrompt))), ...ownSteps])];
    const delegated = await delegatedIn(this.parts.sessions, state.header.owner, taskSteps);
    const steps = [...taskSteps, ...delegated.flatMap(({ entries }) => entries)];

    const failure =
      failureOfSubagent(await delegatedIn(this.parts.sessions, state.header.owner, ownSteps)) ??
      ownFailure ??
      failureOfCommand(run, main) ??
      (run.output ? undefined : main?.end?.error);
    const grades: Grade[] = failure ? [gradeOfFailure(failure, usage)] : [];
    let redact = (text: string): string => this.parts.secrets.redact(text);
    const evidence = {
      ...{ answer, path, steps, signal },
      sandbox: async () => {
        const workspace = await trial.files();
        const redactor = await this.parts.secrets.of(workspace);
        redact = (text) => redactor.redact(text);
        return workspace.sandbox();
      },
      judge: () => this.#judge(trial, signal),
    };
    const graders = failure ? [] : [...(plan.graders ?? []), ...(testCase.graders ?? [])];
    if (graders.length) yield { type: "phase", phase: "validating" };
    const note = testCase.resend && !run.output ? noteOnOpenCall(last) : "";
    for (const grader of graders) {
      const given = yield* grade(grader, evidence);
      grades.push({ ...given, reason: redact(given.reason + (given.passed || given.isError ? "" : note)) });
    }
    const outcome = grades.some(({ isError }) => isError)
      ? "error"
      : grades.every(({ passed }) => passed)
        ? "passed"
        : "failed";
    const grading: Grading = { outcome, grades, answer: previewOf(answer, ANSWER_LENGTH), usage, durationMs };
    yield { type: "graded", grading };
  }

  /** One judge for all variants, or their grades could not be compared. */
  async #judge({ session, runId, plan, testCase }: Trial, signal: AbortSignal): Promise<Consultant> {
    const { models, store } = this.parts;
    const name = plan.judgeModel ?? plan.variants[0]?.model ?? testCase.from?.settings.model ?? plan.defaultModel;
    const host: Consultant["host"] = {
      newId,
      sleep: (ms) => sleep(ms, undefined, { signal }),
      onRequest: (request) => store.saveRequest(session.id, runId, { ...request, timestamp: now() }),
    };
    return { model: await models.open(name), signal, host };
  }
}

async function* noWork(
  { session, runId }: Trial,
  inbox: Parameters<PreparedRun["events"]>[0],
): ReturnType<PreparedRun["events"]> {
  inbox.close();
  yield stamped(runId, { type: "run_start", sessionId: session.id, model: "" });
  yield stamped(runId, { type: "run_done", status: "completed", answer: "" });
}
