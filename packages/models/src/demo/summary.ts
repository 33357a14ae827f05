import type { ModelRequest } from "@coppice/agent";
import { previewOf } from "@coppice/protocol";
import { type Part, recordIn } from "./notes.ts";
import type { Turn } from "./rule.ts";
import { languageOf } from "./task.ts";

const MOST_LINES = 40;
const LINE_LENGTH = 100;
const ASKED = ["- Asked: ", "- 提问："] as const;
const ANSWERED = ["- Answered: ", "- 回答："] as const;

function startsWithAny(line: string, starts: readonly string[]): boolean {
  return starts.some((start) => line.startsWith(start));
}

/** Whether a summary ends in the middle of the work on this prompt. */
export function stopsInside(summary: string, prompt: string): boolean {
  const lines = summary.split("\n");
  const asked = lines.findLastIndex((line) => startsWithAny(line, ASKED));
  const since = lines.slice(asked + 1);
  const isThisPrompt = !!lines[asked]?.includes(previewOf(prompt, LINE_LENGTH));
  return isThisPrompt && since.length > 0 && !since.some((line) => startsWithAny(line, ANSWERED));
}

/** The first words of each request, result and answer in the record, after the lines of the summary before. */
export function summary({ messages }: ModelRequest): Turn {
  const { lead, parts } = recordIn(messages);
  const say = languageOf(parts.find(({ speaker }) => speaker === "user")?.text ?? "");
  const lineOf = ({ speaker, text }: Part): string | [] => {
    const start = previewOf(text, LINE_LENGTH);
    if (speaker === "user") return say(...ASKED) + start;
    if (speaker === "assistant") return /^calls \S+ \{/m.test(text) ? [] : say(...ANSWERED) + start;
    return `- ${say(`${speaker}: `, `${speaker.replace(/gave$/, "返回").replace(/failed$/, "失败")}：`)}${start}`;
  };
  const lines = [...lead.split("\n").filter((line) => line.startsWith("- ")), ...parts.flatMap(lineOf)];
  const heading = say(
    "The demo model cannot condense, so this is how each of the latest steps began:",
    "演示模型不会归纳，以下是最近每一步的开头：",
  );
  return { text: [heading, "", ...lines.slice(-MOST_LINES)].join("\n") };
}
