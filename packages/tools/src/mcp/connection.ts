import type { ToolContext, ToolOutput } from "@coppice/agent";
import { messageOf, type ToolCall } from "@coppice/protocol";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StreamableHTTPError } from "@modelcontextprotocol/sdk/client/streamableHttp.js";
import {
  CallToolResultSchema,
  ListToolsResultSchema,
  McpError,
  type Progress,
  type Tool,
  ToolListChangedNotificationSchema,
} from "@modelcontextprotocol/sdk/types.js";
import type { LogTail } from "../outside/log-tail.ts";
import { outputOf } from "./result.ts";
import type { McpSettings } from "./settings.ts";
import { type Link, openLink } from "./transport.ts";

const MOST_PAGES = 100;
const SILENT_CALL_MS = 10 * 60_000;

interface Listener {
  onTools(tools: Tool[]): void;
  onEnd(problem: string): void;
}

function describe(error: unknown): string {
  if (error instanceof StreamableHTTPError && (error.code === 401 || error.code === 403))
    return `The server refused the login (HTTP ${error.code}). Check its "headers" in coppice.json.`;
  const cause = error instanceof Error && error.cause ? ` (${messageOf(error.cause)})` : "";
  return `${messageOf(error)}${cause}`.slice(0, 1000);
}

/** One session with an MCP server, from its start to its end. */
export class Connection {
  /** Why it ended. */
  problem?: string;
  readonly #client = new Client({ name: "coppice", version: "1" });
  readonly #link: Link;
  #listing = Promise.resolve();

  constructor(
    settings: McpSettings,
    home: string,
    log: LogTail,
    private readonly listener: Listener,
  ) {
    this.#link = openLink(settings, home, log);
    void this.#link.process?.ended.then((how) => this.end(`The server ${how}.`));
    this.#client.setNotificationHandler(ToolListChangedNotificationSchema, () => this.#listInTurn());
  }

  async open(): Promise<void> {
    try {
      await this.#client.connect(this.#link.transport);
      this.#client.onclose = () => this.end("The connection was closed.");
      if (!this.#link.process) this.#client.onerror = () => void this.#probe();
      await this.#listInTurn();
    } catch (error) {
      this.end(describe(error));
    }
    if (this.problem) throw new Error(this.problem);
  }

  /** Undefined if the server no longer knows this session, and so has not run the call. */
  async call(name: string, args: ToolCall["arguments"], context: ToolContext): Promise<ToolOutput | undefined> {
    // The SDK never stops listening to a signal, and would cancel the call long after its end.
    const cancel = new AbortController();
    const onAbort = (): void => cancel.abort();
    context.signal.addEventListener("abort", onAbort);
    const onprogress = ({ progress, total, message }: Progress): void =>
      context.onOutput(`${message ?? (total ? `${progress} of ${total}` : progress)}\n`);
    try {
      context.signal.throwIfAborted();
      const options = { signal: cancel.signal, onprogress, timeout: SILENT_CALL_MS, resetTimeoutOnProgress: true };
      const request = { method: "tools/call", params: { name, arguments: args } };
      return outputOf(await this.#client.request(request, CallToolResultSchema, options));
    } catch (error) {
      if (!(error instanceof StreamableHTTPError && (error.code === 404 || error.code === 400)))
        throw new Error(this.problem ? `${this.problem} The next call tries it again.` : describe(error));
      this.end(describe(error));
      return undefined;
    } finally {
      context.signal.removeEventListener("abort", onAbort);
    }
  }

  end(problem: string): void {
    if (this.problem) return;
    this.problem = problem;
    this.#link.process?.stop();
    this.#client.close().catch(() => undefined);
    this.listener.onEnd(problem);
  }

  /** A broken HTTP stream fails no request by itself. */
  async #probe(): Promise<void> {
    const { onerror } = this.#client;
    this.#client.onerror = undefined;
    await this.#client.ping().catch((error: unknown) => error instanceof McpError || this.end(describe(error)));
    this.#client.onerror = onerror;
  }

  #listInTurn(): Promise<void> {
    this.#listing = this.#listing.catch(() => undefined).then(() => this.#list());
    return this.#listing;
  }

  async #list(): Promise<void> {
    const tools: Tool[] = [];
    let cursor: string | undefined;
    for (let count = 0; count < MOST_PAGES; count++) {
      if (!this.#client.getServerCapabilities()?.tools) break;
      const page = await this.#client.request({ method: "tools/list", params: { cursor } }, ListToolsResultSchema);
      tools.push(...page.tools);
      cursor = page.nextCursor;
      if (!cursor) break;
    }
    if (cursor) throw new Error(`Its list of tools did not end after ${MOST_PAGES} pages.`);
    this.listener.onTools(tools.filter(({ execution }) => execution?.taskSupport !== "required"));
  }
}
