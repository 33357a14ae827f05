import { hash } from "node:crypto";
import type { AgentMessage, AssistantMessage, Image, Text, ToolDefinition } from "@coppice/protocol";
import { isObject, joinedText } from "@coppice/protocol";
import * as z from "zod";
import { imageIn } from "../imports/format.ts";

export type Json = Record<string, unknown>;

/** A stretch of a request's conversation: one message in our terms, and what stood for it on the wire. */
export interface Piece {
  items: Json[];
  /** Absent for what is no step of the conversation, such as a system message. */
  message?: AgentMessage;
  /** The id of an earlier reply's item, which the request names instead of repeating that reply. */
  reference?: string;
  /** The agent to which another agent wrote this. */
  recipient?: string;
}

export interface WireTool extends ToolDefinition {
  /** It takes free text, which stands in the argument `input`. */
  isCustom?: boolean;
  /** One of Chat's older `functions`, whose calls and results have a form of their own. */
  isLegacy?: boolean;
  namespace?: string;
}

/** Another agent's request, whatever its protocol. */
export interface AgentRequest {
  model: string;
  isStreamed: boolean;
  systemPrompt: string;
  tools: WireTool[];
  /** It asks for JSON of a given shape. */
  hasSchema: boolean;
  pieces: Piece[];
  /** The reply that it goes on from. It then holds only what came after that. */
  previousId?: string;
}

/** A reply in its protocol's own terms. */
export interface WireReply {
  id: string;
  items: Json[];
}

export interface WireEvent {
  event?: string;
  data: string;
}

export interface RequestChange {
  systemPrompt?: string;
  temperature?: number;
  maxTokens?: number;
}

/** One wire protocol from the server's side: its requests are read and mended, and its replies written. */
export interface WireFormat {
  /** Undefined if the body is no conversation with one reply to come. */
  read(body: Json): AgentRequest | undefined;
  withPieces(body: Json, pieces: readonly Piece[]): Json;
  withChange(body: Json, change: RequestChange): Json;
  /** A message as a request would hold it. A reply's `kept` items are used as far as the provider takes them back. */
  itemsOf(message: AgentMessage, tools: readonly WireTool[], kept?: Json[]): Json[];
  /** The items of a reply that no provider wrote. `id` goes into their ids. */
  replyItemsOf(message: AssistantMessage, tools: readonly WireTool[], id: string): Json[];
  contentOf(items: Json[]): AssistantMessage["content"];
  /** The body of a reply that is not streamed. */
  bodyOf(reply: WireReply, message: AssistantMessage): Json;
  /** The same reply as a stream. */
  eventsOf(body: Json): WireEvent[];
}

export function objectsIn(list: unknown): Json[] {
  return Array.isArray(list) ? list.filter(isObject) : [];
}

/** One check for the whole list, since a report on each bad item would use up the memory. */
export const ObjectList = z.custom<Json[]>((list) => Array.isArray(list) && list.every(isObject));
export const MessageList = ObjectList.refine(
  (list) => list.length > 0 && list.every(({ role }) => typeof role === "string"),
);

export function textIn(value: unknown): string {
  return typeof value === "string" ? value : "";
}

function imageOf({ image_url: given, source }: Json): Text | Image | undefined {
  const { url = given, media_type: mimeType, data } = [given, source].find(isObject) ?? {};
  if (typeof mimeType === "string" && mimeType.startsWith("image/"))
    return { type: "image", mimeType, data: textIn(data) };
  if (typeof url !== "string") return undefined;
  // A signed link's query is a credential.
  const image = imageIn(url);
  if (image) return image;
  const shown = url.split("?")[0]?.slice(0, 500);
  // Add a hash, since the part of the URL that is left out may be all that tells two images apart.
  const mark = shown === url ? "" : ` #${hash("sha256", url).slice(0, 8)}`;
  return { type: "text", text: `[image: ${shown}${mark}]` };
}

/** Stands for a part that is not kept, such as a PDF. Its hash tells it from another. */
function noteOn({ cache_control: _, ...part }: Json): Text {
  const digest = hash("sha256", JSON.stringify(part)).slice(0, 8);
  const name = textIn(part.tool_name) || `${textIn(part.filename)} #${digest}`.trim();
  return { type: "text", text: `[${textIn(part.type) || "unknown part"}: ${name}]` };
}

/** The content of a user's message or a result, in any of the protocols. A part of another kind becomes a note. */
export function blocksIn(content: unknown): (Text | Image)[] {
  if (!Array.isArray(content)) {
    const text = isObject(content) ? JSON.stringify(content) : String(content ?? "");
    return text ? [{ type: "text", text }] : [];
  }
  return content.flatMap((part: unknown): (Text | Image)[] => {
    if (!isObject(part)) return blocksIn(part);
    const words = part.text ?? part.refusal;
    if (typeof words === "string") return blocksIn(words);
    return [imageOf(part) ?? noteOn(part)];
  });
}

export function textsIn(content: unknown): Text[] {
  return blocksIn(content).filter((block) => block.type === "text");
}

export function replyOf(content: AssistantMessage["content"], model: string): AssistantMessage {
  const stopReason = content.some(({ type }) => type === "toolCall") ? "toolUse" : "stop";
  return { role: "assistant", content, model, stopReason };
}

/** The tool's name is not on the wire. Whoever knows the call fills it in. */
export function resultOf(toolCallId: unknown, content: unknown, isError = false): AgentMessage {
  return { role: "toolResult", toolCallId: textIn(toolCallId), toolName: "", content: blocksIn(content), isError };
}

export function toolOf({ name, type, description, parameters, input_schema }: Json): WireTool {
  const schema = [parameters, input_schema].find(isObject) ?? {};
  return { name: textIn(name ?? type), description: textIn(description), parameters: schema, readOnly: false };
}

export function isSystemMessage({ role }: Json): boolean {
  return role === "system" || role === "developer";
}

/** The system messages that come before the conversation's first step. */
export function leadingSystemText(pieces: readonly Piece[]): string[] {
  const end = pieces.findIndex(({ message }) => message);
  const leading = pieces.slice(0, end < 0 ? undefined : end).flatMap(({ items }) => items.filter(isSystemMessage));
  return leading.map(({ content }) => joinedText(textsIn(content))).filter(Boolean);
}

/** One piece for each item, but for the items of a reply, which stay together. */
export function piecesOf(
  items: readonly Json[],
  isOfReply: (item: Json) => boolean,
  readReply: (items: Json[]) => Omit<Piece, "items">,
  readOther: (item: Json) => Piece[],
): Piece[] {
  const pieces: Piece[] = [];
  let reply: Json[] = [];
  const endReply = (): void => {
    if (reply.length) pieces.push({ items: reply, ...readReply(reply) });
    reply = [];
  };
  for (const item of items) {
    if (isOfReply(item)) reply.push(item);
    else {
      endReply();
      pieces.push(...readOther(item));
    }
  }
  endReply();
  return pieces;
}

/** An event whose name is repeated in its data, as Responses and Messages have them. */
export function typedEvent(type: string, fields: Json): WireEvent {
  return { event: type, data: JSON.stringify({ type, ...fields }) };
}

export function withoutUndefined(fields: Json): Json {
  return Object.fromEntries(Object.entries(fields).filter(([, value]) => value !== undefined));
}
