import type { AgentMessage, UnnumberedEvent } from "@coppice/protocol";
import { CoppiceError, messageOf, stamped } from "@coppice/protocol";
import { lastEntryIdOf, newId } from "@coppice/session";
import type { Store } from "@coppice/store";
import type { Job, Lease, RunOrder } from "../queue/queue.ts";
import type { OpenSession } from "../sessions/open-session.ts";
import { endOf } from "../sessions/recovery.ts";
import type { Ending, PreparedRun } from "./run-writer.ts";
import { Takeover } from "./takeover.ts";

/** A run that has lost this many servers may well be what kills them. */
export const MOST_LOSSES = 5;

const GIVEN_UP: Ending = {
  status: "interrupted",
  error: { code: "given_up", message: `The run was given up, since it has lost its server ${MOST_LOSSES} times.` },
};

export interface Held {
  order: RunOrder;
  lease: Lease;
}

/** What a worker does for a job of a shared queue. Each lease is handed to `start`, or to `release`. */
export interface SharedJobSteps {
  prepare(job: Job): Promise<PreparedRun[]>;
  /** Closes `run` if it throws. */
  start(held: Held, run: PreparedRun, takeover?: Takeover): Promise<void>;
  release(held: Held): void;
}

function whyNotToRun({ shared }: Lease): Ending | undefined {
  if (shared?.isCancelled) return { status: "cancelled" };
  return (shared?.losses ?? 0) >= MOST_LOSSES ? GIVEN_UP : undefined;
}

function failedBy(error: unknown): Ending {
  const code = error instanceof CoppiceError ? error.code : "internal";
  // An unreachable database is no fault of the run's, so the run is queued again.
  if (code === "unavailable") throw error;
  return { status: "failed", error: { code, message: messageOf(error) } };
}

/** A run that only ends. What the user has sent to it still enters the tree. */
function justEnding(job: Job, { runId, prompt, settings }: RunOrder, { status, error }: Ending): PreparedRun {
  const model = settings.model ?? "";
  let { parentId } = job;
  function* said(messageId: string, message: AgentMessage): Generator<UnnumberedEvent> {
    yield stamped(runId, { type: "message_start", messageId, role: message.role });
    yield stamped(runId, { type: "message_end", messageId, entryId: messageId, parentId, message });
    parentId = messageId;
  }
  return {
    model,
    unprepared: true,
    close: () => undefined,
    async *events(inbox) {
      yield stamped(runId, { type: "run_start", sessionId: job.sessionId, model });
      if (prompt) yield* said(newId(), prompt);
      inbox.close();
      for (const { id, message } of inbox.take()) yield* said(id, message);
      if (error) yield stamped(runId, { type: "error", ...error });
      yield stamped(runId, { type: "run_done", status, answer: "" });
    },
  };
}

/** Starts the runs that no worker has begun. No caller waits for a refusal, so it is recorded as the run's end. */
async function begin(job: Job, all: Held[], steps: SharedJobSteps): Promise<void> {
  const wanted: Held[] = [];
  for (const held of all) {
    const ending = whyNotToRun(held.lease);
    if (ending) await steps.start(held, justEnding(job, held.order, ending));
    else wanted.push(held);
  }
  if (!wanted.length) return;
  const runs = wanted.map(({ order }) => order);
  const prepared = await steps
    .prepare({ ...job, runs })
    .catch((error: unknown) => runs.map((order) => justEnding(job, order, failedBy(error))));
  try {
    for (const held of wanted) {
      const run = prepared.shift();
      if (!run) throw new Error(`The run ${held.order.runId} was not prepared.`);
      await steps.start(held, run);
    }
  } finally {
    await Promise.all(prepared.map((run) => run.close()));
  }
}

async function goOn(job: Job, held: Held, takeover: Takeover, steps: SharedJobSteps): Promise<void> {
  const { run, events } = takeover;
  const order = { ...held.order, prompt: undefined };
  const fromItsEnd = (): Job => ({ ...job, parentId: lastEntryIdOf(run), files: "keep" });
  let ending = whyNotToRun(held.lease);
  if (events.some(({ type }) => type === "error")) ending = { status: "failed" };
  // A recorded agent's request is one call, in that agent's own form, which has no loop to go on with.
  if (run.start.recorded || run.start.unprepared) ending ??= { status: "interrupted" };
  if (!ending) {
    const resumed = await takeover.resume();
    const ready = await steps.prepare({ ...fromItsEnd(), runs: [{ ...order, resumed }] }).catch(failedBy);
    if (!Array.isArray(ready)) ending = ready;
    else if (ready[0]) return steps.start(held, ready[0], takeover);
  }
  await takeover.windUp();
  await steps.start(held, justEnding(fromItsEnd(), order, ending ?? { status: "interrupted" }), takeover);
}

/** Starts each run of a job from where the log has it: from its beginning, or from where its last worker stopped. */
export async function startSharedJob(
  store: Store,
  session: OpenSession,
  job: Job,
  all: Held[],
  steps: SharedJobSteps,
): Promise<void> {
  const unstarted: Held[] = [];
  for (const held of all) {
    const { runId } = held.order;
    const run = session.state.runs.get(runId);
    if (!run?.end && (!run || run.start.queued)) {
      unstarted.push(held);
      continue;
    }
    const takeover = run?.end ? undefined : await Takeover.open(store, session, runId, held.lease);
    if (takeover?.events.at(-1)?.type === "run_done")
      await session.update(() => (takeover.run.end ? [] : [endOf(takeover.run, takeover.events)]));
    if (takeover && !takeover.run.end) await goOn(job, held, takeover, steps);
    else steps.release(held);
  }
  await begin(job, unstarted, steps);
}
