import type { SentRequest } from "@coppice/protocol";

/** A request of any protocol, in the order in which providers cache it. */
export interface RequestParts {
  tools: readonly unknown[];
  system: readonly unknown[];
  messages: readonly unknown[];
}

export function fieldOf(value: unknown, name: string): unknown {
  return typeof value === "object" && value !== null ? Reflect.get(value, name) : undefined;
}

function listOf(value: unknown): readonly unknown[] {
  return Array.isArray(value) ? value : value ? [value] : [];
}

export function partsOf({ body }: SentRequest): RequestParts {
  const all = listOf(body.messages ?? body.input);
  const first = all.findIndex((message) => !/^(?:system|developer)$/.test(String(fieldOf(message, "role"))));
  const opening = first < 0 ? all.length : first;
  // Claude Code's first block is for billing. It varies, and is no part of the prompt.
  const system = listOf(body.system ?? body.instructions).filter(
    (block) => !String(fieldOf(block, "text")).startsWith("x-anthropic-billing-header"),
  );
  return { tools: listOf(body.tools), system: [...system, ...all.slice(0, opening)], messages: all.slice(opening) };
}

/** What the model reads of a part. A cache mark is left out, and a string is the same as one block of text. */
export function wordsOf(part: unknown): string {
  if (typeof part === "string") return part;
  if (Array.isArray(part)) return part.map(wordsOf).join("\n");
  if (typeof part !== "object" || part === null) return String(part ?? "");
  const fields = Object.entries(part).filter(([name]) => !/^(?:cache_control|type|role|id|status)$/.test(name));
  return fields.flatMap(([, value]) => wordsOf(value) || []).join("\n");
}
