import { once } from "node:events";
import {
  type ApprovalRequest,
  type BranchRequest,
  type CompactRequest,
  CoppiceError,
  changeSettings,
  type OutlineEvent,
  type RetryRequest,
  type RunRequest,
  type RunStarted,
  type RunSummary,
  type SteerRequest,
  sessionIdOfRun,
  type UserMessage,
} from "@coppice/protocol";
import type { Services } from "../services.ts";
import type { OpenSession } from "../sessions/open-session.ts";
import { refuseEntryOfNewSession, type Sessions } from "../sessions/sessions.ts";
import { answerApproval } from "./approvals.ts";
import { readOutline } from "./journal.ts";
import { type Launch, launch } from "./launch.ts";
import { filesOfRetry, retryPoint } from "./retry-point.ts";
import { checkSettings } from "./settings.ts";
import { steer } from "./steer.ts";
import { answerOf, summarizeRun } from "./summary.ts";

function promptOf(text: string | undefined, images: RunRequest["images"] = []): UserMessage | undefined {
  const content: UserMessage["content"] = images.map(({ mimeType, data }) => ({ type: "image", mimeType, data }));
  if (text !== undefined) content.unshift({ type: "text", text });
  return content.length ? { role: "user", content } : undefined;
}

/** Starts, stops and reports on runs. */
export class Runs {
  /** Requests that are not yet on disk, by their `requestId`. */
  readonly #underWay = new Map<string, Promise<string>>();
  readonly #admitted = new Set<Promise<unknown>>();
  #isClosed = false;

  constructor(
    private readonly services: Services,
    private readonly sessions: Sessions,
  ) {}

  start(
    { text, images, sessionId, parentId, files, requestId, ...change }: RunRequest,
    { isUnattended = false } = {},
  ): Promise<RunStarted> {
    return this.#onlyOnce(requestId, async () => {
      await checkSettings(this.services, change);
      const id = await this.sessions.resolve(sessionId, () => refuseEntryOfNewSession(parentId));
      return this.services.cache.use(id, (session) =>
        this.#launchWhenFree(session, () => {
          const from = session.parentFor(parentId);
          const settings = changeSettings(session.state.settingsAt(from), change);
          return { parentId: from, prompt: promptOf(text, images), files, settings, requestId, isUnattended };
        }),
      );
    });
  }

  retry(runId: string, { requestId, files, ...change }: RetryRequest): Promise<RunStarted> {
    return this.#onlyOnce(requestId, async () => {
      await checkSettings(this.services, change);
      return this.services.cache.useRun(runId, (session, run) =>
        this.#launchWhenFree(session, () => ({
          parentId: retryPoint(run),
          files: files ?? filesOfRetry(session.state, run),
          compact: run.start.compact,
          summarizes: run.start.summarizes,
          settings: changeSettings(run.start.settings, change),
          requestId,
        })),
      );
    });
  }

  compact(sessionId: string, { hint, requestId, files, ...change }: CompactRequest): Promise<RunStarted> {
    return this.#onlyOnce(requestId, async () => {
      await checkSettings(this.services, change);
      return this.services.cache.use(sessionId, (session) =>
        this.#launchWhenFree(session, () => {
          const parentId = session.state.leafId;
          return {
            parentId,
            compact: { hint },
            files,
            settings: changeSettings(session.state.settingsAt(parentId), change),
            requestId,
          };
        }),
      );
    });
  }

  /** Moves the leaf, and waits until a summary of the branch that it leaves stands there. Gives the session's id. */
  async branchWithSummary(request: BranchRequest): Promise<string> {
    const sessionId = await this.sessions.resolve(request.sessionId, () => refuseEntryOfNewSession(request.leafId));
    const runId = await this.admit(() =>
      this.services.cache.use(sessionId, (session) => {
        const parentId = session.parentFor(request.leafId);
        const summarizes = session.state.branchOff(session.state.leafId, parentId).at(-1)?.id;
        if (summarizes === undefined) return undefined;
        return this.#launchWhenFree(session, () => ({
          parentId,
          summarizes,
          settings: session.state.settingsAt(parentId),
        }));
      }),
    );
    if (runId === undefined) return this.sessions.branch({ ...request, sessionId });
    const { status, error } = await this.outcome(runId);
    if (status !== "completed")
      throw new CoppiceError(
        "provider_error",
        error?.message ?? `The summary was ${status}, so the leaf stays where it was.`,
      );
    return sessionId;
  }

  /** Does work that starts runs, unless the server is stopping. A stopping server waits for it. */
  async admit<Result>(work: () => Promise<Result>): Promise<Result> {
    if (this.#isClosed) throw new CoppiceError("shutting_down", "The server is stopping. Try again once it is back.");
    const done = work();
    this.#admitted.add(done);
    return done.finally(() => this.#admitted.delete(done));
  }

  steer(runId: string, request: SteerRequest): Promise<RunStarted> {
    return this.#onlyOnce(request.requestId, () => steer(this.services, runId, request).then(() => runId));
  }

  answerApproval(runId: string, toolCallId: string, answer: ApprovalRequest): Promise<void> {
    return answerApproval(this.services, runId, toolCallId, answer);
  }

  get(runId: string): Promise<RunSummary> {
    return this.services.cache.useRun(runId, (session, run) => summarizeRun(this.services.activity, session.id, run));
  }

  outline(runId: string): Promise<OutlineEvent[]> {
    return this.services.cache.useRun(runId, (session, run) => readOutline(this.services, session.id, run));
  }

  /** Waits for the run's end. */
  outcome(runId: string): Promise<RunSummary & { answer: string }> {
    const { cache, activity } = this.services;
    return cache.useRun(runId, async (session, run) => {
      await activity.run(runId)?.ended;
      return { ...summarizeRun(activity, session.id, run), answer: answerOf(run) };
    });
  }

  async cancel(runId: string): Promise<RunSummary> {
    const live = this.services.activity.run(runId);
    live?.stop("cancelled");
    await live?.ended;
    return this.get(runId);
  }

  /** Waits until no run is left, and takes no more from then on. */
  async closeWhenIdle(): Promise<void> {
    const { activity } = this.services;
    while (this.#admitted.size || activity.runs.length) {
      await (this.#admitted.size ? Promise.allSettled(this.#admitted) : once(activity, "runEnded"));
    }
    this.#isClosed = true;
  }

  /** Ends every run as interrupted. */
  async close(): Promise<void> {
    this.#isClosed = true;
    await Promise.allSettled(this.#admitted);
    for (const run of this.services.activity.runs) run.stop("interrupted");
    await this.closeWhenIdle();
  }

  #launchWhenFree(session: OpenSession, plan: () => Launch): Promise<string> {
    return session.whenFree(this.services.activity, async () => (await launch(this.services, session, plan())).runId);
  }

  /** Does the work, which gives a run's id, unless a request with the same id already has. */
  async #onlyOnce(requestId: string | undefined, work: () => Promise<string>): Promise<RunStarted> {
    const unlessSeen = (id: string): Promise<string> => {
      const attempt = async (): Promise<string> => (await this.services.store.findRequest(id)) ?? work();
      const pending = this.#underWay.get(id) ?? attempt().finally(() => this.#underWay.delete(id));
      this.#underWay.set(id, pending);
      return pending;
    };
    const runId = await this.admit(() => (requestId === undefined ? work() : unlessSeen(requestId)));
    return { runId, sessionId: sessionIdOfRun(runId) };
  }
}
