import { isDeepStrictEqual } from "node:util";
import type { Failure } from "../failure.ts";

/** The ways in which Chat Completions servers disagree about a request. */
export interface Dialect {
  maxTokensField: "max_tokens" | "max_completion_tokens";
  asksForUsage: boolean;
  /** Where the server wants its reasoning back. Most refuse it. */
  reasoningField?: "reasoning_content";
}

export const COMMON_DIALECT: Dialect = { maxTokensField: "max_tokens", asksForUsage: true };

const BY_HOST: [host: RegExp, differences: Partial<Dialect>][] = [
  [/(^|\.)(openai\.com|azure\.com)$/, { maxTokensField: "max_completion_tokens" }],
  [/(^|\.)deepseek\.com$/, { reasoningField: "reasoning_content" }],
];

const BY_COMPLAINT: [complaint: RegExp, differences: Partial<Dialect>][] = [
  [/stream_options|include_usage/, { asksForUsage: false }],
  [/max_tokens.{0,200}use .?max_completion_tokens/i, { maxTokensField: "max_completion_tokens" }],
];

export function dialectOf(baseUrl: string): Dialect {
  const { hostname } = new URL(baseUrl);
  return { ...COMMON_DIALECT, ...BY_HOST.find(([host]) => host.test(hostname))?.[1] };
}

/** A dialect that avoids what the server complained of, if there is one and it was not the one just used. */
export function dialectAfter({ status, detail }: Failure, used: Dialect): Dialect | undefined {
  if (status !== 400 && status !== 422) return undefined;
  const body = JSON.stringify(detail ?? "");
  return BY_COMPLAINT.filter(([complaint]) => complaint.test(body))
    .map(([, differences]) => ({ ...used, ...differences }))
    .find((dialect) => !isDeepStrictEqual(dialect, used));
}
