import { createHash } from "node:crypto";
import type {
  Base64ImageSource,
  ImageBlockParam,
  RedactedThinkingBlockParam,
  TextBlockParam,
  ThinkingBlockParam,
  ToolResultBlockParam,
  ToolUseBlockParam,
} from "@anthropic-ai/sdk/resources/messages";
import type { AgentMessage, AssistantMessage, Image, Text } from "@coppice/protocol";
import { portableCallId, portableToolName } from "../portable-names.ts";
import type { Replays } from "../replays.ts";
import { SignedThinking } from "./signed-thinking.ts";

type Part = TextBlockParam | ImageBlockParam;
type Block = Part | ToolUseBlockParam | ToolResultBlockParam | ThinkingBlockParam | RedactedThinkingBlockParam;

export interface WireMessage {
  role: "user" | "assistant";
  content: Block[];
}

function encodePart(block: Text | Image): Part[] {
  if (block.type === "text") return block.text.trim() ? [{ type: "text", text: block.text }] : [];
  const mediaType = block.mimeType as Base64ImageSource["media_type"];
  return [{ type: "image", source: { type: "base64", media_type: mediaType, data: block.data } }];
}

function encodeParts(content: readonly (Text | Image)[], ifBlank: string): Part[] {
  const parts = content.flatMap(encodePart);
  return parts.length > 0 ? parts : [{ type: "text", text: ifBlank }];
}

function encodeAssistant({ content }: AssistantMessage, thinking: SignedThinking["blocks"]): Block[] {
  const blocks = content.flatMap((block): Block[] => {
    if (block.type === "thinking") return [];
    if (block.type === "text") return encodePart(block);
    return [
      { type: "tool_use", id: portableCallId(block.id), name: portableToolName(block.name), input: block.arguments },
    ];
  });
  // Thinking that nothing follows stays out: a message may not end with it.
  return blocks.flatMap((block, position) => [
    ...thinking.filter(({ after }) => after === position).map((signed) => signed.block),
    block,
  ]);
}

/** Also gives a hash of `preamble` and the messages, which the signatures in the reply are bound to. */
export function encodeMessages(
  preamble: unknown,
  history: readonly AgentMessage[],
  replays: Replays,
): { messages: WireMessage[]; prefix: string } {
  const messages: WireMessage[] = [];
  const hash = createHash("sha256").update(JSON.stringify(preamble));

  function add(role: WireMessage["role"], content: Block[]): void {
    if (content.length === 0) return;
    for (const block of content) hash.update(role).update(JSON.stringify(block));
    const last = messages.at(-1);
    if (last?.role === role) last.content.push(...content);
    else messages.push({ role, content });
  }

  for (const message of history) {
    if (message.role === "user") add("user", encodeParts(message.content, "(empty message)"));
    else if (message.role === "assistant") {
      const signed = SignedThinking.optional().safeParse(replays.of(message)).data;
      const isValid = signed && signed.prefix === hash.copy().digest("base64");
      add("assistant", encodeAssistant(message, isValid ? signed.blocks : []));
    } else {
      const id = portableCallId(message.toolCallId);
      const content = encodeParts(message.content, "(no output)");
      add("user", [{ type: "tool_result", tool_use_id: id, content, ...(message.isError && { is_error: true }) }]);
    }
  }
  return { messages, prefix: hash.digest("base64") };
}
