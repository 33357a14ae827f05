import { isObject, MEMORY_LEFT_OUT, type Recorded } from "@coppice/protocol";

export type Part = Record<string, unknown>;

/** The values under these keys have an arbitrary shape, and are not Coppice's own objects. */
const FREE_FORM = new Set(["arguments", "args", "body", "parameters", "toolDescriptions", "labels"]);

/** A copy of a record, an event or an answer, with each text and each of Coppice's own objects changed. */
export function mapParts<Value>(
  value: Value,
  changeText: (text: string) => string,
  change: (part: Part) => Part,
): Value {
  const visit = (part: unknown, isOwn: boolean): unknown => {
    if (typeof part === "string") return changeText(part);
    if (Array.isArray(part)) return part.map((item) => visit(item, isOwn));
    if (!isObject(part)) return part;
    const fields = Object.entries(isOwn ? change(part) : part).filter(([, inner]) => inner !== undefined);
    return Object.fromEntries(fields.map(([name, inner]) => [name, visit(inner, isOwn && !FREE_FORM.has(name))]));
  };
  return visit(value, true) as Value;
}

/** Whether this tool's results quote memories, or other sessions. */
export function quotesMemory(toolName: unknown): boolean {
  return toolName === "recall" || toolName === "forget";
}

/** Without memories, signed reasoning, and what leads to a recorded agent's command or provider. */
export function withoutPrivateParts(part: Part): Part {
  const kept: Part = { ...part, memories: undefined, memory: undefined, replay: undefined };
  if (isObject(part.recorded)) {
    const { role, toolCallId, client, resent } = part.recorded as Recorded;
    kept.recorded = { role, toolCallId, client, resent };
  }
  if (!quotesMemory(part.toolName) || part.isError) return kept;
  const content = [{ type: "text", text: MEMORY_LEFT_OUT }];
  if (part.content) kept.content = content;
  if (part.result) kept.result = { content };
  return kept;
}
