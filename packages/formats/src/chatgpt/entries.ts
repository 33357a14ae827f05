import {
  type AgentMessage,
  type AssistantMessage,
  type Image,
  type SessionEntry,
  type StopReason,
  type Text,
  type Thinking,
  type ToolCall,
  type ToolResultMessage,
  textOf,
  toolCallOf,
} from "@coppice/protocol";
import { isoTime, type Tally } from "../imports/format.ts";
import type { Message, TreeNode } from "./tree.ts";

/** Finds an image by its `asset_pointer`. */
export type ImageFinder = (pointer: string) => Promise<Image | undefined>;

/** Without the dagger, such brackets are ordinary punctuation. Newer exports use private-use characters. */
const CITATION = /【[^【】†]*†[^【】]*】|\ue200[^\ue200\ue201]*\ue201|[\ue203\ue204\ue206]/g;
const LONGEST_MARKER = 500;

function linkTo(address: string | undefined): string | undefined {
  const url = URL.parse(address ?? "");
  return url?.protocol.startsWith("http") ? ` ([${url.hostname}](<${url.href}>))` : undefined;
}

/** Turns citation markers into links, and drops those whose source the export does not name. */
function withCitations(text: string, { metadata }: Message): string {
  const links = new Map<string | undefined, string | undefined>();
  // The offsets count code points.
  const characters = metadata?.citations?.length ? [...text] : [];
  for (const { start_ix, end_ix, metadata: source } of metadata?.citations ?? [])
    links.set(characters.slice(start_ix, Math.min(end_ix, start_ix + LONGEST_MARKER)).join(""), linkTo(source?.url));
  for (const { matched_text, alt } of metadata?.content_references ?? []) if (alt) links.set(matched_text, alt);
  return text.replace(CITATION, (marker) => links.get(marker) ?? "");
}

function thoughtsOf({ content }: Message): Thinking[] {
  return (content.thoughts ?? [])
    .map((thought) => [thought.summary, thought.content].filter(Boolean).join("\n\n"))
    .filter(Boolean)
    .map((thinking) => ({ type: "thinking", thinking }));
}

async function blocksOf(message: Message, findImage: ImageFinder, tally: Tally): Promise<(Text | Image)[]> {
  const { parts, text, result, title, url } = message.content;
  const blocks: (Text | Image)[] = [];
  const say = (words: string | undefined): void => {
    const last = blocks.at(-1);
    if (!words?.trim()) return;
    if (last?.type === "text") last.text += `\n\n${words}`;
    else blocks.push({ type: "text", text: words });
  };

  for (const part of parts ?? [title, url, text, result]) {
    if (typeof part !== "object") say(part);
    else if (part.text !== undefined) say(part.text);
    else if (part.content_type === "image_asset_pointer") {
      const image = await findImage(part.asset_pointer ?? "");
      if (image) blocks.push(image);
      else {
        tally.add("Images left out, as they are not in this file, too large or of an unknown kind");
        say("[An image that was not imported]");
      }
    } else tally.add("Recordings and other parts without text left out");
  }
  for (const { name, mime_type } of message.metadata?.attachments ?? []) {
    if (!name || mime_type?.startsWith("image/")) continue;
    tally.add("Attached files kept by name only");
    say(`[Attached file: ${name}]`);
  }
  return blocks;
}

/** What a node hands down to its children. */
interface Position {
  entryId: string | null;
  /** ChatGPT stores reasoning as a separate node. Coppice makes it part of the next reply. */
  thoughts: Thinking[];
  /** The call that a tool's message would answer. */
  call?: ToolCall;
  /** The result that a tool's message would add to. */
  result?: ToolResultMessage;
}

/** Custom instructions, memories, and the line "Thought for 5 seconds". */
const NO_TURNS = new Set(["user_editable_context", "model_editable_context", "reasoning_recap"]);

function callOf(nodeId: string, name: string, text: string): ToolCall {
  const call = toolCallOf({ text, toolCallId: nodeId, toolName: name });
  // Built-in tools take code, not JSON.
  return call.rawArguments === undefined ? call : { type: "toolCall", id: nodeId, name, arguments: { input: text } };
}

function stopReasonOf({ metadata }: Message): StopReason {
  return metadata?.finish_details?.type === "max_tokens" ? "length" : "stop";
}

/** Makes entries of a conversation's nodes, which it must be given parents first. */
export class EntryBuilder {
  readonly entries: SessionEntry[] = [];
  readonly #positions = new Map<string | null, Position>();

  constructor(
    private readonly defaultModel: string,
    private readonly findImage: ImageFinder,
    private readonly tally: Tally,
  ) {}

  /** The entry that stands for a node. Undefined if there is no such node. */
  entryIdOf(nodeId: string | undefined): string | null | undefined {
    return nodeId === undefined ? undefined : this.#positions.get(nodeId)?.entryId;
  }

  async add(node: TreeNode): Promise<void> {
    const from = this.#positions.get(node.parentId) ?? { entryId: node.parentId, thoughts: [] };
    let position = node.message ? await this.#convert(node, node.message, from) : from;
    const goesOn = node.children.some(({ message }) => message?.author.role !== "user");
    if (position.thoughts.length && !goesOn) position = this.#reply(node, position, [], "stop");
    // At a fork, forget the open result, so that one branch cannot add to a result that all branches share.
    this.#positions.set(node.id, node.children.length > 1 ? { ...position, result: undefined } : position);
  }

  async #convert(node: TreeNode, message: Message, from: Position): Promise<Position> {
    const { author, recipient = "all", content, metadata } = message;
    if (NO_TURNS.has(content.content_type ?? "")) return from;
    if (author.role === "assistant" && content.thoughts)
      return { ...from, thoughts: [...from.thoughts, ...thoughtsOf(message)] };
    const isCall = author.role === "assistant" && recipient !== "all";
    const isStep = isCall || (author.role === "tool" && from.call);
    if (author.role === "system" || (metadata?.is_visually_hidden_from_conversation && !isStep)) return from;

    const blocks = await blocksOf(message, this.findImage, this.tally);
    const text = textOf({ content: blocks });
    if (isCall) return this.#call(node, from, callOf(node.id, recipient, text));
    if (author.role === "tool") return blocks.length || from.call ? this.#result(node, message, from, blocks) : from;
    if (!blocks.length) {
      if (!content.parts) this.tally.add("Messages without text, or of an unknown kind, skipped");
      return from;
    }
    if (author.role === "user") return this.#append(node, from, { role: "user", content: blocks });
    if (blocks.some(({ type }) => type === "image")) return this.#result(node, message, from, blocks);
    return this.#reply(node, from, [{ type: "text", text: withCitations(text, message) }], stopReasonOf(message));
  }

  #result(node: TreeNode, message: Message, from: Position, content: ToolResultMessage["content"]): Position {
    const isError = message.content.content_type === "system_error";
    if (from.result) {
      for (const block of content) {
        const isApart = block.type === "text" && from.result.content.length;
        from.result.content.push(isApart ? { type: "text", text: `\n\n${block.text}` } : block);
      }
      from.result.isError ||= isError;
      return from;
    }
    // Some tools speak without being called, and a result needs a call.
    const call = from.call ?? callOf(`${node.id}-call`, message.author.name ?? "tool", "");
    const parent = from.call ? from : this.#call({ ...node, id: call.id }, from, call);
    const { id: toolCallId, name: toolName } = call;
    const result: ToolResultMessage = { role: "toolResult", toolCallId, toolName, content, isError };
    return { ...this.#append(node, parent, result), thoughts: parent.thoughts, result };
  }

  #call(node: TreeNode, from: Position, call: ToolCall): Position {
    return { ...this.#reply(node, from, [call], "toolUse"), call };
  }

  #reply(node: TreeNode, from: Position, blocks: AssistantMessage["content"], stopReason: StopReason): Position {
    const model = node.message?.metadata?.model_slug ?? this.defaultModel;
    return this.#append(node, from, { role: "assistant", content: [...from.thoughts, ...blocks], model, stopReason });
  }

  #append({ id, message: source }: TreeNode, from: Position, message: AgentMessage): Position {
    this.entries.push({ type: "message", id, parentId: from.entryId, timestamp: timeOf(source?.create_time), message });
    return { entryId: id, thoughts: [] };
  }
}

export function timeOf(seconds: number | undefined): string {
  return seconds ? isoTime(seconds * 1000) : "";
}
