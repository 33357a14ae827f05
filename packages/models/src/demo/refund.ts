import { type Rule, use } from "./rule.ts";

/** Lenient, since the result may have been edited by hand. */
function numberIn(result: string, name: string): number {
  return Number(new RegExp(`${name}\\W+(\\d+(\\.\\d+)?)`).exec(result)?.[1]);
}

/** It needs the tools of the example agent for recording, so the introduction does not offer it. */
export const REFUND: Rule = {
  patterns: [/^(?:refund order |退款订单\s*)#?(?<order>\w+)$/i],
  example: ["refund order 1042", "退款订单 1042"],
  *play({ order }, say) {
    const age = numberIn(yield* use("look_up_order", { order }), "daysAgo");
    const limit = numberIn(yield* use("read_policy", { order }), "refundWithinDays");
    if (Number.isNaN(age + limit))
      return say(
        "I need `daysAgo` and `refundWithinDays` to decide.",
        "我需要 `daysAgo` 和 `refundWithinDays` 才能决定。",
      );
    if (age > limit)
      return say(
        `No refund: order ${order} is ${age} days old, and the limit is ${limit}.`,
        `不能退款：订单 ${order} 已有 ${age} 天，期限是 ${limit} 天。`,
      );
    yield* use("refund", { order });
    return say(`Refunded order ${order}, which is ${age} days old.`, `订单 ${order} 已退款，下单至今 ${age} 天。`);
  },
};
