import type { MarkdownCommand, PathPage, RunStarted, TreeNode } from "@coppice/protocol";
import { Approver } from "../approver.ts";
import type { Connection } from "../connection.ts";
import { follow } from "../follow.ts";
import { Progress } from "../progress.ts";
import { placeOf, type SessionOptions, settingsOf, startRun, type Wording } from "../start-run.ts";
import { printError } from "../terminal.ts";
import type { ChatInput } from "./input.ts";

/** The session that a chat is in. A new one is made only with its first message. */
export class Conversation {
  sessionId?: string;
  model?: string;
  #run?: { started: Promise<RunStarted>; isStopping: boolean };

  constructor(
    readonly connection: Connection,
    readonly input: ChatInput,
    private readonly options: SessionOptions,
  ) {
    this.model = options.model;
  }

  get id(): string {
    if (!this.sessionId) throw new Error("This session is still empty. Ask something first.");
    return this.sessionId;
  }

  async send(wording: Wording): Promise<void> {
    const { connection, options, sessionId } = this;
    await this.#follow(
      startRun(connection, options, { ...settingsOf({ ...this.options, model: this.model }), sessionId }, wording),
    );
  }

  /** The Markdown commands of the session, or of the folder that a new one would have. */
  async commands(): Promise<MarkdownCommand[]> {
    const { connection, options, sessionId } = this;
    const query = sessionId ? { sessionId } : await placeOf(connection, options);
    return (await connection.call("listCommands", { query })).commands;
  }

  async retry(): Promise<void> {
    const run = (await this.lastStep()).runs.at(-1);
    if (!run) throw new Error("No run led here. Go back to a message with /branch, and send it again.");
    const body = settingsOf({ ...this.options, model: this.model });
    await this.#follow(this.connection.call("retryRun", { id: run.runId, body }));
  }

  /** Stops the run, if one is going on, and says whether one was. Asked twice, it leaves without waiting. */
  stop(): boolean {
    const run = this.#run;
    if (!run) return false;
    if (run.isStopping) void this.connection.exitNow();
    run.isStopping = true;
    const cancel = ({ runId: id }: RunStarted): Promise<unknown> =>
      this.connection.call("cancelRun", { id }).catch(printError);
    // A start that fails is reported by whoever asked for it.
    run.started.then(cancel, () => undefined);
    return true;
  }

  /** The entry `to`, or else the leaf, with its run and settings. */
  lastStep(to?: string): Promise<PathPage> {
    const { id } = this;
    return this.connection.call("sessionPath", { id, query: { to, limit: 1 } });
  }

  async nodes(): Promise<TreeNode[]> {
    const { id } = this;
    const nodes: TreeNode[] = [];
    for (;;) {
      const query = { offset: nodes.length };
      const page = await this.connection.call("sessionTree", { id, query });
      nodes.push(...page.nodes);
      if (nodes.length >= page.total) return nodes;
    }
  }

  async #follow(started: Promise<RunStarted>): Promise<void> {
    this.#run = { started, isStopping: false };
    try {
      const progress = new Progress();
      const approver = new Approver(this.connection, this.input);
      const { runId, sessionId } = await started;
      this.sessionId = sessionId;
      const ending = await follow(this.connection, runId, { approver, show: (event) => progress.show(event) });
      if (ending !== "completed") process.exitCode = 1;
    } finally {
      this.#run = undefined;
    }
  }
}
