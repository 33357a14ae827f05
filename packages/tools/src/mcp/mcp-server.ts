import type { ToolContext, ToolOutput } from "@coppice/agent";
import { type McpServerState, messageOf, type ToolCall, unlessAborted } from "@coppice/protocol";
import { LogTail } from "../external/child-program.ts";
import { externalTool, waitForStart } from "../external/external-tool.ts";
import type { WorkspaceTool } from "../workspace-tool.ts";
import type { Connection } from "./connection.ts";
import type { McpSettings } from "./settings.ts";
import type { ListedTool, Listing } from "./tool-list.ts";
import { mcpToolName, prefixOf } from "./tool-names.ts";

/** Limited, since a server's instructions go into every request. */
const LONGEST_INSTRUCTIONS = 8000;

interface Options {
  settings: McpSettings;
  /** Variables that the settings name and that are not set. */
  missing: string[];
  home: string;
  onChange(): void;
}

/** One entry of `mcpServers`, across restarts. Its tools stay on offer while it is down, and a call starts it. */
export class McpServer {
  tools: WorkspaceTool[] = [];
  /** Resolves when the first start has finished or timed out. */
  readonly settled: Promise<void>;
  readonly #log: LogTail;
  #status: Pick<McpServerState, "state" | "error"> = { state: "disabled" };
  #warnings: string[] = [];
  #instructions = "";
  #connection?: Connection;
  #starting?: Promise<Connection>;
  #isClosed = false;

  constructor(
    readonly name: string,
    private readonly options: Options,
  ) {
    this.#log = new LogTail(options.onChange);
    this.settled = this.restart();
  }

  get state(): McpServerState {
    const tools = this.tools.map(({ definition }) => definition.name);
    return { name: this.name, ...this.#status, tools, warnings: this.#warnings, log: this.#log.text };
  }

  /** For the system prompt of a run that has these tools. Empty if none of them is this server's. */
  instructionsFor(toolNames: readonly string[]): string {
    if (!this.#instructions || !this.tools.some(({ definition }) => toolNames.includes(definition.name))) return "";
    return `The MCP server "${this.name}" says this about its tools, ${prefixOf(this.name)}*:\n\n${this.#instructions}`;
  }

  async restart(): Promise<void> {
    if (this.options.settings.disabled) return;
    this.#connection?.end("The server was restarted.");
    await this.#starting?.catch(() => undefined);
    await waitForStart(this.#connected());
  }

  close(): void {
    this.#isClosed = true;
    this.#connection?.end("Coppice is stopping.");
  }

  #connected(): Promise<Connection> {
    if (!this.#starting || this.#status.state === "failed") this.#starting = this.#start();
    return this.#starting;
  }

  async #start(): Promise<Connection> {
    const { settings, missing, home } = this.options;
    this.#report({ state: "starting" });
    let connection: Connection;
    try {
      if (missing.length) throw new Error(`Set ${missing.join(" and ")} in the home's .env, and start Coppice again.`);
      const { Connection } = await import("./connection.ts");
      if (this.#isClosed) throw new Error("Coppice is stopping.");
      connection = new Connection(settings, home, this.#log, {
        onTools: (listing) => this.#offer(listing, connection.instructions),
        onEnd: (error) => this.#report({ state: "failed", error }),
      });
    } catch (error) {
      this.#report({ state: "failed", error: messageOf(error) });
      throw error;
    }
    this.#connection = connection;
    await connection.open();
    this.#report({ state: "ready" });
    return connection;
  }

  async #call(tool: ListedTool, args: ToolCall["arguments"], context: ToolContext): Promise<ToolOutput> {
    const attempt = async (): Promise<ToolOutput | undefined> =>
      (await unlessAborted(this.#connected(), context.signal)).call(tool, args, context);
    const output = (await attempt()) ?? (await attempt());
    if (output === undefined) throw new Error(this.#status.error);
    return output;
  }

  /** Sorts the tools, since a change in the server's own order would break the prompt cache. */
  #offer({ tools, warnings }: Listing, instructions = ""): void {
    const cut = instructions.length > LONGEST_INSTRUCTIONS ? ["Its instructions are cut to 8,000 characters."] : [];
    this.#warnings = [...warnings, ...cut];
    this.#instructions = instructions.slice(0, LONGEST_INSTRUCTIONS).trim();
    const byName = new Map(tools.map((tool) => [mcpToolName(this.name, tool.name), tool]));
    this.tools = [...byName]
      .sort(([first], [second]) => (first < second ? -1 : 1))
      .map(([name, tool]) => {
        const description = tool.description ?? tool.title ?? tool.name;
        const readOnly = tool.annotations?.readOnlyHint === true;
        const definition = { name, description, parameters: tool.inputSchema, readOnly };
        return externalTool(definition, (args, context) => this.#call(tool, args, context));
      });
    this.options.onChange();
  }

  #report(status: Pick<McpServerState, "state" | "error">): void {
    this.#status = status;
    this.options.onChange();
  }
}
