import type { ToolContext, ToolOutput } from "@coppice/agent";
import { type Image, isImageType, messageOf, type Text, type ToolCall } from "@coppice/protocol";
import {
  type CallToolResult,
  type Client,
  type ContentBlock,
  type Progress,
  ProtocolError,
  SdkHttpError,
  type Tool,
} from "@modelcontextprotocol/client";
import pLimit from "p-limit";
import type { LogTail } from "../external/child-program.ts";
import type { McpSettings } from "./settings.ts";
import { type ListedTool, type Listing, listTools, passToolsUnchecked } from "./tool-list.ts";
import { connect, type Endpoint, openEndpoint } from "./transport.ts";

const SILENT_CALL_MS = 10 * 60_000;

interface Listener {
  onTools(listing: Listing): void;
  onEnd(problem: string): void;
}

function describe(error: unknown): string {
  if (error instanceof SdkHttpError && (error.status === 401 || error.status === 403))
    return `The server refused the login (HTTP ${error.status}). Check its "headers" in coppice.json.`;
  const cause = error instanceof Error && error.cause ? ` (${messageOf(error.cause)})` : "";
  return `${messageOf(error)}${cause}`.slice(0, 1000);
}

/** One session with an MCP server, from its start to its end. */
export class Connection {
  /** Why it ended. */
  problem?: string;
  /** What the server wants a model to know about its tools. */
  instructions?: string;
  readonly #endpoint: Endpoint;
  readonly #ended = new AbortController();
  #client?: Client;

  constructor(
    settings: McpSettings,
    home: string,
    log: LogTail,
    private readonly listener: Listener,
  ) {
    this.#endpoint = openEndpoint(settings, home, log);
    void this.#endpoint.process?.ended.then((how) => this.end(`The server ${how}.`));
  }

  async open(): Promise<void> {
    try {
      const client = await connect(this.#endpoint.newTransport, this.#ended.signal);
      this.#client = client;
      this.instructions = client.getInstructions();
      client.onclose = () => this.end("The connection was closed.");
      if (!this.#endpoint.process) client.onerror = () => void this.#probe(client);
      await this.#followTools(client);
    } catch (error) {
      this.end(describe(error));
    }
    if (this.problem) throw new Error(this.problem);
  }

  /** Undefined if the server no longer knows this session, and so has not run the call. */
  async call(tool: ListedTool, args: ToolCall["arguments"], context: ToolContext): Promise<ToolOutput | undefined> {
    const onprogress = ({ progress, total, message }: Progress): void =>
      context.onOutput(`${message ?? (total ? `${progress} of ${total}` : progress)}\n`);
    const { name, inputSchema } = tool;
    // The schema says which arguments the current protocol repeats in HTTP headers.
    const toolDefinition = { name, inputSchema } as Tool;
    const options = { signal: context.signal, timeout: SILENT_CALL_MS, resetTimeoutOnProgress: true };
    try {
      const result = await this.#client?.callTool(
        { name, arguments: args },
        { ...options, onprogress, toolDefinition },
      );
      return result && outputOf(result);
    } catch (error) {
      if (!(error instanceof SdkHttpError && (error.status === 404 || error.status === 400)))
        throw new Error(this.problem ? `${this.problem} The next call tries it again.` : describe(error));
      this.end(describe(error));
      return undefined;
    }
  }

  end(problem: string): void {
    if (this.problem) return;
    this.problem = problem;
    this.#endpoint.process?.stop();
    this.#ended.abort();
    this.listener.onEnd(problem);
  }

  /** Probes the server, since a broken HTTP stream does not fail its pending requests by itself. */
  async #probe(client: Client): Promise<void> {
    const { onerror } = client;
    client.onerror = undefined;
    const answer = client.getProtocolEra() === "modern" ? client.discover() : client.ping();
    await answer.catch((error: unknown) => error instanceof ProtocolError || this.end(describe(error)));
    client.onerror = onerror;
  }

  #followTools(client: Client): Promise<void> {
    const inTurn = pLimit(1);
    const listInTurn = (): Promise<void> => inTurn(async () => this.listener.onTools(await listTools(client)));
    if (client.transport) passToolsUnchecked(client.transport);
    client.setNotificationHandler("notifications/tools/list_changed", listInTurn);
    // The current protocol reports changes to the tools only on request. If that request fails, the first list still
    // works.
    if (client.getProtocolEra() === "modern" && client.getServerCapabilities()?.tools?.listChanged)
      client.listen({ toolsListChanged: true }).catch(() => undefined);
    return listInTurn();
  }
}

/** The lowest limit among the common providers. A refused image would fail every later request too. */
const MOST_IMAGE_CHARACTERS = 5_000_000;

function binaryPart(data: string, mimeType = "unknown type"): string | Image {
  if (!isImageType(mimeType)) return `[Left out: content of ${mimeType}, which a model cannot be shown.]`;
  return data.length > MOST_IMAGE_CHARACTERS ? "[Left out: an image over 3.75 MB.]" : { type: "image", mimeType, data };
}

function partOf(block: ContentBlock): string | Image {
  if (block.type === "text") return block.text;
  if (block.type === "resource_link") return `[${block.name}: ${block.uri}]`;
  if (block.type !== "resource") return binaryPart(block.data, block.mimeType);
  const { resource } = block;
  return "text" in resource ? `[${resource.uri}]\n${resource.text}` : binaryPart(resource.blob, resource.mimeType);
}

function outputOf({ content, structuredContent, isError }: CallToolResult): ToolOutput {
  const parts = content.map(partOf);
  const texts = parts.filter((part) => typeof part === "string");
  const images = parts.filter((part) => typeof part !== "string");
  // Most servers repeat their structured content as text.
  const isRepeated = texts.some(
    (text) => text.replace(/\s/g, "") === JSON.stringify(structuredContent ?? "").replace(/\s/g, ""),
  );
  if (structuredContent !== undefined && !isRepeated) texts.push(JSON.stringify(structuredContent));
  const text: Text = {
    type: "text",
    text: texts.join("\n") || `[The tool returned ${images.length ? "no text" : "nothing"}.]`,
  };
  return { content: [text, ...images], isError };
}
