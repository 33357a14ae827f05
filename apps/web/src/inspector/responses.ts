import * as z from "zod";
import { Other, Tools } from "./lenient.ts";
import type { ParsedRequest, Part, RequestMessage } from "./parsed-request.ts";

const Content = z.union([
  z.string(),
  z.array(z.object({ text: z.string().optional(), image_url: z.string().optional() })),
]);

const Item = z.union([
  z.looseObject({
    type: z.literal("message").default("message"),
    role: z.string(),
    content: Content,
    phase: z.string().nullish(),
  }),
  z.looseObject({ type: z.literal("reasoning"), summary: Content.nullish() }),
  z.looseObject({ type: z.literal("function_call"), call_id: z.string(), name: z.string(), arguments: z.string() }),
  z.looseObject({ type: z.literal("custom_tool_call"), call_id: z.string(), name: z.string(), input: z.string() }),
  z.looseObject({
    type: z.literal(["function_call_output", "custom_tool_call_output"]),
    call_id: z.string(),
    output: Content,
  }),
  z.looseObject({ type: z.literal("additional_tools"), tools: Tools }),
  Other,
]);
type Item = z.infer<typeof Item>;

const Body = z.looseObject({
  instructions: z.string().nullish(),
  input: z.preprocess(
    (input) => (typeof input === "string" ? [{ role: "user", content: input }] : input),
    z.array(Item),
  ),
  tools: Tools.default([]),
});

function partsOf(content: z.infer<typeof Content>, label?: string): Part[] {
  if (typeof content === "string") return [{ label, text: content }];
  return content.map(({ text = "", image_url: url }) => (url ? { label, text: url, isImage: true } : { label, text }));
}

function readItem(item: Exclude<Item, { type: "additional_tools" }>): Pick<RequestMessage, "role" | "parts"> {
  switch (item.type) {
    case "message":
      return { role: item.role, parts: partsOf(item.content, item.phase ?? undefined) };
    case "reasoning": {
      const summary = item.summary?.length ? item.summary : "(no summary)";
      return { role: "assistant", parts: partsOf(summary, "Encrypted reasoning") };
    }
    case "other":
      return { role: "item", parts: partsOf(item.text, item.label) };
    case "function_call":
    case "custom_tool_call":
      return {
        role: "assistant",
        parts: partsOf(
          item.type === "function_call" ? item.arguments : item.input,
          `Calls ${item.name} as ${item.call_id}`,
        ).map((part) => ({
          ...part,
          toolName: item.name,
        })),
      };
    case "function_call_output":
    case "custom_tool_call_output":
      return { role: "tool", parts: partsOf(item.output, `Result of ${item.call_id}`) };
  }
}

export function readResponses(body: unknown): ParsedRequest | undefined {
  const { data } = Body.safeParse(body);
  if (!data) return undefined;
  const { instructions, input, tools, ...parameters } = data;
  const messages = input
    .filter((item) => item.type !== "additional_tools")
    .map((item) => ({
      ...readItem(item),
      isResult: item.type.endsWith("_output"),
      json: JSON.stringify(item),
    }));
  const added = input.flatMap((item) => (item.type === "additional_tools" ? item.tools : []));
  return { system: instructions ?? "", tools: [...tools, ...added], messages, parameters };
}
