import { hash } from "node:crypto";
import type {
  AnswerRequest,
  ApprovalRequest,
  CompactRequest,
  Recorded,
  ResumeRequest,
  RetryRequest,
  RunRequest,
  RunStarted,
  SteerRequest,
  UserMessage,
} from "@coppice/protocol";
import { CoppiceError, hasCode, makeRunId, sessionIdOfRun, textOf } from "@coppice/protocol";
import { kindOf, newId, now } from "@coppice/session";
import type { Store } from "@coppice/store";
import type { Job, RunMessage, RunOrder, RunQueue } from "./queue/queue.ts";
import { whenOver } from "./queue/queue.ts";
import { redoOf, retryOf } from "./retry.ts";
import type { OpenSession } from "./sessions/open-session.ts";
import type { Sessions } from "./sessions/sessions.ts";
import type { SettingsResolver } from "./settings.ts";
import type { Allowance } from "./worker/allowance.ts";
import { runRecordOf } from "./worker/run-writer.ts";

/** A job before it has its session's and its runs' ids. */
export type NewJob = Omit<Job, "sessionId" | "runs"> & { runs: Omit<RunOrder, "runId">[] };

export function promptOf(text: string | undefined, images: RunRequest["images"] = []): UserMessage | undefined {
  const content: UserMessage["content"] = images.map(({ mimeType, data }) => ({ type: "image", mimeType, data }));
  if (text !== undefined) content.unshift({ type: "text", text });
  return content.length ? { role: "user", content } : undefined;
}

function startedAs(runId: string): RunStarted {
  return { runId, sessionId: sessionIdOfRun(runId) };
}

function refuseIfRecorded(recorded: Recorded | undefined, what: string): void {
  if (recorded)
    throw new CoppiceError("invalid_request", `A recorded agent keeps its own conversation, so that cannot ${what}.`);
}

/** Puts a job's runs in the log, where every server finds them and their request. */
async function noteAsQueued(session: OpenSession, job: Job): Promise<void> {
  const records = job.runs.map((order) => ({
    ...runRecordOf(job, order, { model: order.settings.model ?? "" }),
    queued: { text: order.prompt ? textOf(order.prompt) : "" },
  }));
  await session.update(() => records.filter(({ id }) => !session.state.runs.has(id)));
  session.announceChange();
}

/** A repeated request gets the same id, so its text is added only once even if the request id was never stored. */
function steeringIdOf(runId: string, requestId: string | undefined): string {
  return requestId ? hash("sha256", `${runId} ${requestId}`).slice(0, 12) : newId();
}

/** Turns requests into jobs for the queue, and into messages for a run's inbox. */
export class Runs {
  /** Requests that are not yet on disk, by their owner and `requestId`. */
  readonly #underWay = new Map<string, Promise<string>>();
  readonly #admitted = new Set<Promise<unknown>>();
  readonly #keepingBusy = new Set<Promise<void>>();
  #isClosed = false;

  constructor(
    private readonly store: Store,
    private readonly queue: RunQueue,
    private readonly sessions: Sessions,
    private readonly settings: SettingsResolver,
    private readonly allowance?: () => Promise<Allowance>,
  ) {}

  start(
    { text, images, sessionId, parentId: from, files, takeOver, requestId, ...change }: RunRequest,
    { owner, isUnattended = false }: { owner?: string; isUnattended?: boolean } = {},
  ): Promise<RunStarted> {
    return this.onlyOnce(owner, requestId, async () => {
      await this.settings.check(change, owner);
      const id = await this.sessions.resolve(owner, sessionId, from);
      const started = this.submit(id, async (session) => {
        const parentId = session.parentFor(from);
        const settings = await this.settings.after(session.state.runAt(parentId), change);
        const runs = [{ prompt: promptOf(text, images), settings, requestId }];
        const recorded = takeOver ? undefined : session.state.recordedAt(parentId);
        return {
          kind: recorded ? { type: "resend", recorded } : { type: "answer" },
          parentId,
          files,
          isUnattended,
          runs,
        };
      });
      return started.catch(async (error: unknown) => {
        // Without this, each failed try would leave an empty session behind.
        if (sessionId === "new" && hasCode(error, "machine_unreachable"))
          await this.sessions.use(id, (session) => this.sessions.delete(session)).catch(() => undefined);
        throw error;
      });
    });
  }

  /** A sub-agent is tried again by the conversation that started it, which then goes on with the new answer. */
  retry(runId: string, { requestId, files, takeOver, ...change }: RetryRequest): Promise<RunStarted> {
    return this.#onlyOnceIn(sessionIdOfRun(runId), requestId, async (owner) => {
      await this.settings.check(change, owner);
      const delegation = await this.sessions.useRun(runId, ({ state }) => state.header.subagent);
      return this.sessions.useRun(delegation?.runId ?? runId, ({ id, state }, run) =>
        this.submit(id, async () => ({
          ...retryOf(state, run, { files, takeOver }),
          ...(delegation && { ...redoOf(state, run, delegation.toolCallId), files }),
          runs: [{ settings: await this.settings.after(run, change), requestId }],
        })),
      );
    });
  }

  compact(sessionId: string, { hint, requestId, files, ...change }: CompactRequest): Promise<RunStarted> {
    return this.#onlyOnceIn(sessionId, requestId, async (owner) => {
      await this.settings.check(change, owner);
      return this.submit(sessionId, async ({ state }) => {
        refuseIfRecorded(state.recordedAt(state.leafId), "be compacted");
        const settings = await this.settings.after(state.runAt(state.leafId), change);
        return { kind: { type: "compact", hint }, parentId: state.leafId, files, runs: [{ settings, requestId }] };
      });
    });
  }

  /** Writes a summary of the branch that ends at `branchEnd` under `parentId`. */
  summarize(sessionId: string, branchEnd: string, parentId: string | null): Promise<RunStarted> {
    return this.#onlyOnceIn(sessionId, undefined, () =>
      this.submit(sessionId, async ({ state }) => {
        refuseIfRecorded(state.recordedAt(parentId), "take a summary");
        const inherited = await this.settings.after(state.runAt(parentId));
        // The summary's request holds the branch, so it goes to the provider that has seen that branch already.
        const settings = await this.settings.keepingProviderOf(state.runAt(branchEnd), inherited);
        return { kind: { type: "summary", branchEnd }, parentId, runs: [{ settings }] };
      }),
    );
  }

  /** Queues the job that `plan` makes of a session that is free. Gives the id of its last run. */
  submit(sessionId: string, plan: (session: OpenSession) => Promise<NewJob>): Promise<string> {
    return this.sessions.use(sessionId, async (session) => {
      if (session.state.experiment)
        throw new CoppiceError(
          "invalid_request",
          `${sessionId} is an experiment, not a conversation. To go on in one of its trials, use that trial's sessionId.`,
        );
      const { added, lastId } = await session.whenFree(async () => {
        const planned = await plan(session);
        const runs = planned.runs.map((run) => ({ ...run, runId: makeRunId(sessionId, newId()) }));
        const job = { ...planned, sessionId, runs };
        const { owner } = session.state.header;
        const settle = owner === undefined ? undefined : await (await this.allowance?.())?.admit(owner, job);
        // A job that starts at once needs the session for that, so the session is not held meanwhile.
        const added = this.queue.add(job, owner).then(
          () => settle?.(true),
          async (error: unknown) => {
            await settle?.(false);
            throw error;
          },
        );
        if (this.queue.isShared) await added.then(() => noteAsQueued(session, job));
        return { added, lastId: runs.at(-1)?.runId ?? "" };
      });
      await added;
      return lastId;
    });
  }

  steer(runId: string, { text, requestId }: SteerRequest): Promise<RunStarted> {
    return this.#onlyOnceIn(sessionIdOfRun(runId), requestId, () =>
      this.sessions.useRun(runId, async (session, { start, end }) => {
        refuseIfRecorded(start.recorded, "be steered");
        const listens = !end && !["compact", "summary"].includes(kindOf(start).type);
        const message = { type: "steer", messageId: steeringIdOf(runId, requestId), text } as const;
        const isTaken = listens && (await this.queue.send(runId, message));
        // An earlier try, whose answer was lost, may already have delivered the message.
        if (!isTaken) await session.catchUp();
        if (!isTaken && !session.state.entriesById.has(message.messageId))
          throw new CoppiceError("run_over", "The run is over. Send the text as a new message.");
        if (requestId) await session.append({ type: "steer", timestamp: now(), runId, requestId });
        return runId;
      }),
    );
  }

  async answerApproval(runId: string, toolCallId: string, answer: ApprovalRequest): Promise<void> {
    if (await this.#send(runId, { type: "approval", toolCallId, answer })) return;
    throw new CoppiceError("not_waiting", "That call is not waiting. It was answered already, or its run has ended.");
  }

  async answerQuestion(runId: string, toolCallId: string, answer: AnswerRequest): Promise<void> {
    if (await this.#send(runId, { type: "answer", toolCallId, answer })) return;
    throw new CoppiceError("not_waiting", "That question is not open. It was answered already, or its run has ended.");
  }

  async resume(runId: string, answer: ResumeRequest): Promise<void> {
    if (await this.#send(runId, { type: "resume", answer })) return;
    throw new CoppiceError("not_waiting", "That run holds no reply. It was resumed already, or it has ended.");
  }

  /** Resolves once the run is over. */
  async cancel(runId: string): Promise<void> {
    if (await this.#send(runId, { type: "cancel" })) await whenOver(this.queue, runId);
  }

  /** Runs `work`, which returns a run's id, unless this owner has already made a request with the same id. */
  async onlyOnce(
    owner: string | undefined,
    requestId: string | undefined,
    work: () => Promise<string>,
  ): Promise<RunStarted> {
    const unlessSeen = (id: string): Promise<string> => {
      // A server whose lock has lapsed may have taken the request meanwhile.
      const orTaken = async (error: unknown): Promise<string> =>
        (await this.#runOf(id, owner)) ?? Promise.reject(error);
      const attempt = async (): Promise<string> => (await this.#runOf(id, owner)) ?? work().catch(orTaken);
      const key = `${owner} ${id}`;
      const pending =
        this.#underWay.get(key) ??
        this.queue.exclusively(`request ${key}`, attempt).finally(() => this.#underWay.delete(key));
      this.#underWay.set(key, pending);
      return pending;
    };
    return startedAs(await this.admit(() => (requestId === undefined ? work() : unlessSeen(requestId))));
  }

  /** The run that took a request. One that is still being taken is waited for. */
  async findRequest(requestId: string, owner?: string): Promise<RunStarted> {
    await Promise.allSettled([this.#underWay.get(`${owner} ${requestId}`)]);
    const runId = await this.#runOf(requestId, owner);
    if (!runId) throw new CoppiceError("not_found", "No request with that requestId has arrived.");
    return startedAs(runId);
  }

  /** Does the work unless the server is stopping. A stopping server waits for it. */
  async admit<Result>(work: () => Promise<Result>): Promise<Result> {
    if (this.#isClosed) throw new CoppiceError("shutting_down", "The server is stopping. Try again once it is back.");
    const done = work();
    this.#admitted.add(done);
    return done.finally(() => this.#admitted.delete(done));
  }

  /** For work that starts one run after another. A server that stops when it is idle waits for it. */
  keepBusy(work: Promise<void>): Promise<void> {
    this.#keepingBusy.add(work);
    return work.finally(() => this.#keepingBusy.delete(work));
  }

  /** Waits until no run is left, and takes no more from then on. */
  async closeWhenIdle(): Promise<void> {
    for (;;) {
      // The runs of a shared queue are handed to other servers, and not waited for.
      const active = this.queue.isShared ? [] : await this.queue.active();
      const ends = active.map(({ runId }) => whenOver(this.queue, runId));
      const pending = [...ends, ...this.#admitted, ...this.#keepingBusy];
      if (!pending.length) break;
      await Promise.allSettled(pending);
    }
    this.#isClosed = true;
  }

  /** Takes no more, and waits for the requests that it has admitted. */
  async close(): Promise<void> {
    this.#isClosed = true;
    await Promise.allSettled(this.#admitted);
  }

  /** Finds the run that a request started, and logs it as queued in case its server died before doing so. */
  async #runOf(requestId: string, owner?: string): Promise<string | undefined> {
    const runId = await this.store.findRequest(requestId, owner);
    const job = runId && (await this.queue.jobOf?.(sessionIdOfRun(runId)));
    if (job) await this.sessions.use(job.sessionId, (session) => noteAsQueued(session, job));
    return runId;
  }

  async #onlyOnceIn(
    sessionId: string,
    requestId: string | undefined,
    work: (owner?: string) => Promise<string>,
  ): Promise<RunStarted> {
    const { owner } = (await this.sessions.placeOf(sessionId)) ?? {};
    return this.onlyOnce(owner, requestId, () => work(owner));
  }

  #send(runId: string, message: RunMessage): Promise<boolean> {
    return this.sessions.useRun(runId, () => this.queue.send(runId, message));
  }
}
