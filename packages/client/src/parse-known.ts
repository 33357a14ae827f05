import { AgentEvent, Notice, ReplayEvent } from "@coppice/protocol";
import type * as z from "zod";

const KNOWN_TYPES = new Set<string>(
  [...AgentEvent.options, ...Notice.options, ...ReplayEvent.options].map(({ shape }) => shape.type.value),
);

/** An item of a stream, or undefined for one of a type that a later server has added. */
export function parseKnown<Item>(schema: z.ZodType<Item>, data: string): Item | undefined {
  const item: { type?: unknown } | null = JSON.parse(data);
  return typeof item?.type === "string" && !KNOWN_TYPES.has(item.type) ? undefined : schema.parse(item);
}
