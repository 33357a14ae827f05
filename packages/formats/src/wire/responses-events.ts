import type { Json, WireEvent } from "./wire-format.ts";
import { objectsIn, typedEvent } from "./wire-format.ts";

type Step = [type: string, fields: Json];

function textSteps(part: Json, at: Json): Step[] {
  const { text } = part;
  if (typeof text !== "string") return [["content_part.added", { ...at, part }]];
  return [
    ["content_part.added", { ...at, part: { ...part, text: "" } }],
    ["output_text.delta", { ...at, delta: text }],
    ["output_text.done", { ...at, text }],
    ["content_part.done", { ...at, part }],
  ];
}

/** Some clients read only the deltas, and others only the finished item. */
function itemSteps(item: Json, outputIndex: number): Step[] {
  const at = { output_index: outputIndex, item_id: item.id };
  const streamed = (emptied: Json, steps: Step[]): Step[] => [
    ["output_item.added", { output_index: outputIndex, item: { ...item, ...emptied } }],
    ...steps,
    ["output_item.done", { output_index: outputIndex, item }],
  ];
  const whole = (name: string, field: string): Step[] =>
    streamed({ [field]: "" }, [
      [`${name}.delta`, { ...at, delta: item[field] }],
      [`${name}.done`, { ...at, [field]: item[field] }],
    ]);
  if (item.type === "function_call") return whole("function_call_arguments", "arguments");
  if (item.type === "custom_tool_call") return whole("custom_tool_call_input", "input");
  if (item.type !== "message") return streamed({}, []);
  const parts = objectsIn(item.content).flatMap((part, index) => textSteps(part, { ...at, content_index: index }));
  return streamed({ content: [] }, parts);
}

/** A whole reply of the Responses protocol, as the stream that would have led to it. */
export function responseEvents(response: Json): WireEvent[] {
  if (!Array.isArray(response.output))
    return [typedEvent("error", { error: response.error ?? "The reply holds no output." })];
  const ending = response.status === "incomplete" || response.status === "failed" ? response.status : "completed";
  const steps: Step[] = [
    ["created", { response: { ...response, status: "in_progress", output: [], usage: null } }],
    ...objectsIn(response.output).flatMap(itemSteps),
    [ending, { response }],
  ];
  return steps.map(([type, fields], index) => typedEvent(`response.${type}`, { sequence_number: index, ...fields }));
}
