// What stored lines hold, in any store.

import { AgentEvent, compiled, parseJson } from "@coppice/protocol";
import { isDeeperThan } from "@coppice/session";

/** Far more than Coppice writes, and far less than overflows the stack. */
const DEEPEST_LINE = 1000;
const DELTA_LINE = /^\{"type":"\w+_update"/;
const MESSAGE_LINE = '{"type":"message"';
const QUOTED_HASH = /(?<=")[0-9a-f]{64}(?=")/g;

/** Compiling the schema takes longer than checking this many events without it, which is more than a first screen has. */
const EVENTS_BEFORE_COMPILING = 2000;

const quickEvent = compiled(AgentEvent);
let eventsRead = 0;

/** A stored line's value. Undefined if it is no JSON, or is too deep to be sent to anyone. */
export function parseLine(line: string): unknown {
  const value = parseJson(line);
  return line.length > 2 * DEEPEST_LINE && isDeeperThan(DEEPEST_LINE, value) ? undefined : value;
}

/** A journal's events. A damaged line is passed over. */
export function eventsOf(lines: string[], { deltas }: { deltas: boolean }): AgentEvent[] {
  const wanted = deltas ? lines : lines.filter((line) => !DELTA_LINE.test(line));
  eventsRead += wanted.length;
  const schema = eventsRead > EVENTS_BEFORE_COMPILING ? quickEvent() : AgentEvent;
  return wanted.flatMap((line) => schema.safeParse(parseLine(line)).data ?? []);
}

/** The stored objects that a log's line may name. It is searched, not parsed: to keep too much is harmless, and to keep too little is not. */
export function hashesInLine(line: string): string[] {
  return line.startsWith(MESSAGE_LINE) ? [] : (line.match(QUOTED_HASH) ?? []);
}
