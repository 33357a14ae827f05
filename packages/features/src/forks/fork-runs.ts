import type { CopyContents, Machine, Snapshots } from "@coppice/machine";
import type { ModelCatalog } from "@coppice/models/providers";
import { CoppiceError, NO_SANDBOX_FOR_USERS } from "@coppice/protocol";
import type { AgentRuns, CopyOrigin, Job, OpenSession, PreparedRun } from "@coppice/runs";
import { goalOf, type RunCheckpoints, recordLaterState, stateOf } from "@coppice/runs";
import type { Secrets, ToolCatalog } from "@coppice/tools";
import { checking } from "./check.ts";
import { judgedBeforeEnd, prepareInCopy } from "./run-in-copy.ts";

interface Files {
  contents: CopyContents;
  origin: CopyOrigin;
}

/** The files that a restore to `parentId` would give, or the current files if no checkpoint is stored for it. */
async function filesAt(session: OpenSession, snapshots: Snapshots, parentId: string | null): Promise<Files> {
  const { files } = session.state;
  const snapshot = await snapshots.take();
  const present = stateOf(snapshot, "Forks need a copy of the files, and the workspace");
  await recordLaterState(session, snapshot);
  const checkpoint = files.latestAt(parentId);
  const state =
    checkpoint && (await snapshots.store.has(stateOf(checkpoint)))
      ? await snapshots.plan(present, await goalOf(session, snapshots, { ...checkpoint, state: stateOf(checkpoint) }))
      : present;
  return {
    contents: { state, leftOut: await snapshots.store.run("leftOut", { state: present }) },
    origin: { base: present, takenAt: snapshot.takenAt, uploadCount: files.uploads.length },
  };
}

/** For a fork that is taken over: its copy at its last checkpoint. Undefined if it has none yet. */
async function filesSoFar(
  session: OpenSession,
  snapshots: Snapshots,
  { parentId, runs }: Job,
): Promise<Files | undefined> {
  const { state } = session;
  const last = runs[0]?.resumed && state.files.at(parentId);
  if (!last?.base || state.entriesById.get(last.entryId ?? "")?.runId !== runs[0]?.runId) return undefined;
  const { base, takenAt, uploadCount } = last;
  const leftOut = await snapshots.store.run("leftOut", { state: base });
  return { contents: { state: stateOf(last), leftOut }, origin: { base, takenAt, uploadCount } };
}

/** Prepares forks for the worker: each is the agent's loop in a copy, followed by the check. */
export class ForkRuns {
  constructor(
    private readonly agent: AgentRuns,
    private readonly machine: Machine,
    private readonly models: Pick<ModelCatalog, "open">,
    private readonly tools: ToolCatalog,
    private readonly secrets: Secrets,
  ) {}

  async prepare(job: Job & { kind: { type: "fork" } }, session: OpenSession): Promise<PreparedRun[]> {
    const { check } = job.kind;
    const runs = await Promise.all(
      job.runs.map(async (run) => ({ run, model: await this.models.open(run.settings.model) })),
    );
    if (check) await this.#refuseUnsafeCheck(session);
    const original = (await this.machine.open(session.state.header)).snapshots();
    try {
      const { contents, origin } =
        (await filesSoFar(session, original, job)) ??
        (await original.workspace.lock.inTurn(() => filesAt(session, original, job.parentId)));
      const preparing = runs.map(async ({ run, model }): Promise<PreparedRun> => {
        const workspace = await this.machine.copy(session.state.header, contents);
        const prepare = async (checkpoints: RunCheckpoints): Promise<Omit<PreparedRun, "close">> => {
          const loop = await this.agent.loopIn({ workspace, checkpoints }, model, session, job, run);
          if (!check) return loop;
          const redact = async (text: string): Promise<string> => (await this.secrets.of(workspace)).redact(text);
          const how = { command: check, sandbox: await workspace.sandbox(), redact };
          const events: PreparedRun["events"] = (inbox) =>
            judgedBeforeEnd(loop.events(inbox), inbox.signal, () => checking({ ...how, signal: inbox.signal }));
          return { ...loop, events };
        };
        return prepareInCopy(workspace, session, prepare, origin);
      });
      return await Promise.all(preparing).catch(async (error: unknown) => {
        await Promise.allSettled(preparing.map(async (each) => (await each).close()));
        throw error;
      });
    } finally {
      original.close();
    }
  }

  async #refuseUnsafeCheck({ state }: OpenSession): Promise<void> {
    if ((await this.machine.sandboxStatus(state.header)).works || this.tools.policyOf(state).mode === "allow") return;
    if (state.header.owner !== undefined)
      throw new CoppiceError("forbidden", `check: ${NO_SANDBOX_FOR_USERS} Leave the check out.`);
    throw new CoppiceError(
      "invalid_request",
      "check: with no sandbox it would run the forks' code with all your rights. Set the session's permissions to \"allow\", or leave the check out.",
    );
  }
}
