import { isNestedTooDeep, MAX_JSON_DEPTH, parseJson } from "@coppice/protocol";
import { Failure } from "./failure.ts";

/** Shorter JSON cannot be nested deep enough to overflow the stack, so a delta is never scanned. */
const SHORTEST_SCANNED = 2000;

/** An event's data, or undefined where it is no JSON. Parts of it are stored and sent back, so it must be writable. */
export function parseEventJson(data: string): unknown {
  if (data.length < SHORTEST_SCANNED || !isNestedTooDeep(data)) return parseJson(data);
  throw new Failure("malformed", `an event is nested more than ${MAX_JSON_DEPTH} deep`);
}
