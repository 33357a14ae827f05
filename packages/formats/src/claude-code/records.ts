import { stripVTControlCharacters } from "node:util";
import {
  type AssistantMessage,
  type Image,
  isObject,
  type Text,
  type ToolDetails,
  type Usage,
} from "@coppice/protocol";
import * as z from "zod";
import { Count } from "../imports/format.ts";

const text = z.string().nullish();
/** A field that is dropped if it is malformed, since the message is usable without it. */
const detail = text.catch(undefined);

const Block = z.discriminatedUnion("type", [
  z.object({ type: z.literal("text"), text: z.string() }),
  z.object({ type: z.literal("thinking"), thinking: z.string() }),
  z.object({ type: z.literal("redacted_thinking") }),
  z.object({ type: z.literal("image"), source: z.object({ media_type: z.string(), data: z.string() }) }),
  z.object({ type: z.literal("tool_reference"), tool_name: z.string() }),
  z.object({
    type: z.literal("tool_use"),
    id: z.string(),
    name: z.string(),
    input: z.custom<Record<string, unknown>>(isObject),
  }),
  z.object({
    type: z.literal("tool_result"),
    tool_use_id: z.string(),
    content: z.unknown().optional(),
    is_error: z.boolean().nullish(),
  }),
]);
export type Block = z.infer<typeof Block>;

/** A block that cannot be read is undefined. */
export function blocksOf(content: unknown): (Block | undefined)[] {
  if (typeof content === "string") return [{ type: "text", text: content }];
  return Array.isArray(content) ? content.map((block) => Block.safeParse(block).data) : [undefined];
}

const Message = z.object({
  id: detail,
  model: detail,
  content: z.unknown(),
  stop_reason: detail,
  usage: z
    .object({
      input_tokens: Count,
      output_tokens: Count,
      cache_read_input_tokens: Count,
      cache_creation_input_tokens: Count,
    })
    .nullish()
    .catch(undefined),
});

/** Any record that is a link in the parent chain. */
export const TreeRecord = z.object({
  type: z.string(),
  subtype: text,
  uuid: z.string().min(1),
  parentUuid: text,
  logicalParentUuid: text,
  sessionId: detail,
  agentId: detail,
  timestamp: detail,
  isSidechain: z.boolean().nullish(),
  isMeta: z.boolean().nullish(),
  isCompactSummary: z.boolean().nullish(),
  isApiErrorMessage: z.boolean().nullish(),
  compactMetadata: z
    .object({
      preTokens: Count,
      /** The messages that stay in the model's context beside the summary: as a list, or earlier by their ends. */
      preservedMessages: z
        .object({ uuids: z.array(z.string()) })
        .optional()
        .catch(undefined),
      preservedSegment: z.object({ headUuid: z.string(), tailUuid: z.string() }).optional().catch(undefined),
    })
    .nullish(),
  attachment: z.object({ type: text, prompt: z.unknown().optional() }).nullish(),
  message: Message.optional().catch(undefined),
  toolUseResult: z.unknown().optional(),
});
export type TreeRecord = z.infer<typeof TreeRecord>;

const FileChange = z.object({
  filePath: z.string(),
  structuredPatch: z
    .array(
      z.object({
        oldStart: z.number(),
        oldLines: z.number(),
        newStart: z.number(),
        newLines: z.number(),
        lines: z.array(z.string()),
      }),
    )
    .min(1),
});

// An unclosed tag matches to the end, so that many of them cost one pass.
const INJECTED =
  /<(system-reminder|local-command-(?:stdout|stderr|caveat)|bash-std(?:out|err)|ide_(?:opened_file|selection|diagnostics)|user-prompt-submit-hook)>[\s\S]*?(<\/\1>|$)/g;
const INTERRUPTION = /^\[Request interrupted by user[^\]]*\]$/;

function inside(tag: string, text: string): string {
  const start = text.indexOf(`<${tag}>`);
  const end = text.lastIndexOf(`</${tag}>`);
  return start < 0 || end < start ? "" : text.slice(start + tag.length + 2, end);
}

/** What the user typed, of a text in a user record. */
export function typedText(written: string): string {
  const text = written.replace(INJECTED, (whole, _tag, closing) => (closing ? "" : whole)).trim();
  // Dropped, since it would be the leaf of most sessions, and be sent to the model that continues them.
  if (/^<command-name>\/(exit|quit)</.test(text)) return "";
  if (/^<command-(name|message)>/.test(text))
    return `${inside("command-name", text)} ${inside("command-args", text)}`.trim();
  if (text.startsWith("<bash-input>")) return `! ${inside("bash-input", text).trim()}`;
  return INTERRUPTION.test(text) ? "" : text;
}

export function resultText(written: string): string {
  if (written.startsWith("<tool_use_error>")) return inside("tool_use_error", written) || written;
  const reminder = written.trimEnd().endsWith("</system-reminder>") ? written.lastIndexOf("\n<system-reminder>") : -1;
  const text = reminder < 0 ? written : written.slice(0, reminder).trimEnd();
  return text.includes("\u001b") ? stripVTControlCharacters(text) : text;
}

export function textAndImages(blocks: readonly Block[], clean: (text: string) => string): (Text | Image)[] {
  return blocks.flatMap((block): (Text | Image)[] => {
    if (block.type === "image") return [{ type: "image", mimeType: block.source.media_type, data: block.source.data }];
    if (block.type === "tool_reference") return [{ type: "text", text: `${block.tool_name}\n` }];
    const text = block.type === "text" && clean(block.text);
    return text ? [{ type: "text", text }] : [];
  });
}

export function replyContent(blocks: readonly Block[]): AssistantMessage["content"] {
  return blocks.flatMap((block): AssistantMessage["content"] => {
    if (block.type === "tool_use")
      return [{ type: "toolCall", id: block.id, name: block.name, arguments: block.input }];
    if (block.type === "text") return block.text.trim() ? [block] : [];
    return block.type === "thinking" && block.thinking.trim() ? [block] : [];
  });
}

export function usageOf({ message }: TreeRecord): Usage | undefined {
  if (!message?.usage) return undefined;
  const cached = message.usage.cache_read_input_tokens;
  const cacheWritten = message.usage.cache_creation_input_tokens;
  const input = message.usage.input_tokens + cached + cacheWritten;
  return { input, output: message.usage.output_tokens, cached, cacheWritten };
}

export function detailsOf({ toolUseResult }: TreeRecord): ToolDetails | undefined {
  if (!isObject(toolUseResult) || !toolUseResult.structuredPatch) return undefined;
  const change = FileChange.safeParse(toolUseResult).data;
  if (!change) return undefined;
  const hunks = change.structuredPatch.map(
    (hunk) => `@@ -${hunk.oldStart},${hunk.oldLines} +${hunk.newStart},${hunk.newLines} @@\n${hunk.lines.join("\n")}\n`,
  );
  return { diff: `--- ${change.filePath}\n+++ ${change.filePath}\n${hunks.join("")}` };
}
