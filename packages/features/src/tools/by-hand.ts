import type { Decision, Tool } from "@coppice/agent";
import { callTool, capResult } from "@coppice/agent";
import type { Machine, StepSnapshot, TimedSnapshot } from "@coppice/machine";
import type { ToolCall, ToolRun, ToolRunRequest } from "@coppice/protocol";
import { CoppiceError, textOf } from "@coppice/protocol";
import type { OpenSession, RunMemory, Sessions } from "@coppice/runs";
import { recordLaterState, sessionBusy } from "@coppice/runs";
import { newId, now } from "@coppice/session";
import type { Toolbox, ToolCatalog } from "@coppice/tools";

/** Runs one tool as a run in the session would, but leaves no entry. What it changes can be undone like a restore. */
export class ToolsByHand {
  constructor(
    private readonly sessions: Sessions,
    private readonly machine: Machine,
    private readonly tools: ToolCatalog,
    private readonly memory: RunMemory,
  ) {}

  run(sessionId: string, name: string, request: ToolRunRequest, signal: AbortSignal): Promise<ToolRun> {
    return this.sessions.use(sessionId, (session) => this.#run(session, name, request, signal));
  }

  async #run(
    session: OpenSession,
    name: string,
    request: ToolRunRequest,
    signal: AbortSignal,
    isAlone = false,
  ): Promise<ToolRun> {
    session.refuseIfSubagent();
    const workspace = await this.machine.open(session.state.header);
    let before: TimedSnapshot | undefined;
    const toolbox = await this.tools.open(workspace, () => before?.uncopied ?? [], {
      memory: this.memory.accessFor(session),
      owner: session.state.header.owner,
    });
    const tool = toolbox.tools.find((candidate) => candidate.name === name);
    if (!tool)
      throw new CoppiceError("not_found", `There is no tool "${name.slice(0, 100)}". GET /api/tools lists them.`);
    if (tool.readOnly) return this.#call(session, toolbox, tool, request, signal);
    // Lock the session, or changes that another server makes to its own copy meanwhile would be lost.
    if (workspace.follower && !isAlone)
      return session.exclusively(() => this.#run(session, name, request, signal, true));

    const snapshots = workspace.snapshots();
    const message =
      "A tool that was run by hand is working in this folder, so its files cannot be restored now. Wait for it.";
    const endUse = await workspace.lock.inTurn(async () => workspace.lock.markInUse(message));
    try {
      const start = await snapshots.take();
      before = start;
      let endStep: (() => Promise<StepSnapshot>) | undefined;
      const result = await this.#call(session, toolbox, tool, request, signal, async (args) => {
        await recordLaterState(session, start);
        const only = await toolbox.writesOf(name, args);
        endStep = snapshots.beginStep(start, { text: JSON.stringify(args), only });
      });
      const { from, state: target } = (await endStep?.()) ?? {};
      if (result.status !== "done" || !from || !target || from === target) return result;
      const [id, { takenAt }] = [newId(), start];
      await session.append({ type: "restore", timestamp: now(), id, before: from, target, takenAt, byTool: name });
      session.announceChange();
      return { ...result, undo: id };
    } finally {
      snapshots.close();
      endUse();
    }
  }

  async #call(
    session: OpenSession,
    toolbox: Toolbox,
    tool: Tool,
    request: ToolRunRequest,
    signal: AbortSignal,
    onAllowed?: (args: ToolCall["arguments"]) => Promise<undefined>,
  ): Promise<ToolRun> {
    /** What the user is answered in place of a result. */
    let refusal: ToolRun | Error | undefined;
    let decisions = 0;
    const decide = async (call: ToolCall): Promise<Decision> => {
      const permission = await toolbox.permit(call, this.tools.policyOf(session.state));
      const { action, reason } = permission;
      // The user confirmed only the call itself, not a later step that needs approval, such as a redirect.
      if (decisions++)
        return action === "ask" ? { action: "block", reason: `${reason} That needs approval.` } : permission;
      const [busyWith] = tool.readOnly ? [] : await session.activeRuns();
      if (action === "block") refusal = { status: "blocked", reason };
      else if (busyWith) refusal = sessionBusy(busyWith.runId);
      else if (action === "ask" && !request.confirmed)
        refusal = { status: "ask", reason, question: permission.question };
      else refusal = await onAllowed?.(call.arguments).catch((error: Error) => error);
      return { action: refusal ? "block" : "allow", reason };
    };
    const call: ToolCall = { type: "toolCall", id: "by-hand", name: tool.name, arguments: request.arguments };
    const { result, failure, durationMs = 0 } = await callTool([tool], decide, call, signal);
    if (failure === "bad_arguments") throw new CoppiceError("invalid_request", textOf(result));
    if (refusal instanceof Error) throw refusal;
    return refusal ?? { status: "done", result: capResult(result), isError: !!failure, durationMs };
  }
}
