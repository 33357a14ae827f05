import { setTimeout as sleep } from "node:timers/promises";
import { type Tool, type ToolContext, type ToolOutput, withDetails } from "@coppice/agent";
import type { Folder } from "@coppice/machine";
import { MASK, messageOf, type SessionEntry, type ToolCall } from "@coppice/protocol";
import { refuseMasks } from "../files/masks.ts";
import type { Toolbox } from "../toolbox.ts";
import { textsIn } from "./redactor.ts";
import type { WorkspaceRedactor } from "./workspace-redactor.ts";

/** Live output waits this many times as long as the last search took, so that a large folder is not searched without pause. */
const PAUSE_FACTOR = 4;
/** These put a secret back in place of its mask. */
const KEEP_SECRETS = new Set(["write_file", "edit_file"]);

/** Passes on live output. Each piece waits for a search, since the call may have just written the secret that it prints. */
class LiveMask {
  readonly #redact: ReturnType<WorkspaceRedactor["stream"]>;
  readonly #ended = new AbortController();
  #waiting = "";
  #passing?: Promise<void>;

  constructor(
    redactor: WorkspaceRedactor,
    private readonly search: () => Promise<void>,
    private readonly onOutput: ToolContext["onOutput"],
  ) {
    this.#redact = redactor.stream();
  }

  add(delta: string): void {
    if (this.#ended.signal.aborted) return;
    this.#waiting += delta;
    // The search in `end` reports a failure.
    this.#passing ??= this.#pass().catch(() => undefined);
  }

  /** Once this resolves, the redactor knows the secrets in the files as the call left them. */
  async end(): Promise<void> {
    this.#ended.abort();
    await Promise.all([this.#passing, this.search()]);
    this.onOutput(this.#redact(this.#waiting, true));
  }

  async #pass(): Promise<void> {
    do {
      const [piece, startedAt] = [this.#waiting, performance.now()];
      await this.search();
      this.#waiting = this.#waiting.slice(piece.length);
      this.onOutput(this.#redact(piece));
      await sleep(PAUSE_FACTOR * (performance.now() - startedAt), undefined, { signal: this.#ended.signal });
    } while (this.#waiting);
    this.#passing = undefined;
  }
}

export interface MaskedToolbox extends Toolbox {
  redactor: WorkspaceRedactor;
  /** A path with its stored results masked, to be sent to a model. */
  maskPath(path: SessionEntry[]): Promise<SessionEntry[]>;
}

/** The one place where all that tools give out is masked: results, live output, errors and the diffs to approve. */
export function withMasking(toolbox: Toolbox, workspace: Folder, redactor: WorkspaceRedactor): MaskedToolbox {
  const search = async ({ path }: ToolCall["arguments"]): Promise<void> => {
    await redactor.refresh(workspace);
    if (typeof path === "string") await redactor.learnFile(workspace, path);
  };
  const rethrow = (error: unknown): never => {
    throw new Error(redactor.redact(messageOf(error)));
  };
  const redactOutput = (output: ToolOutput): ToolOutput => {
    const { value, isMasked } = redactor.redactForModel(output);
    return isMasked ? withDetails(value, { masked: true }) : output;
  };
  const guardTool = (tool: Tool): Tool => ({
    ...tool,
    async execute(args, context) {
      // Search before the call too, since it may delete the file whose secret it prints.
      if (!tool.readOnly) await search(args);
      context.signal.throwIfAborted();
      const live = new LiveMask(redactor, () => search(args), context.onOutput);
      return tool
        .execute(args, { ...context, onOutput: (delta) => live.add(delta) })
        .finally(() => live.end())
        .then(redactOutput, rethrow);
    },
  });
  return {
    ...toolbox,
    redactor,
    maskPath: async (path) => (await import("./history.ts")).withResultsMasked(path, redactor),
    tools: toolbox.tools.map(guardTool),
    async permit(call, policy) {
      const { name, arguments: args } = call;
      const mayWrite = toolbox.tools.some((tool) => tool.name === name && !tool.readOnly);
      if (mayWrite && textsIn(args).some((text) => text.includes(MASK))) {
        await search(args);
        if (!KEEP_SECRETS.has(name)) for (const text of textsIn(args)) refuseMasks(text, redactor);
      }
      const permission = await toolbox.permit(call, policy).catch(rethrow);
      if (permission.action !== "ask" || !permission.question.diff) return permission;
      await search(args);
      return { ...permission, question: { ...permission.question, diff: redactor.redact(permission.question.diff) } };
    },
  };
}
