import type { ModelRequest } from "@coppice/agent";
import { textOf } from "@coppice/protocol";
import type { Turn } from "./rule.ts";
import { languageOf } from "./task.ts";

const CHECK = /^\[check\] (fault|note): (.*)$/gm;
const LONGEST_QUOTATION = 160;

interface Step {
  number: number;
  lines: string[];
  checks: { severity: string; message: string }[];
}

function stepsIn(question: string): Step[] {
  const [, ...pieces] = question.split(/\n\n\[step (\d+: .*)\]\n/);
  return pieces.flatMap((heading, index) => {
    if (index % 2) return [];
    const text = pieces[index + 1] ?? "";
    return {
      number: Number.parseInt(heading, 10),
      lines: text.split("\n").filter((line) => line.trim() && !/^\[(?:check\]|…cut…)/.test(line)),
      checks: Array.from(text.matchAll(CHECK), ([, severity = "", message = ""]) => ({ severity, message })),
    };
  });
}

/** The first step with a fault; or, for a complaint, the first with a note, or else the last step. */
export function explanation({ messages }: ModelRequest): Turn {
  const question = messages.map(textOf).join("\n\n");
  const steps = stepsIn(question);
  const complaint = /^# Complaint\n(.*)/.exec(question)?.[1];
  const say = languageOf(complaint ?? steps[0]?.lines[0] ?? "");
  const faulty = steps.find(({ checks }) => checks.some(({ severity }) => severity === "fault"));
  const step = faulty ?? (complaint ? (steps.find(({ checks }) => checks.length) ?? steps.at(-1)) : undefined);
  const check = step?.checks.find(({ severity }) => severity === "fault") ?? step?.checks[0];
  const shown = step?.lines.find((line) => line.trim().length > 8 && check?.message.includes(line.trim().slice(0, 40)));
  const nothingFound = say(
    "The demo model goes by Coppice's findings alone, and they show nothing wrong with this run.",
    "演示模型只依据 Coppice 的检查结果，而它们没有发现这次运行有问题。",
  );
  const args = {
    step: step?.number ?? 0,
    quotation: (shown ?? step?.lines[0] ?? "").slice(0, LONGEST_QUOTATION),
    why: check
      ? `${say("This is the first step that Coppice's findings point to.", "这是 Coppice 的检查最先指向的一步。")} ${check.message}`
      : `${nothingFound}${step ? say(" That leaves its last step.", "那就只剩最后一步了。") : ""}`,
    advice: check
      ? say(
          "Edit this step, or the prompt before it, and run on from there.",
          "修改这一步或它之前的提示词，然后从那里继续运行。",
        )
      : say("Connect a model, which can read the steps themselves.", "连接一个真正的模型，它能读懂每一步。"),
  };
  return { calls: [{ name: "submit_explanation", args }] };
}
