import type { ModelRequest } from "@coppice/agent";
import { recordIn } from "./notes.ts";
import type { Turn } from "./rule.ts";
import { languageOf } from "./task.ts";
import { ADMISSION } from "./trouble.ts";

/** The demo's answers are made from tool results, except for its guesses. Those alone are rejected. */
export function verdict({ messages }: ModelRequest): Turn {
  const answer = recordIn(messages).parts.at(-1)?.text ?? "";
  const admission = ADMISSION.find((words) => answer.includes(words));
  const missing = admission
    ? languageOf(admission)(
        "The figure is a guess, and no tool result bears it out. Work it out with the calculator.",
        "这个数字是猜的，没有工具结果支持。请用计算器算出来。",
      )
    : "";
  return { calls: [{ name: "submit_verdict", args: { passed: !missing, missing } }] };
}
