import type { RunContext, ToolOutput } from "@coppice/agent";
import type { BackgroundCommand } from "@coppice/machine";
import type { ModelCatalog, OpenModel } from "@coppice/models/providers";
import type { RunSettings, RunSummary } from "@coppice/protocol";
import { makeRunId, PART_MARK, previewOf } from "@coppice/protocol";
import type { AgentRuns, Job, Parent, Preparer, RunOrder, RunQueue, RunReports, Worker } from "@coppice/runs";
import { promptOf } from "@coppice/runs";
import { newHeader, newId, now } from "@coppice/session";
import type { Store } from "@coppice/store";
import type { SubagentTask } from "@coppice/tools";
import pLimit, { type LimitFunction } from "p-limit";
import { forwarding } from "./forwarding.ts";

const MOST_LEVELS = 2;
const MOST_AT_ONCE = 8;
const MOST_IN_A_RUN = 32;
/** Leaves room for the rest, since a session's id names a folder. */
const LONGEST_ID_PREFIX = 40;

interface SubagentParts {
  store: Store;
  queue: RunQueue;
  worker: Worker;
  agent: AgentRuns;
  reports: RunReports;
  models: Pick<ModelCatalog, "open">;
}

/** The parent's tools, without those that this sub-agent may not use. */
function toolsFor(parent: Parent, { agent, readOnly }: SubagentTask, { tools }: RunContext): string[] {
  const mayDelegate = parent.callIds.length + 1 < MOST_LEVELS;
  const kept = tools.filter((tool) => {
    if (tool.name === "find_tools" && tool.needsRun) return true;
    if (tool.needsRun && (tool.name === "remember" || tool.name === "forget")) return false;
    if (agent && !agent.allows(tool)) return false;
    // What a read-only sub-agent delegates is read-only too.
    return tool.name === "delegate" && tool.needsRun ? mayDelegate : tool.readOnly || !readOnly;
  });
  return kept.map(({ name }) => name);
}

/** The parent's limits on spending hold for both together, so the sub-agent has none of its own. */
function settingsFor({ settings }: Parent, model: OpenModel, tools: string[]): RunSettings {
  const { systemPrompt, toolDescriptions, temperature, maxTokens, maxTurns, reasoningEffort } = settings;
  return {
    model: model.name,
    tools,
    systemPrompt,
    toolDescriptions,
    temperature,
    maxTokens,
    maxTurns,
    reasoningEffort,
  };
}

function resultText({ status, error, answer }: RunSummary & { answer: string }, readOnly: boolean): string {
  if (status === "completed") return answer || "The sub-agent ended with no answer.";
  const what = status === "failed" ? `failed. ${error?.message}` : "was stopped before it had an answer.";
  return `The sub-agent ${what}${readOnly ? "" : " Any changes that it had made to files are still there."}`;
}

/** A background command outlives the sub-agent, so its parent must be told how to read or stop it. */
function noteOn({ text, files }: BackgroundCommand): string {
  return `\n[It left this running in the background: ${previewOf(text)}. Its log is ${files.log}. To stop it: sh ${files.stop}]`;
}

/** Runs each call of `delegate` as the one run of a child session. */
export class Subagents {
  readonly #turns = new WeakMap<Parent, LimitFunction>();

  constructor(private readonly parts: SubagentParts) {}

  async delegate(parent: Parent, task: SubagentTask, call: RunContext, signal: AbortSignal): Promise<ToolOutput> {
    if (++parent.family.subagentCount > MOST_IN_A_RUN)
      throw new Error(`This run has started ${MOST_IN_A_RUN} sub-agents, which is the most. Do the rest yourself.`);
    const inTurn = this.#turns.get(parent) ?? pLimit(MOST_AT_ONCE);
    this.#turns.set(parent, inTurn);
    return inTurn(() => this.#run(parent, { ...task, readOnly: task.readOnly || !parent.checkpoints }, call, signal));
  }

  async #run(parent: Parent, task: SubagentTask, call: RunContext, signal: AbortSignal): Promise<ToolOutput> {
    const { queue, worker, reports, models } = this.parts;
    const limit = call.spendingLimit();
    if (limit) throw limit;
    const model = task.agent?.model ? await models.open(task.agent.model) : parent.model;
    signal.throwIfAborted();
    const sessionId = await this.#createSession(parent, task, call);
    const runId = makeRunId(sessionId, newId());
    const order = {
      runId,
      prompt: promptOf(task.task),
      settings: settingsFor(parent, model, toolsFor(parent, task, call)),
    };
    const isUnattended = !parent.inboxes.length;
    const job: Job = { sessionId, parentId: null, kind: { type: "answer" }, runs: [order], isUnattended };
    const child = { childSessionId: sessionId, childRunId: runId, agent: task.agent?.name };
    const sandbox = await parent.workspace.sandbox();
    const earlier = new Set(sandbox.background);

    await worker.startWith(this.#preparer(parent, task, call, model, order), job, [await queue.lease(runId)]);
    const cancel = (): void => void queue.send(runId, { type: "cancel" }).catch(() => undefined);
    if (signal.aborted) cancel();
    signal.addEventListener("abort", cancel);
    await call.emit({ type: "subagent", toolCallId: call.toolCallId, ...child });
    const outcome = await reports.outcome(runId).finally(() => signal.removeEventListener("abort", cancel));
    const running = sandbox.background.filter((command) => !command.result && !earlier.has(command));
    return {
      content: [{ type: "text", text: resultText(outcome, task.readOnly) + running.map(noteOn).join("") }],
      details: { subagent: { ...child, usage: outcome.usage } },
      isError: outcome.status !== "completed",
    };
  }

  async #createSession({ family, callIds }: Parent, { task, agent }: SubagentTask, call: RunContext): Promise<string> {
    const { id: rootId, workspace, machine, owner } = family.session.state.header;
    const id = `${rootId.slice(0, LONGEST_ID_PREFIX)}${PART_MARK}${newId()}`;
    const toolCallId = callIds[0] ?? call.toolCallId;
    const subagent = { sessionId: rootId, runId: family.runId, toolCallId, agent: agent?.name };
    const place = { workspace, machine, workspaceOf: rootId, partOf: rootId, owner };
    await this.parts.store.create(newHeader({ id, createdAt: now(), title: previewOf(task, 60), ...place, subagent }));
    return id;
  }

  /**
   * The parent's call gets one checkpoint for all of the sub-agent's changes. The sub-agent's checkpoints show each
   * step.
   */
  #preparer(
    parent: Parent,
    { agent, readOnly }: SubagentTask,
    call: RunContext,
    model: OpenModel,
    order: RunOrder,
  ): Preparer {
    const { workspace } = parent;
    return {
      prepare: async (job, session) => {
        const snapshots = readOnly ? undefined : workspace.snapshots();
        try {
          const checkpoints = snapshots && parent.checkpoints?.forSubagent(snapshots, await snapshots.take(), session);
          const workplace = { workspace, checkpoints, subagent: { parent, call, agent } };
          const loop = await this.parts.agent.loopIn(workplace, model, session, job, order);
          return [
            {
              ...loop,
              events: (inbox) => forwarding(loop.events(inbox), call, model.name),
              close: () => snapshots?.close(),
            },
          ];
        } catch (error) {
          snapshots?.close();
          throw error;
        }
      },
    };
  }
}
