import { code } from "./markdown.ts";
import { type Call, type Rule, type Script, use } from "./rule.ts";

const RIGHT_TOTAL = "83.25";

function calculating(expression: string): Call[] {
  return [{ name: "calculator", args: { expression } }];
}

/** For the example experiment: the system prompt decides whether it is right. The introduction does not offer it. */
export const MULTIPLY: Rule = {
  patterns: [/^multiply (?<a>\d{1,7}) (?:by|and) (?<b>\d{1,7})$/i, /^(?<a>\d{1,7})\s*乘以\s*(?<b>\d{1,7})$/],
  example: ["multiply 37 by 43", "37 乘以 43"],
  *play({ a, b }, say, systemPrompt): Script {
    const expression = `${a} * ${b}`;
    if (/calculator|计算器/i.test(systemPrompt))
      return `${code(expression)} = **${(yield* use("calculator", { expression })).trim()}**`;
    const guess = Number((Number(a) * Number(b)).toPrecision(2));
    return say(
      `About ${guess}. I guess, unless the system prompt names the calculator.`,
      `大约是 ${guess}。系统提示词没有提到计算器时，我只会估算。`,
    );
  },
};

/** For a bisect: one of its steps slips now and then. */
export const PRICE_ORDER: Rule = {
  patterns: [/^(?:price the order|(?:算出)?订单总价)$/i],
  example: ["price the order", "订单总价"],
  *play(_, say): Script {
    const [shears] = yield { text: say("Three pairs of shears.", "三把剪刀。"), calls: calculating("3 * 20") };
    const [pots] = yield { text: say("Five pots.", "五个花盆。"), calls: calculating("5 * 4.5") };
    const [discounted] = yield {
      text: say("Both, less 10%.", "两项合计，打九折。"),
      calls: calculating(`(${shears} + ${pots}) * 0.9`),
      slip: calculating(`(${shears} + ${pots}) * 0.1`),
    };
    const [shipped] = yield { text: say("Shipping.", "运费。"), calls: calculating(`${discounted} + 7`) };
    const [total = ""] = yield { text: say("Gift wrap.", "礼品包装。"), calls: calculating(`${shipped} + 2`) };
    const advice =
      total.trim() === RIGHT_TOTAL
        ? say(
            "I slip in one run of four. Regenerate until I do, and then bisect it.",
            "我每四次会错一次。重新生成到出错为止，再做二分查找。",
          )
        : say(
            "That is too little: I slip in one run of four, and this is one. To find the step, choose **Bisect this run** in the timeline.",
            "这太少了：我每四次会错一次，这次就错了。要找出是哪一步，请在时间线里选择 **Bisect this run**。",
          );
    return `${say("The order comes to", "订单总价是")} **${total.trim()}**${say(". ", "。")}${advice}`;
  },
};
