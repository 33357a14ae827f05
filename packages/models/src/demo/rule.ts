import type { AgentMessage } from "@coppice/protocol";

export interface Call {
  name: string;
  args: Record<string, unknown>;
}

/** One message of the demo model. */
export interface Turn {
  thinking?: string;
  text?: string;
  calls?: Call[];
  /** Sometimes made in place of `calls`, to imitate a model's occasional mistake. */
  slip?: Call[];
  /** An error result goes to the script like any other. Otherwise it ends the script, and is reported. */
  expectsFailure?: boolean;
}

export type Wording = [english: string, chinese: string];

/** Picks the wording in the user's language. */
export type Say = (...wording: Wording) => string;

/**
 * Yields turns that call tools, is given the text of their results, and returns the answer. It is played again from
 * its start for every request, so it must depend on nothing else.
 */
export type Script = Generator<Turn, string, string[]>;

export interface Rule {
  /** The named groups of the first that matches go to `play`. */
  patterns: RegExp[];
  /** A prompt to try, in English and Chinese. */
  example: Wording;
  /** How many times slower than usual it streams. */
  slowness?: number;
  /** The tools that it expects to call, for a plan. Default: those of its first turn. */
  plan?: string[];
  /** A run's first request fails, as a busy provider's would. */
  failsOnce?: boolean;
  play(
    groups: Partial<Record<string, string>>,
    say: Say,
    systemPrompt: string,
    messages: readonly AgentMessage[],
  ): Script;
}

export function* use(name: string, args: Call["args"]): Generator<Turn, string, string[]> {
  const [result = ""] = yield { calls: [{ name, args }] };
  return result;
}
