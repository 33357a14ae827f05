import * as z from "zod";
import { Other, Tools } from "./lenient.ts";
import type { ParsedRequest, Part, RequestMessage } from "./parsed-request.ts";

const ContentPart = z.looseObject({ text: z.string().optional(), image_url: z.object({ url: z.string() }).optional() });

const Message = z.looseObject({
  role: z.string(),
  content: z.union([z.string(), z.array(ContentPart)]).nullish(),
  tool_call_id: z.string().optional(),
  tool_calls: z
    .array(
      z.union([z.object({ id: z.string(), function: z.object({ name: z.string(), arguments: z.string() }) }), Other]),
    )
    .nullish(),
});

const Body = z.looseObject({ messages: z.array(Message), tools: Tools.default([]) });

function partOf(part: z.infer<typeof ContentPart>): Part {
  return part.image_url ? { text: part.image_url.url, isImage: true } : { text: part.text ?? JSON.stringify(part) };
}

function readMessage(message: z.infer<typeof Message>): RequestMessage {
  const { role, content, tool_calls: calls, tool_call_id: callId, ...others } = message;
  const label = callId && `Result of ${callId}`;
  const parts: Part[] = [
    ...Object.entries(others)
      .filter(([, value]) => value !== null)
      .map(([label, value]) => ({
        label,
        text: typeof value === "string" ? value : JSON.stringify(value),
      })),
    ...(typeof content === "string" ? [{ label, text: content }] : (content ?? []).map(partOf)),
    ...(calls ?? []).map((call) =>
      "function" in call
        ? {
            label: `Calls ${call.function.name} as ${call.id}`,
            text: call.function.arguments,
            toolName: call.function.name,
          }
        : call,
    ),
  ];
  return { role, isResult: role === "tool", parts: parts.filter(({ text }) => text), json: JSON.stringify(message) };
}

export function readChatCompletions(body: unknown): ParsedRequest | undefined {
  const { data } = Body.safeParse(body);
  if (!data) return undefined;
  const { messages, tools, ...parameters } = data;
  const read = messages.map(readMessage);
  const system = ["system", "developer"].includes(read[0]?.role ?? "") ? read.shift() : undefined;
  return {
    system: system?.parts.map(({ text }) => text).join("\n\n") ?? "",
    tools,
    messages: read,
    parameters,
  };
}
