import {
  compiled,
  hasTooManyValues,
  isNestedTooDeep,
  MAX_JSON_DEPTH,
  MOST_MODEL_VALUES,
  parseJson,
} from "@coppice/protocol";
import type { EventSourceMessage } from "eventsource-parser";
import * as z from "zod";
import { Failure } from "./failure.ts";

/** Shorter JSON cannot be nested deep enough to overflow the stack, so a delta is never scanned. */
const SHORTEST_SCANNED = 2000;

/**
 * An event's data, or undefined if it is not JSON. Parts are stored and sent back, so it must be small and shallow
 * enough to serialize.
 */
export function parseEventJson(data: string): unknown {
  if (hasTooManyValues(data)) throw new Failure("malformed", `an event holds more than ${MOST_MODEL_VALUES} values`);
  if (data.length < SHORTEST_SCANNED || !isNestedTooDeep(data)) return parseJson(data);
  throw new Failure("malformed", `an event is nested more than ${MAX_JSON_DEPTH} deep`);
}

const quickEnvelope = compiled(z.object({ type: z.string().optional(), error: z.unknown().optional() }));

type EventUnion = z.ZodDiscriminatedUnion<readonly z.ZodObject<{ type: z.ZodType<string> }>[]>;

/** A parser of events that are told apart by `type`. It skips those of other types, and throws `Failure`. */
export function typedEvents<Union extends EventUnion>(
  union: Union,
): (event: EventSourceMessage) => z.output<Union> | undefined {
  const types = new Set(union.options.flatMap(({ shape }) => [...(shape.type._zod.values ?? [])]));
  const quickUnion = compiled(union);
  return ({ event, data }) => {
    if (event === "ping" || data.startsWith("[DONE]") || (!data && event !== "error")) return undefined;
    const json = parseEventJson(data);
    const envelope = quickEnvelope().safeParse(json).data;
    if (event === "error" || envelope?.type === "error" || envelope?.error) throw new Failure("reported", json ?? data);
    const type = envelope?.type ?? event;
    if (type && !types.has(type)) return undefined;
    const parsed = quickUnion().safeParse(json);
    if (!parsed.success) throw new Failure("malformed", data);
    return parsed.data;
  };
}
