import { setTimeout as sleep } from "node:timers/promises";
import type { AgentOptions, Host, Tool } from "@coppice/agent";
import { runAgent, runsBeside } from "@coppice/agent";
import type { Machine } from "@coppice/machine";
import type { ModelCatalog, OpenModel } from "@coppice/models/providers";
import type { UserMessage } from "@coppice/protocol";
import { DEFAULT_MAX_TURNS, isToolOn } from "@coppice/protocol";
import type { SessionState } from "@coppice/session";
import { newId, now, pathInReach, pendingCallsAt } from "@coppice/session";
import type { Store } from "@coppice/store";
import { lookAtRoot, type ToolCatalog, type ToolHost } from "@coppice/tools";
import { recordLaterState } from "../checkpoints/goals.ts";
import { restoreForJob } from "../checkpoints/restore.ts";
import { RunCheckpoints } from "../checkpoints/run-checkpoints.ts";
import type { Job, RunOrder } from "../queue/queue.ts";
import type { OpenSession } from "../sessions/open-session.ts";
import type { Inbox } from "../worker/inbox.ts";
import type { PreparedRun } from "../worker/run-writer.ts";
import { permissionsOf, waitInAny } from "./asking.ts";
import { equip, type Workplace } from "./equipment.ts";
import { type Delegate, newFamily, type Parent } from "./parent.ts";
import type { RunMemory } from "./run-memory.ts";

/** Returns a function that attaches to a user message the uploads that the model has not been told about yet. */
function uploadAttacher(session: SessionState, parentId: string | null): (message: UserMessage) => UserMessage {
  const told = new Map(session.uploadsToldOnPath(parentId).map(({ path, timestamp }) => [path, timestamp]));
  return (message) => {
    const latest = new Map(session.files.uploads.map(({ type: _, copy: __, ...upload }) => [upload.path, upload]));
    const uploads = [...latest.values()].filter(({ path, timestamp }) => told.get(path) !== timestamp);
    for (const { path, timestamp } of uploads) told.set(path, timestamp);
    return uploads.length ? { ...message, uploads } : message;
  };
}

function taskOf({ kind, parentId }: Job, session: SessionState): AgentOptions["task"] {
  if (kind.type === "summary") return { type: "summary", branch: session.branchOff(kind.branchEnd, parentId) };
  return kind.type === "compact" ? kind : undefined;
}

/**
 * Prepares to repeat a tool call. Results of the reply's later calls are reused until a call may have changed
 * something.
 */
function redoing(
  { call, later }: NonNullable<Job["redo"]>,
  tools: Tool[],
): Pick<AgentOptions, "pendingCalls" | "keptResults"> {
  const end = [call, ...later.map((each) => each.call)].findIndex((each) => !runsBeside(tools, each));
  const kept = end < 0 ? later : later.slice(0, Math.max(0, end - 1));
  return { pendingCalls: [call], keptResults: kept.map(({ result }) => result) };
}

/** Prepares the runs of Coppice's own agent: it hands the loop its model, tools, path and host. */
export class AgentRuns {
  constructor(
    private readonly store: Store,
    private readonly machine: Machine,
    private readonly models: Pick<ModelCatalog, "open">,
    private readonly tools: ToolCatalog,
    private readonly memory: RunMemory,
    private readonly delegate: Delegate,
  ) {}

  /** For a job of one run in the session's own workspace. The right files are brought there first. */
  async prepare(job: Job, session: OpenSession): Promise<PreparedRun[]> {
    const [order] = job.runs;
    if (!order) return [];
    // Open the model first, so that a run that cannot start has not changed any file.
    const model = await this.models.open(order.settings.model);
    const workspace = await this.machine.open(session.state.header);
    if (job.kind.type === "summary")
      return [{ ...(await this.loopIn({ workspace }, model, session, job, order)), close: () => undefined }];

    const snapshots = workspace.snapshots();
    try {
      return await workspace.lock.inTurn(async () => {
        await restoreForJob(session, snapshots, job);
        // Continuing from a fork picks it, so the fork's pending memory changes are applied.
        await this.memory.keepPicked(session, job.parentId);
        await snapshots.tidy();
        const first = await snapshots.take();
        await recordLaterState(session, first);
        const checkpoints = new RunCheckpoints(snapshots, first, session);
        const run = await this.loopIn({ workspace, checkpoints }, model, session, job, order);
        const message = `The run ${order.runId} is working in this folder, so its files cannot be restored now. Wait for it, or stop it.`;
        // A managed workspace needs no mark: only its own session uses it, and that session is busy already.
        const endUse = workspace.isManaged ? undefined : workspace.lock.markInUse(message);
        const close = (): void => {
          snapshots.close();
          endUse?.();
        };
        return [{ ...run, close }];
      });
    } catch (error) {
      snapshots.close();
      throw error;
    }
  }

  /** The loop of one run, wherever it works. */
  async loopIn(
    workplace: Workplace,
    model: OpenModel,
    session: OpenSession,
    job: Job,
    { runId, prompt, settings, resumed }: RunOrder,
  ): Promise<Omit<PreparedRun, "close">> {
    const { workspace, checkpoints, subagent } = workplace;
    const { state } = session;
    const family =
      subagent?.parent.family ?? newFamily(session, runId, job.parentId, this.memory.accessFor(session, job));
    family.subagentCount += resumed?.doneCalls.filter(({ call }) => call.name === "delegate").length ?? 0;
    const callIds = subagent ? [...subagent.parent.callIds, subagent.call.toolCallId] : [];
    const inboxes = [...(subagent?.parent.inboxes ?? [])];
    const host = this.#toolHost({ family, callIds, workspace, model, settings, inboxes, checkpoints }, job);
    const mayExist = await lookAtRoot(workspace);
    const toolbox = await this.tools.open(workspace, () => checkpoints?.uncopied ?? [], {
      host,
      memory: family.memory,
      owner: state.header.owner,
      mayExist,
    });
    const { tools, instructions } = await equip(workplace, state, settings, this.tools, toolbox, mayExist);
    const promptParts = instructions.map(({ source, text }) => ({ source, length: text.length }));
    const path = await toolbox.maskPath(pathInReach(state.entriesById, job.parentId));
    const recalls = !subagent && isToolOn(settings, "recall");
    const opening = prompt && recalls ? await this.memory.withRecalled(session, job, prompt, path) : prompt;
    const attachUploads = uploadAttacher(state, job.parentId);
    const hostOf = (inbox: Inbox): Host => ({
      newId,
      now: Date.now,
      sleep: (ms, signal) => sleep(ms, undefined, { signal }),
      ...permissionsOf(family.session, () => this.tools.policyOf(family.session.state), toolbox, inboxes),
      onRequest: async (request) => {
        await inbox.confirmLease();
        await this.store.saveRequest(session.id, runId, {
          ...request,
          ...(request.purpose === "turn" && { promptParts }),
          timestamp: now(),
        });
      },
      steering: {
        get hasUnread() {
          return inbox.hasUnread;
        },
        take: () => inbox.take().map(({ id, message }) => ({ id, message: attachUploads(message) })),
        close: () => inbox.close(),
      },
    });
    const events: PreparedRun["events"] = (inbox) => {
      if (!job.isUnattended) inboxes.push(inbox);
      inbox.signal.addEventListener("abort", () => workspace.giveUpIfSilent?.());
      return runAgent({
        ...settings,
        runId,
        sessionId: session.id,
        model,
        tools,
        systemPrompt: instructions.map(({ text }) => text).join("\n\n"),
        maxTurns: settings.maxTurns ?? DEFAULT_MAX_TURNS,
        outerLimit: subagent?.call.spendingLimit,
        path,
        isCallIdTaken: family.takeCallId,
        prompt: opening && attachUploads(opening),
        ...(job.redo ? redoing(job.redo, tools) : { pendingCalls: prompt ? [] : pendingCallsAt(state, job.parentId) }),
        task: taskOf(job, state),
        resumed,
        signal: inbox.signal,
        host: hostOf(inbox),
      });
    };
    return { model: model.name, sentTo: model.sentTo, checkpoints, events };
  }

  #toolHost(parent: Parent, { isUnattended }: Job): ToolHost {
    const waitForAnswer: ToolHost["waitForAnswer"] = (toolCallId, signal) =>
      waitInAny(parent.inboxes, signal, (inbox, until) => inbox.waitForAnswer(toolCallId, until));
    return {
      waitForAnswer: isUnattended ? undefined : waitForAnswer,
      delegate: (task, call, signal) => this.delegate(parent, task, call, signal),
    };
  }
}
