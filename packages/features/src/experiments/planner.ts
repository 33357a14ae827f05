import type { Snapshots, WorkspaceOwner } from "@coppice/machine";
import { DEMO } from "@coppice/models/providers";
import type { BisectRequest, ErrorCode, Grader, NewExperiment, SessionEntry, TestCase } from "@coppice/protocol";
import {
  CoppiceError,
  caseIdOf,
  changeSettings,
  DEFAULT_SAMPLES,
  isPrompt,
  isUnfinished,
  mayNameTool,
  messageIn,
  messageOf,
  NO_SANDBOX_FOR_USERS,
  previewOf,
  textOf,
  toolCallsOf,
} from "@coppice/protocol";
import type { OpenSession, SettingsResolver } from "@coppice/runs";
import { promptOf, stateOf } from "@coppice/runs";
import type { ExperimentPlan, RunState, SessionState, StoredCase } from "@coppice/session";
import { kindOf, lastEntryIdOf, machineOfTrial } from "@coppice/session";
import type { ToolCatalog } from "@coppice/tools";
import type { TrialParts } from "./trials/trial-runs.ts";

export interface PlannerParts extends TrialParts {
  settings: SettingsResolver;
  tools: ToolCatalog;
}

/** A run may go on from a recording with Coppice's own agent, but a trial may not. */
const ADVICE_TO_TAKE_OVER = /, or [^,.]*takeOver\)?\.$/;

/** Names the field that an error is about, so that a suite's line can be found. */
async function within<Result>(
  field: string,
  work: () => Promise<Result> | Result,
  otherwise: ErrorCode = "invalid_request",
): Promise<Result> {
  try {
    return await work();
  } catch (error) {
    const code = error instanceof CoppiceError && error.code !== "not_found" ? error.code : otherwise;
    const message = messageOf(error).replace(ADVICE_TO_TAKE_OVER, ", or run the agent itself with `coppice eval`.");
    throw new CoppiceError(code, /^\w+: /.test(message) ? `${field}.${message}` : `${field}: ${message}`);
  }
}

/**
 * A trial's history, like an import, has no checkpoints. In that case, use the first checkpoint of the run that
 * continued from the entry.
 */
function filesAt({ files, runs }: SessionState, entryId: string | null): ReturnType<SessionState["files"]["at"]> {
  const own = files.at(entryId);
  if (own) return own;
  const next = [...runs.values()].find(({ entries }) => entries[0]?.parentId === entryId)?.entries[0];
  return next && files.at(next.id);
}

/**
 * Checks a request, and pins what its trials start from. The checkpoint states are held until the planner is closed.
 */
export class Planner {
  readonly #sources: ExperimentPlan["sources"] = [];
  readonly #held: Snapshots[] = [];

  constructor(
    private readonly parts: PlannerParts,
    private readonly owner: string | undefined,
  ) {}

  async ofExperiment(request: NewExperiment): Promise<ExperimentPlan> {
    const { machine, models, settings, sessions } = this.parts;
    const { variants, judgeModel } = request;
    for (const [index, { name: _, external, ...change }] of variants.entries()) {
      await within(`variants.${index}`, () => {
        if (external && this.owner !== undefined)
          throw new CoppiceError(
            "forbidden",
            "external: its trials run in folders of the server, which only the administrator may use.",
          );
        const [given] = Object.keys(change);
        if (external && given) throw new Error(`${given}: an agent that is run by a command has its own settings`);
        return settings.check(change, this.owner);
      });
    }
    if (judgeModel && judgeModel !== DEMO) await within("judgeModel", () => models.open(judgeModel));
    const usual = machine.nameFor?.(request.machine);
    if (this.owner !== undefined && usual === undefined && machine.nameFor?.(undefined) !== undefined)
      throw new CoppiceError("forbidden", "machine: the server itself runs no user's commands. Choose another.");
    const folder = request.workspace;
    const workspace = folder === undefined ? undefined : await within("workspace", () => machine.resolveFolder(folder));
    const state = workspace && (await within("workspace", () => this.#snapshotOf({ id: "", workspace })));
    const cases: StoredCase[] = [];
    for (const [index, given] of request.cases.entries()) {
      const { text, files, graders, sessionId } = given;
      const common = { id: caseIdOf(given, index), text, files, graders };
      if (sessionId !== undefined)
        await within(`cases.${index}`, () => sessions.refuseUnlessOf(this.owner, sessionId), "not_found");
      const start =
        sessionId === undefined
          ? { state }
          : await within(`cases.${index}`, () =>
              sessions.use(sessionId, (session) => this.#startAt(session, given, request)),
            );
      cases.push({ ...common, ...start });
    }
    const name =
      request.name ??
      (variants.length > 1 ? variants.map((each) => each.name).join(" against ") : variants[0]?.name) ??
      "";
    const plan = {
      ...request,
      name: previewOf(name, 200),
      workspace,
      machine: request.machine ?? usual,
      cases,
      sources: this.#sources,
      defaultModel: await models.defaultModel(),
    };
    await this.checkGraders(
      plan,
      request.graders ?? [],
      cases.map(({ graders = [] }) => graders),
    );
    return plan;
  }

  /** A case for the run's start, one after each reply's results, and one for the run as it ended. */
  async ofBisect(
    session: OpenSession,
    run: RunState,
    { graders, samples = DEFAULT_SAMPLES, maxCost }: BisectRequest,
  ): Promise<ExperimentPlan> {
    const { state } = session;
    if (!run.end) throw new CoppiceError("session_busy", "The run is still going on. Wait for it, or stop it.");
    if (run.start.recorded)
      throw new CoppiceError(
        "invalid_request",
        "Only the recorded agent itself can go on from its steps. Use “Rerun from here” on each.",
      );
    const path = state.pathTo(lastEntryIdOf(run));
    const start = Math.max(0, path.findLastIndex(isPrompt));
    const isReply = (entry: SessionEntry | undefined): boolean => messageIn(entry)?.role === "assistant";
    if (!path.slice(start).some(isReply) || ["compact", "summary"].includes(kindOf(run.start).type))
      throw new CoppiceError("invalid_request", "The run has no reply that could have spoiled it.");
    const depths = [start + 1];
    for (let depth = start + 2; depth <= path.length; depth++) {
      const isLastResult =
        messageIn(path[depth - 1])?.role === "toolResult" && messageIn(path[depth])?.role !== "toolResult";
      if (isLastResult) depths.push(depth);
    }
    const settings = await this.parts.settings.after(run);
    await this.parts.settings.check({ model: settings.model });
    const source = this.#addSource(session, path);
    const checkpointAt = (depth: number) => filesAt(state, path[depth - 1]?.id ?? null);
    const caseAt = (depth: number, id: string): StoredCase => ({
      id,
      state: stateOf(checkpointAt(depth), "The run"),
      from: { source, depth, settings },
    });
    const first = Math.max(0, depths.findIndex(checkpointAt));
    const cases = [
      ...depths.slice(first).map((depth, step) => caseAt(depth, step ? `after step ${step}` : "the start")),
      { ...caseAt(path.length, "as it ended"), isFinished: true as const },
    ];
    const task = messageIn(path[start]);
    const plan: ExperimentPlan = {
      name: `Bisect: ${previewOf(task ? textOf(task) : "", 60)}`,
      ...{ cases, graders, maxCost, repeats: samples, sources: this.#sources, bisect: { runId: run.start.id } },
      variants: [{ name: "as it was" }],
      defaultModel: await this.parts.models.defaultModel(),
    };
    await this.checkGraders(plan, graders, []);
    return plan;
  }

  /** Refuses a grader that could never pass, or could not run safely. */
  async checkGraders(plan: ExperimentPlan, common: Grader[], byCase: Grader[][]): Promise<void> {
    const { tools } = this.parts;
    const { variants, cases } = plan;
    const hasOwnTools = !variants.some(({ external }) => external) && !cases.some(({ resend }) => resend);
    const list = await tools.list(undefined, this.owner);
    const mayRunCommands =
      ![common, ...byCase].flat().some(({ type }) => type === "command") ||
      tools.policyOf({ allowRules: [], header: { owner: this.owner } }).mode === "allow" ||
      (await this.#isConfined(plan));
    for (const [place, graders] of [common, ...byCase].entries()) {
      for (const [index, { type, value }] of graders.entries()) {
        const refuse = (why: string): never => {
          throw new CoppiceError(
            "invalid_request",
            `${place ? `cases.${place - 1}.` : ""}graders.${index}.value: ${why}`,
          );
        };
        if (type === "command" && !mayRunCommands)
          refuse(
            this.owner === undefined
              ? "with no sandbox it would run the trials' code with all your rights. Set COPPICE_PERMISSIONS=allow, or use another grader."
              : `${NO_SANDBOX_FOR_USERS} Use another grader.`,
          );
        if (type === "tool_called" && hasOwnTools && !mayNameTool(list, value.trim()))
          refuse(
            `there is no tool "${previewOf(value)}". The tools are: ${list.tools.map(({ name }) => name).join(", ")}.`,
          );
      }
    }
  }

  close(): void {
    for (const snapshots of this.#held) snapshots.close();
  }

  /** Whether each machine that a trial runs on has a sandbox. */
  async #isConfined(plan: ExperimentPlan): Promise<boolean> {
    const names = plan.variants.flatMap(({ external }) =>
      plan.cases.map((each) => machineOfTrial(plan, each, external)),
    );
    const asked = [...new Set(names)].map((machine) => this.parts.machine.sandboxStatus({ id: "", machine }));
    return (await Promise.all(asked)).every(({ works }) => works);
  }

  async #snapshotOf(owner: WorkspaceOwner): Promise<string> {
    const snapshots = (await this.parts.machine.open(owner)).snapshots();
    this.#held.push(snapshots);
    return stateOf(await snapshots.take(), "Trials need a copy of the files, and the folder");
  }

  /** Cases on the same path share one source. */
  #addSource({ id: sessionId, state }: OpenSession, path: SessionEntry[]): number {
    const holds = ({ sessionId: id, entries }: ExperimentPlan["sources"][number]): boolean =>
      id === sessionId && entries[path.length - 1]?.id === path.at(-1)?.id;
    const known = this.#sources.findIndex(holds);
    if (known >= 0) return known;
    const entries = path.map(({ runId: _, ...entry }) => entry);
    const { workspace, machine, key } = state.header;
    return this.#sources.push({ sessionId, workspace, machine, key, entries }) - 1;
  }

  async #startAt(
    session: OpenSession,
    { parentId: wanted, text }: TestCase,
    { variants }: NewExperiment,
  ): Promise<Partial<StoredCase>> {
    const { files, header } = session.state;
    const parentId = session.parentFor(wanted);
    const path = session.state.pathTo(parentId);
    const last = messageIn(path.at(-1));
    if (text === undefined && last?.role === "assistant" && !isUnfinished(last) && !toolCallsOf(last).length)
      throw new Error(
        "text: is required, since that entry is an answer. To try the answer again, name the entry before it.",
      );
    if (variants.some(({ external }) => external) && path.length !== (text === undefined ? 1 : 0))
      throw new Error(
        "an agent that is run by a command cannot go on from the middle of a conversation. Keep its first message instead.",
      );
    if (variants.some(({ external }) => external) && header.machine !== undefined)
      throw new Error(`its session is on the machine "${header.machine}", and a variant's command can only run here`);
    const recorded = variants.every(({ external }) => external) ? undefined : session.state.recordedAt(parentId);
    const request = recorded && (await (await this.parts.resend()).requestAt(session, parentId, promptOf(text)));
    // A new message comes after whatever the user had changed by then.
    const checkpoint = (text === undefined ? undefined : files.latestAt(parentId)) ?? filesAt(session.state, parentId);
    const state = checkpoint ? stateOf(checkpoint) : await this.#snapshotOf(header);
    const settings = await this.parts.settings.after(session.state.runAt(parentId));
    if (variants.some(({ model, external }) => model === undefined && !external))
      await this.parts.settings.check({ model: settings.model });
    for (const { name: _, external, ...change } of variants)
      if (request && !external) (await this.parts.resend()).callOf(request, session, changeSettings(settings, change));
    return {
      state,
      from: { source: this.#addSource(session, path), depth: path.length, settings },
      resend: recorded && request && { ...request, recorded: { ...recorded, role: "main", resent: true } },
    };
  }
}
