import { EventEmitter, once } from "node:events";
import type { Decision, ToolOutcome } from "@coppice/agent";
import { callTool } from "@coppice/agent";
import type { CheckpointStore, Machine } from "@coppice/machine";
import type { AllowRule, ApprovalRequest, ReplayEvent, ReplayRequest, ToolCall } from "@coppice/protocol";
import { CoppiceError, messageOf } from "@coppice/protocol";
import type { RunMemory, RunQueue, Runs, Sessions, Sink } from "@coppice/runs";
import { answerServers, askServers } from "@coppice/runs";
import type { SessionState } from "@coppice/session";
import { newId } from "@coppice/session";
import type { Secrets, Toolbox, ToolCatalog } from "@coppice/tools";
import { parsePatterns } from "@coppice/tools";
import { differenceOf } from "./compare.ts";
import { CopyPaths } from "./copy-paths.ts";
import { ReplayCopy } from "./replay-copy.ts";
import { stepsOf } from "./steps.ts";

/** How long to wait for the server that has the replay, if this one does not. */
const ASK_MS = 2000;

type Tell = (event: ReplayEvent) => Promise<void>;
type About = Omit<Extract<ReplayEvent, { type: "same" }>, "type">;

/** Runs a session's recorded calls again in a copy, and writes nothing to its log. A replay ends if its reader leaves. */
export class Replays {
  /** By the session's owner and the question's id. */
  readonly #answers = new EventEmitter<Record<`answer ${string}`, [ApprovalRequest]>>();
  readonly #closing = new AbortController();

  constructor(
    private readonly sessions: Sessions,
    private readonly runs: Pick<Runs, "admit">,
    private readonly machine: Machine,
    private readonly states: CheckpointStore,
    private readonly tools: ToolCatalog,
    private readonly secrets: Secrets,
    private readonly memory: RunMemory,
    private readonly queue: RunQueue,
  ) {}

  async stream(sessionId: string, { ignore = [] }: ReplayRequest, sink: Sink): Promise<void> {
    const patterns = parsePatterns(ignore);
    const signal = AbortSignal.any([sink.signal, this.#closing.signal]);
    const tell: Tell = (event) => sink.send([{ json: JSON.stringify(this.secrets.redactAll(event)) }]);
    await this.runs.admit(() =>
      this.sessions.use(sessionId, async ({ state }) => {
        sink.open();
        await this.#replay(state, patterns, tell, signal).catch((error: unknown) => {
          if (signal.aborted) return tell({ type: "error", code: "shutting_down", message: "The server is stopping." });
          const code = error instanceof CoppiceError ? error.code : "internal";
          return tell({ type: "error", code, message: messageOf(error) });
        });
        await tell({ type: "done" });
      }),
    );
  }

  async answer(questionId: string, answer: ApprovalRequest, owner?: string): Promise<void> {
    const name = `answer ${owner} ${questionId}` as const;
    if (this.#answers.emit(name, answer) || (await askServers(this.queue, name, answer, ASK_MS))) return;
    throw new CoppiceError("not_waiting", "That question is not open. It was answered, or its replay has ended.");
  }

  close(): void {
    this.#closing.abort();
  }

  /** Reports each call on the path to the leaf, up to the first whose result differs. */
  async #replay(session: SessionState, patterns: RegExp[], tell: Tell, signal: AbortSignal): Promise<void> {
    const path = session.pathTo(session.leafId);
    const copy = await ReplayCopy.open(this.machine, this.states, session, path[0]);
    try {
      const memory = this.memory.accessFor({ state: session });
      const toolbox = await this.tools.open(copy.workspace, undefined, { memory, owner: session.header.owner });
      const run = this.#caller(session, toolbox, tell, signal);
      const paths = new CopyPaths(this.machine.folderOf(session.header), copy.workspace.root);
      for (const step of stepsOf(path)) {
        signal.throwIfAborted();
        if (step.kind === "pass") {
          await copy.pass(step.at);
          continue;
        }
        const { entryId, call } = step;
        const about = { entryId, toolCallId: call.id, toolName: call.name, args: call.arguments };
        if (step.kind === "skip") {
          await tell({ type: "skipped", ...about, reason: step.reason });
          continue;
        }
        if (toolbox.tools.some(({ name, needsRun }) => needsRun && name === call.name)) {
          await copy.pass(step.at);
          await tell({ type: "skipped", ...about, reason: "only a run can make it" });
          continue;
        }
        const { result, failure } = await copy.around(step.at, () => run(paths.inCopy(call), about));
        signal.throwIfAborted();
        const recorded = (await this.secrets.of(copy.workspace)).redactAll(step.recorded);
        const diff = await differenceOf(recorded, { ...result, isError: !!failure }, patterns, paths);
        if (diff !== undefined) return await tell({ type: "differs", ...about, diff });
        await tell({ type: "same", ...about });
      }
    } finally {
      await copy.close();
    }
  }

  /** Runs calls by the session's mode and rules. What the reader allows from now on lasts for this replay. */
  #caller(
    session: SessionState,
    toolbox: Toolbox,
    tell: Tell,
    signal: AbortSignal,
  ): (call: ToolCall, about: About) => Promise<ToolOutcome> {
    const remembered: AllowRule[] = [];
    const permit = async (call: ToolCall, about: About): Promise<Decision> => {
      const policy = this.tools.policyOf(session);
      const permission = await toolbox.permit(call, { ...policy, rules: [...policy.rules, ...remembered] });
      if (permission.action !== "ask") return permission;
      const [{ reason, question }, questionId] = [permission, newId()];
      const name = `answer ${session.header.owner} ${questionId}` as const;
      const stopAnswering = answerServers(this.queue, name, (answer: ApprovalRequest) =>
        this.#answers.emit(name, answer),
      );
      const answered = once(this.#answers, name, { signal }).finally(stopAnswering);
      const [[answer]] = await Promise.all([answered, tell({ type: "ask", ...about, reason, question, questionId })]);
      if (answer.decision === "deny")
        return { action: "block", reason: `Not run: it needs approval. ${answer.reason ?? "It was denied."}` };
      if (answer.remember || question.lasts) remembered.push(question.rule);
      return { action: "allow", reason };
    };
    return (call, about) => callTool(toolbox.tools, (checked) => permit(checked, about), call, signal);
  }
}
