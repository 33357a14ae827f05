// Regular expressions that a user wrote.
import { runInNewContext } from "node:vm";
import { CoppiceError, messageOf } from "@coppice/protocol";

/** A pattern that backtracks without end would hold up every session. */
const TIME_LIMIT_MS = 2000;

export function parsePatterns(sources: readonly string[]): RegExp[] {
  return sources.map((source) => {
    try {
      return new RegExp(source, "gm");
    } catch (error) {
      throw new CoppiceError("invalid_request", `ignore: ${messageOf(error)}`);
    }
  });
}

/** Stops `match` if it takes too long. */
export function matchInTime<Result>(match: () => Result, { field = "ignore", limitMs = TIME_LIMIT_MS } = {}): Result {
  try {
    return runInNewContext("match()", { match }, { timeout: limitMs });
  } catch (cause) {
    throw new CoppiceError("invalid_request", `${field}: the patterns take too long. Use simpler ones.`, { cause });
  }
}

/** The text with a mark in place of whatever may vary. */
export function withoutIgnored(text: string, patterns: readonly RegExp[]): string {
  if (!patterns.length) return text;
  return matchInTime(() =>
    patterns.reduce((rest, pattern) => rest.replace(pattern, (found) => found && "⟨ignored⟩"), text),
  );
}
