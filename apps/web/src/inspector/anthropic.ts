import * as z from "zod";
import { Other, Tools } from "./lenient.ts";
import type { ParsedRequest, Part, RequestMessage } from "./parsed-request.ts";

// Cache markers are not read: they move with each request, and the messages are the same without them.

const Text = z.object({ type: z.literal("text"), text: z.string() });
const Image = z.object({ type: z.literal("image"), source: z.object({ media_type: z.string(), data: z.string() }) });

/** A string stands for one block of text. */
function blocksOf<Schema extends z.ZodType>(block: Schema) {
  return z.preprocess(
    (value) => (typeof value === "string" ? [{ type: "text", text: value }] : (value ?? [])),
    z.array(block),
  );
}

const Block = z.union([
  Text,
  Image,
  z.object({ type: z.literal("thinking"), thinking: z.string(), signature: z.string() }),
  z.object({ type: z.literal("redacted_thinking"), data: z.string() }),
  z.object({ type: z.literal("tool_use"), id: z.string(), name: z.string(), input: z.unknown() }),
  z.object({
    type: z.literal("tool_result"),
    tool_use_id: z.string(),
    content: blocksOf(z.union([Text, Image, Other])).default([]),
    is_error: z.boolean().optional(),
  }),
  Other,
]);
type Block = z.infer<typeof Block>;

const Body = z.looseObject({
  system: blocksOf(Text).default([]),
  messages: z.array(z.object({ role: z.string(), content: blocksOf(Block) })),
  tools: Tools.default([]),
});

function partsOf(block: Block): Part[] {
  switch (block.type) {
    case "text":
      return [{ text: block.text }];
    case "other":
      return [{ label: block.label, text: block.text }];
    case "image":
      return [{ text: `data:${block.source.media_type};base64,${block.source.data}`, isImage: true }];
    case "thinking":
      return [{ label: "Signed reasoning", text: block.thinking || "(no text)" }];
    case "redacted_thinking":
      return [{ label: "Redacted reasoning", text: "(encrypted)" }];
    case "tool_use":
      return [{ label: `Calls ${block.name} as ${block.id}`, text: JSON.stringify(block.input), toolName: block.name }];
    case "tool_result": {
      const label = `${block.is_error ? "Error from" : "Result of"} ${block.tool_use_id}`;
      return block.content.flatMap(partsOf).map((part) => ({ label, ...part }));
    }
  }
}

/** Results share a message with what the user said after them, and are counted apart from it. */
function readMessage({ role, content }: { role: string; content: Block[] }): RequestMessage[] {
  return [true, false].flatMap((isResult) => {
    const blocks = content.filter(({ type }) => (type === "tool_result") === isResult);
    return blocks.length > 0 ? [{ role, isResult, parts: blocks.flatMap(partsOf), json: JSON.stringify(blocks) }] : [];
  });
}

export function readAnthropic(body: unknown): ParsedRequest | undefined {
  const { data } = Body.safeParse(body);
  if (!data) return undefined;
  const { system, messages, tools, ...parameters } = data;
  return {
    system: system.map(({ text }) => text).join("\n\n"),
    tools,
    messages: messages.flatMap(readMessage),
    parameters,
  };
}
