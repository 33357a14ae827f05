import { parseJson } from "@coppice/protocol";

/** Far more than Coppice writes, and far less than overflows the stack. */
const DEEPEST_LINE = 1000;

export function isDeeperThan(levels: number, value: unknown): boolean {
  if (typeof value !== "object" || value === null) return false;
  return levels === 0 || Object.values(value).some((inner) => isDeeperThan(levels - 1, inner));
}

/** A stored line's value. Undefined if it is no JSON, or is too deep to be sent to anyone. */
export function parseLine(line: string): unknown {
  const value = parseJson(line);
  return line.length > 2 * DEEPEST_LINE && isDeeperThan(DEEPEST_LINE, value) ? undefined : value;
}
