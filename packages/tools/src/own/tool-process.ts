import { tmpdir } from "node:os";
import type { ToolContext, ToolOutput } from "@coppice/agent";
import { programPath } from "@coppice/machine";
import { messageOf, type ToolCall, type ToolDefinition, unlessAborted } from "@coppice/protocol";
import { type ChildProgram, LogTail, startProgram } from "../external/child-program.ts";
import { externalTool, waitForStart } from "../external/external-tool.ts";
import type { WorkspaceTool } from "../workspace-tool.ts";
import { FromTool, type ToTool } from "./messages.ts";

const LOAD_SECONDS = 30;
const IDLE_MS = 5 * 60_000;
/** How long a cancelled call has to tidy up. */
const GRACE_MS = 1000;

interface Waiter<Value> {
  resolve(value: Value): void;
  reject(error: Error): void;
}

/** One tool file, loaded in a process of its own. Its calls run side by side in there. */
class ToolProcess {
  readonly definition: Promise<ToolDefinition>;
  /** It takes no more calls, and ends after those that it has. */
  isRetired = false;
  readonly #process: ChildProgram;
  readonly #calls = new Map<number, Waiter<ToolOutput> & Pick<ToolContext, "onOutput">>();
  #load?: Waiter<ToolDefinition>;
  #lastId = 0;
  #timer: NodeJS.Timeout;

  constructor(file: string, log: LogTail) {
    this.definition = new Promise((resolve, reject) => {
      this.#load = { resolve, reject };
    });
    // Not an unhandled rejection: a call that waits for the load gets the error itself.
    this.definition.catch(() => undefined);
    this.#process = startProgram(process.execPath, [programPath("own-tool"), file], {
      cwd: tmpdir(),
      stdio: ["ignore", "pipe", "pipe", "ipc"],
    });
    const { child, ended } = this.#process;
    log.follow(child.stdout);
    log.follow(child.stderr);
    child.on("message", (message) => this.#receive(FromTool.safeParse(message).data));
    void ended.then((how) => this.end(`The tool's process ${how}.`));
    this.#timer = setTimeout(() => this.end(`It did not load within ${LOAD_SECONDS} seconds.`), LOAD_SECONDS * 1000);
  }

  async call(args: ToolCall["arguments"], workspace: string, { signal, onOutput }: ToolContext): Promise<ToolOutput> {
    const id = ++this.#lastId;
    const result = new Promise<ToolOutput>((resolve, reject) => this.#calls.set(id, { resolve, reject, onOutput }));
    this.#send({ type: "call", id, args, workspace });
    try {
      return await unlessAborted(result, signal);
    } finally {
      this.#calls.delete(id);
      if (signal.aborted) {
        this.#send({ type: "abort", id });
        // Retire the process, since the tool's function may ignore its signal or be stuck in a loop.
        this.isRetired = true;
      }
      this.#endWhenIdle();
    }
  }

  retire(): void {
    this.isRetired = true;
    this.#endWhenIdle();
  }

  end(problem = "The tool's process was stopped."): void {
    this.isRetired = true;
    clearTimeout(this.#timer);
    this.#process.stop();
    for (const waiter of [this.#load, ...this.#calls.values()]) waiter?.reject(new Error(problem));
  }

  #endWhenIdle(): void {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => this.#calls.size === 0 && this.end(), this.isRetired ? GRACE_MS : IDLE_MS).unref();
  }

  #send(message: ToTool): void {
    // A failure means that the process has ended, which the call hears of anyway.
    this.#process.child.send(message, () => undefined);
  }

  #receive(message: FromTool | undefined): void {
    if (message?.type === "loaded") {
      this.#load?.resolve(message.definition);
      this.#endWhenIdle();
    } else if (message?.type === "crashed") this.end(message.problem);
    else if (message?.type === "output") this.#calls.get(message.id)?.onOutput(message.delta);
    else if (message?.type === "result") {
      this.#calls
        .get(message.id)
        ?.resolve({ content: [{ type: "text", text: message.text }], isError: message.isError });
    }
  }
}

/** One saved version of a file in the home's `tools/`. */
export class ToolFile {
  tool?: WorkspaceTool;
  error?: string;
  readonly log: LogTail;
  readonly settled: Promise<void>;
  /** Replaced when a call finds it retired. */
  process: ToolProcess;

  constructor(
    readonly path: string,
    readonly version: string,
    onChange: () => void,
  ) {
    this.log = new LogTail(onChange);
    this.process = new ToolProcess(path, this.log);
    this.settled = waitForStart(this.#load().then(onChange));
  }

  async #load(): Promise<void> {
    try {
      this.tool = externalTool(await this.process.definition, (args, context) =>
        context.workspace.withServerFolder(({ root }) => {
          if (this.process.isRetired) this.process = new ToolProcess(this.path, this.log);
          return this.process.call(args, root, context);
        }),
      );
    } catch (error) {
      this.error = messageOf(error);
    }
  }
}
