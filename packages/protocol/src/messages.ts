import * as z from "zod";
import { Table, Upload } from "./files.ts";
import { MemoryChange, Recalled } from "./memory.ts";
import { ChildRun } from "./subagents.ts";
import { Todo } from "./todos.ts";

export const Text = z.object({ type: z.literal("text"), text: z.string() });
export type Text = z.infer<typeof Text>;

export const Thinking = z.object({ type: z.literal("thinking"), thinking: z.string() });
export type Thinking = z.infer<typeof Thinking>;

export const Image = z.object({ type: z.literal("image"), mimeType: z.string(), data: z.string() });
export type Image = z.infer<typeof Image>;

export const ToolCall = z.object({
  type: z.literal("toolCall"),
  id: z.string(),
  name: z.string(),
  arguments: z.record(z.string(), z.unknown()),
  rawArguments: z.string().optional().describe("What the model wrote, where that is no JSON object. Never run."),
});
export type ToolCall = z.infer<typeof ToolCall>;

export const Usage = z.object({
  input: z.number().describe("All tokens of the request, cached ones included."),
  output: z.number(),
  cached: z.number().optional().describe("Those of the input that were read from the provider's cache."),
  cacheWritten: z.number().optional().describe("Those of the input that the provider billed for writing to its cache."),
  cost: z.number().optional().describe("In US dollars. Absent where the price is unknown."),
});
export type Usage = z.infer<typeof Usage>;

export const NO_USAGE: Usage = { input: 0, output: 0 };

/** A total's cost is known only if that of every part is. */
export function addUsage(total: Usage, part: Usage | undefined): Usage {
  if (!part) return total;
  if (!total.input && !total.output) return part;
  const cached = (total.cached ?? 0) + (part.cached ?? 0);
  const cacheWritten = (total.cacheWritten ?? 0) + (part.cacheWritten ?? 0);
  const cost = total.cost === undefined || part.cost === undefined ? undefined : total.cost + part.cost;
  return {
    input: total.input + part.input,
    output: total.output + part.output,
    ...(cached && { cached }),
    ...(cacheWritten && { cacheWritten }),
    ...(cost !== undefined && { cost }),
  };
}

/** Data that a provider needs sent back with a message, such as signatures of its reasoning. Only its own adapter reads it. */
export const Replay = z.object({ origin: z.string().describe("Says whose it is."), data: z.unknown() });
export type Replay = z.infer<typeof Replay>;

export const StopReason = z.enum(["stop", "length", "toolUse", "error", "aborted"]);
export type StopReason = z.infer<typeof StopReason>;

/** Why a tool call gave an error result. Only with `failed` and `cancelled` may the tool have run. */
export const ToolFailure = z.enum(["unknown_tool", "bad_arguments", "blocked", "repeated", "failed", "cancelled"]);
export type ToolFailure = z.infer<typeof ToolFailure>;

const TextAndImages = z.array(z.discriminatedUnion("type", [Text, Image]));

/** A report, image, PDF or table that a tool wrote. Its name is its path in the workspace. */
export const Artifact = z.object({ name: z.string(), url: z.string(), size: z.number() });
export type Artifact = z.infer<typeof Artifact>;

/** What stands in place of a secret. */
export const MASK = "[redacted]";

/** What a tool tells beside its result. The model sees none of it but `instructions`. */
export const ToolDetails = z.object({
  diff: z.string().optional().describe("A unified diff of what the call changed on disk."),
  exitCode: z.int().optional().describe("Of a command that ran to its end."),
  backgroundId: z.string().optional().describe("Of a command that went on after its call."),
  artifacts: z.array(Artifact).optional(),
  table: Table.optional().describe("The first rows of a query's result."),
  memory: MemoryChange.optional(),
  todos: z.array(Todo).optional().describe("The whole to-do list, from here on."),
  foundTools: z.array(z.string()).optional().describe("The tools that are offered from here on."),
  subagent: ChildRun.extend({ usage: Usage }).optional(),
  instructions: z
    .array(z.object({ path: z.string(), text: z.string() }))
    .optional()
    .describe("The AGENTS.md or CLAUDE.md of each folder that the call was the first to work in."),
  masked: z.literal(true).optional().describe("A secret in the result was replaced by `[redacted]`."),
});
export type ToolDetails = z.infer<typeof ToolDetails>;

export const ToolResult = z.object({ content: TextAndImages, details: ToolDetails.optional() });
export type ToolResult = z.infer<typeof ToolResult>;

export const UserMessage = z.object({
  role: z.literal("user"),
  content: TextAndImages,
  steering: z.literal(true).optional().describe("It joined a run that was going on."),
  uploads: z.array(Upload).optional().describe("The files that the model is told of with this message."),
  memories: z.array(Recalled).optional().describe("Those that the model is shown with this message."),
});
export type UserMessage = z.infer<typeof UserMessage>;

export const ToolDefinition = z.object({
  name: z.string(),
  description: z.string(),
  parameters: z.record(z.string(), z.unknown()).describe("A JSON Schema."),
  readOnly: z.boolean(),
});
export type ToolDefinition = z.infer<typeof ToolDefinition>;

/** What a recorded agent sends beside the conversation. */
export const Instructions = z.object({ systemPrompt: z.string(), tools: z.array(ToolDefinition) }).partial();
export type Instructions = z.infer<typeof Instructions>;

export const AssistantMessage = z.object({
  role: z.literal("assistant"),
  content: z.array(z.discriminatedUnion("type", [Text, Thinking, ToolCall])),
  model: z.string(),
  usage: Usage.optional(),
  replay: Replay.optional(),
  instructions: Instructions.optional().describe("Those of its request that differ from the path's so far."),
  stopReason: StopReason,
  callInText: z.literal(true).optional().describe("It wrote a tool call as text, so its `stopReason` is `error`."),
});
export type AssistantMessage = z.infer<typeof AssistantMessage>;

export const ToolResultMessage = z.object({
  role: z.literal("toolResult"),
  toolCallId: z.string(),
  toolName: z.string(),
  ...ToolResult.shape,
  isError: z.boolean(),
  failure: ToolFailure.optional(),
  durationMs: z.number().optional(),
});
export type ToolResultMessage = z.infer<typeof ToolResultMessage>;

export const AgentMessage = z.discriminatedUnion("role", [UserMessage, AssistantMessage, ToolResultMessage]);
export type AgentMessage = z.infer<typeof AgentMessage>;

export function textOf({ content }: { content: readonly (Text | Thinking | Image | ToolCall)[] }): string {
  let text = "";
  for (const block of content) if (block.type === "text") text += block.text;
  return text;
}

export function toolCallsOf(message: AgentMessage): ToolCall[] {
  return message.role === "assistant" ? message.content.filter((block) => block.type === "toolCall") : [];
}

/** Such a message is kept and shown, but never sent to a model. */
export function isUnfinished(message: AgentMessage): boolean {
  return message.role === "assistant" && (message.stopReason === "error" || message.stopReason === "aborted");
}

const SENDERS = ["the main agent", "Claude Code"] as const;
type Sender = (typeof SENDERS)[number];

/** The first line of an imported prompt that no person wrote. It is part of the text, so that a model reads it too. */
export function senderLine(sender: Sender): Text {
  return { type: "text", text: `[From ${sender}]\n` };
}

/** Who wrote a prompt, if not the user, and the prompt without the line that says so. */
export function senderOf(message: UserMessage): { sender?: Sender; content: UserMessage["content"] } {
  const [first, ...rest] = message.content;
  const sender = SENDERS.find((each) => rest.length && first?.type === "text" && first.text === senderLine(each).text);
  return { sender, content: sender ? rest : message.content };
}

export function dataUrlOf({ mimeType, data }: Pick<Image, "mimeType" | "data">): string {
  return `data:${mimeType};base64,${data}`;
}

/** For a format that takes one text where a message has several blocks. */
export function joinedText(blocks: readonly (Text | Image)[]): string {
  return blocks.flatMap((block) => (block.type === "text" ? block.text : [])).join("\n\n");
}
