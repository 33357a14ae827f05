import { setTimeout as sleep } from "node:timers/promises";
import type { AgentOptions, Decision, Host } from "@coppice/agent";
import { runAgent } from "@coppice/agent";
import type { Machine, Workspace } from "@coppice/machine";
import type { ModelCatalog, OpenModel } from "@coppice/models/providers";
import type { ApprovalRequest, Question, ToolCall, UserMessage } from "@coppice/protocol";
import { DEFAULT_MAX_TURNS, isToolOn } from "@coppice/protocol";
import type { SessionState } from "@coppice/session";
import { newId, now, pathInReach, pendingCallsAt } from "@coppice/session";
import type { Store } from "@coppice/store";
import type { Policy, Toolbox, ToolCatalog } from "@coppice/tools";
import { watchingFiles } from "../checkpoints/artifacts.ts";
import { recordLaterState } from "../checkpoints/goals.ts";
import { restoreForJob } from "../checkpoints/restore.ts";
import { RunCheckpoints } from "../checkpoints/run-checkpoints.ts";
import type { Job, RunOrder } from "../queue/queue.ts";
import type { OpenSession } from "../sessions/open-session.ts";
import type { Inbox } from "../worker/inbox.ts";
import type { PreparedRun } from "../worker/run-writer.ts";
import { DEFAULT_SYSTEM_PROMPT, readAgentsFile } from "./system-prompt.ts";

/** Where a run works. */
export interface Workplace {
  workspace: Workspace;
  /** Absent for a run that leaves the files alone, and so has no tools. */
  checkpoints?: RunCheckpoints;
}

function decisionOf({ decision, reason }: ApprovalRequest): Decision {
  if (decision === "allow") return { action: "allow", reason: "The user allowed it." };
  const why = reason?.trim()
    ? ` Their reason: ${reason.trim()}`
    : " Do not try it again in another way without asking.";
  return { action: "block", reason: `The user denied this call, so it was not run.${why}` };
}

/** Gives each user's message of a run that starts at `parentId` the uploads that the model has not been told of. */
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

/** Prepares the runs of Coppice's own agent: it hands the loop its model, tools, path and host. */
export class AgentRuns {
  constructor(
    private readonly store: Store,
    private readonly machine: Machine,
    private readonly models: Pick<ModelCatalog, "open">,
    private readonly tools: ToolCatalog,
  ) {}

  /** For a job of one run in the session's own workspace. The right files are brought there first. */
  async prepare(job: Job, session: OpenSession): Promise<PreparedRun[]> {
    const [order] = job.runs;
    if (!order) return [];
    // First, since a run that cannot start must not have moved any file.
    const model = await this.models.open(order.settings.model);
    const workspace = await this.machine.open(session.state.header);
    if (job.kind.type === "summary")
      return [{ ...(await this.loopIn({ workspace }, model, session, job, order)), close: () => undefined }];

    const snapshots = workspace.snapshots();
    try {
      return await workspace.lock.inTurn(async () => {
        await restoreForJob(session, snapshots, job);
        await snapshots.tidy();
        const first = await snapshots.take();
        await recordLaterState(session, first);
        const checkpoints = new RunCheckpoints(snapshots, first, session);
        const run = await this.loopIn({ workspace, checkpoints }, model, session, job, order);
        const message = `The run ${order.runId} is working in this folder, so its files cannot be restored now. Wait for it, or stop it.`;
        // A managed workspace is its session's alone, and that is busy anyway.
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
    { workspace, checkpoints }: Workplace,
    model: OpenModel,
    session: OpenSession,
    job: Job,
    { runId, prompt, settings }: RunOrder,
  ): Promise<Omit<PreparedRun, "close">> {
    const { state } = session;
    const toolbox = await this.tools.open(workspace, () => checkpoints?.uncopied ?? []);
    const tools = (checkpoints ? watchingFiles(toolbox, state, checkpoints) : [])
      .filter(({ name }) => isToolOn(settings, name))
      .map((tool) => ({ ...tool, description: settings.toolDescriptions?.[tool.name] ?? tool.description }));
    const instructions = [
      settings.systemPrompt === undefined
        ? { source: "Built in", text: DEFAULT_SYSTEM_PROMPT }
        : { source: "This run's settings", text: settings.systemPrompt },
      ...this.tools.instructionsFor(tools.map(({ name }) => name)),
      { source: "AGENTS.md", text: toolbox.redactor.redact((await readAgentsFile(workspace)) ?? "") },
    ].filter(({ text }) => text);
    const promptParts = instructions.map(({ source, text }) => ({ source, length: text.length }));
    const path = await toolbox.maskPath(pathInReach(state.entriesById, job.parentId));
    const attachUploads = uploadAttacher(state, job.parentId);
    const hostOf = (inbox: Inbox): Host => ({
      newId,
      now: Date.now,
      sleep: (ms, signal) => sleep(ms, undefined, { signal }),
      ...this.#permissions(session, toolbox, job.isUnattended ? undefined : inbox),
      onRequest: (request) =>
        this.store.saveRequest(session.id, runId, {
          ...request,
          ...(request.purpose === "turn" && { promptParts }),
          timestamp: now(),
        }),
      steering: {
        get hasUnread() {
          return inbox.hasUnread;
        },
        take: () => inbox.take().map(({ id, message }) => ({ id, message: attachUploads(message) })),
        close: () => inbox.close(),
      },
    });
    const events: PreparedRun["events"] = (inbox) =>
      runAgent({
        ...settings,
        runId,
        sessionId: session.id,
        model,
        tools,
        systemPrompt: instructions.map(({ text }) => text).join("\n\n"),
        maxTurns: settings.maxTurns ?? DEFAULT_MAX_TURNS,
        path,
        isCallIdTaken: (callId) => state.hasCallOnPath(job.parentId, callId),
        prompt: prompt && attachUploads(prompt),
        pendingCalls: prompt ? [] : pendingCallsAt(state, job.parentId),
        task: taskOf(job, state),
        signal: inbox.signal,
        host: hostOf(inbox),
      });
    return { model: model.name, sentTo: model.sentTo, checkpoints, events };
  }

  /** With no inbox, there is no one to ask. */
  #permissions(session: OpenSession, toolbox: Toolbox, inbox: Inbox | undefined): Pick<Host, "permit" | "approve"> {
    const policy = (): Policy => this.tools.policyOf(session.state);
    const reasonsAsked = new WeakMap<ToolCall, string>();
    const remember = async ({ decision, remember }: ApprovalRequest, { rule, lasts }: Question): Promise<void> => {
      if (decision !== "allow" || !(remember || lasts) || policy().mode === "read-only") return;
      await session.update(() => [
        { type: "permissions", timestamp: now(), rules: [...session.state.allowRules, rule] },
      ]);
      session.announceChange();
    };
    return {
      async permit(call) {
        const permission = await toolbox.permit(call, policy());
        if (permission.action !== "ask") return permission;
        const { reason } = permission;
        if (!inbox)
          return { action: "block", reason: `${reason} That needs approval, and this run has no one to ask.` };
        reasonsAsked.set(call, reason);
        return permission;
      },
      async approve(call, question, signal) {
        const answer = await inbox?.waitForAnswer(call.id, signal, (given) => remember(given, question));
        const decision = decisionOf(answer ?? { decision: "deny" });
        if (decision.action === "block") return decision;
        // The mode and the rules may have changed during the wait, and a yes covers only what was asked.
        const { action, reason } = await toolbox.permit(call, policy());
        if (action === "block") return { action, reason };
        if (action === "allow" || reason === reasonsAsked.get(call)) return decision;
        return {
          action: "block",
          reason:
            "The permissions changed while this call waited, so it was not run. Call it again, and the user is asked.",
        };
      },
    };
  }
}
