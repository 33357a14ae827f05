import { type ToolCall, unlessAborted } from "@coppice/protocol";
import type { Host, Step } from "./run.ts";
import type { Decision } from "./tool.ts";

export type Judge = Pick<Host, "permit" | "approve" | "askedAt">;

/**
 * Pending approvals that would create a lasting rule, keyed by that rule. A withdrawn question resolves to undefined.
 */
const openQuestions = new WeakMap<object, Map<string, Promise<Decision | undefined>>>();

/** Decides on a call. Calls that run side by side, and would ask for the same lasting rule, share one question. */
export async function* permit(judge: Judge, call: ToolCall, signal: AbortSignal, why?: string): Step<Decision> {
  const about = { type: "tool_permission", toolCallId: call.id, toolName: call.name } as const;
  const place = judge.askedAt?.() ?? judge;
  const open = openQuestions.get(place) ?? new Map<string, Promise<Decision | undefined>>();
  openQuestions.set(place, open);

  const judged = await judge.permit(call);
  const permission = why ? { ...judged, reason: `${why} ${judged.reason}` } : judged;
  if (permission.action !== "ask") {
    yield { ...about, ...permission };
    return permission;
  }

  const { question } = permission;
  const key = JSON.stringify(question.rule);
  const earlier = open.get(key);
  if (earlier) {
    const shared = await unlessAborted(earlier, signal);
    if (shared?.action !== "block") return yield* permit(judge, call, signal, why);
    yield { ...about, ...shared };
    return shared;
  }

  let decision: Decision | undefined;
  let share: ((decision?: Decision) => void) | undefined;
  if (question.lasts)
    open.set(
      key,
      new Promise((resolve) => {
        share = resolve;
      }),
    );
  try {
    yield { ...about, ...permission };
    decision = await judge.approve(call, question, signal);
  } finally {
    if (share) open.delete(key);
    share?.(decision);
  }
  yield { ...about, ...decision };
  return decision;
}
