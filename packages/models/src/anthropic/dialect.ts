import type { Wire } from "../wire-model.ts";

/** The ways in which models disagree about how thinking is asked for. */
export interface Dialect {
  thinking: "adaptive" | "budget" | "unsupported";
  canDisableThinking: boolean;
}

const BEFORE_ADAPTIVE_THINKING = /claude-(3|\w+-4(-[015])?(\W\d{8}|-latest|$))/;

export function dialectOf(modelId: string): Dialect {
  return { thinking: BEFORE_ADAPTIVE_THINKING.test(modelId) ? "budget" : "adaptive", canDisableThinking: true };
}

export const COMPLAINTS: Wire<Dialect>["complaints"] = [
  [/thinking.{0,80}disabled|disabl.{0,80}thinking/i, { canDisableThinking: false }],
  [/thinking\.type\.enabled|budget_tokens.{0,80}not (supported|permitted)/i, { thinking: "adaptive" }],
  [/adaptive.{0,80}(not supported|does not match)|output_config|effort parameter/i, { thinking: "budget" }],
  [/does not support (extended )?thinking/i, { thinking: "unsupported" }],
];

export const STALE_THINKING = /bound to a different conversation|invalid .?(signature|data)|thinking.{0,200}modified/i;
