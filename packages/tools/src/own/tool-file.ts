import { messageOf } from "@coppice/protocol";
import { LogTail } from "../outside/log-tail.ts";
import { outsideTool } from "../outside/outside-tool.ts";
import { withPatience } from "../outside/waiting.ts";
import type { WorkspaceTool } from "../workspace-tool.ts";
import { ToolProcess } from "./tool-process.ts";

/** One saved version of a file in the home's `tools/`. */
export class ToolFile {
  tool?: WorkspaceTool;
  error?: string;
  readonly log: LogTail;
  readonly settled: Promise<void>;
  #process: ToolProcess;

  constructor(
    readonly path: string,
    readonly version: string,
    onChange: () => void,
  ) {
    this.log = new LogTail(onChange);
    this.#process = new ToolProcess(path, this.log);
    this.settled = withPatience(this.#load().then(onChange));
  }

  retire(): void {
    this.#process.retire();
  }

  close(): void {
    this.#process.end();
  }

  async #load(): Promise<void> {
    try {
      this.tool = outsideTool(await this.#process.definition, (args, context) => {
        if (this.#process.isRetired) this.#process = new ToolProcess(this.path, this.log);
        return this.#process.call(args, context.workspace.root, context);
      });
    } catch (error) {
      this.error = messageOf(error);
    }
  }
}
