import { once } from "node:events";
import {
  type ApprovalRequest,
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
import { retryPoint } from "./retry-point.ts";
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
  /** Requests that have been accepted and are not yet on disk, by their `requestId` if they have one. */
  readonly #underWay = new Map<string | symbol, Promise<string>>();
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
      if (files === "restore") throw new CoppiceError("invalid_request", "files: this version cannot restore files");
      await checkSettings(this.services, change);
      const id = await this.sessions.resolve(sessionId, () => refuseEntryOfNewSession(parentId));
      return this.services.cache.use(id, (session) =>
        this.#launchWhenFree(session, () => {
          const from =
            parentId === undefined ? session.state.leafId : parentId === null ? null : session.entry(parentId).id;
          const settings = changeSettings(session.state.settingsAt(from), change);
          return { parentId: from, prompt: promptOf(text, images), settings, requestId, isUnattended };
        }),
      );
    });
  }

  retry(runId: string, { requestId, ...change }: RetryRequest): Promise<RunStarted> {
    return this.#onlyOnce(requestId, async () => {
      await checkSettings(this.services, change);
      return this.services.cache.useRun(runId, (session, run) =>
        this.#launchWhenFree(session, () => ({
          parentId: retryPoint(run),
          compact: run.start.compact,
          settings: changeSettings(run.start.settings, change),
          requestId,
        })),
      );
    });
  }

  compact(sessionId: string, { hint, requestId, ...change }: CompactRequest): Promise<RunStarted> {
    return this.#onlyOnce(requestId, async () => {
      await checkSettings(this.services, change);
      return this.services.cache.use(sessionId, (session) =>
        this.#launchWhenFree(session, () => {
          const parentId = session.state.leafId;
          return {
            parentId,
            compact: { hint },
            settings: changeSettings(session.state.settingsAt(parentId), change),
            requestId,
          };
        }),
      );
    });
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
    while (this.#underWay.size || activity.runs.length) {
      await (this.#underWay.size ? Promise.allSettled(this.#underWay.values()) : once(activity, "runEnded"));
    }
    this.#isClosed = true;
  }

  /** Ends every run as interrupted. */
  async close(): Promise<void> {
    this.#isClosed = true;
    await Promise.allSettled(this.#underWay.values());
    for (const run of this.services.activity.runs) run.stop("interrupted");
    await this.closeWhenIdle();
  }

  #launchWhenFree(session: OpenSession, plan: () => Launch): Promise<string> {
    return session.exclusively(async () => {
      session.refuseIfDeleted();
      this.services.activity.refuseIfBusy(session.id);
      return (await launch(this.services, session, plan())).runId;
    });
  }

  /** Does the work, which gives a run's id, unless a request with the same id already has. */
  async #onlyOnce(requestId: string | undefined, work: () => Promise<string>): Promise<RunStarted> {
    if (this.#isClosed) throw new CoppiceError("shutting_down", "The server is stopping. Try again once it is back.");
    const key = requestId ?? Symbol();
    const attempt = async (): Promise<string> =>
      (requestId && (await this.services.store.findRequest(requestId))) || work();
    const pending = this.#underWay.get(key) ?? attempt().finally(() => this.#underWay.delete(key));
    this.#underWay.set(key, pending);
    const runId = await pending;
    return { runId, sessionId: sessionIdOfRun(runId) };
  }
}
