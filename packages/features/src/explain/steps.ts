import { addTo, type Finding, type SessionEntry, type ToolCall } from "@coppice/protocol";
import escapeRegExp from "escape-string-regexp";

/** An entry as the model reads it. */
export interface Step {
  entryId: string;
  /** Counted from 1. */
  number: number;
  speaker: string;
  text: string;
  /** What Coppice's findings say of it. */
  findings: Finding[];
}

/** Not JSON, whose escapes a model would undo when it quotes. */
function textOfCall({ name, arguments: args, rawArguments }: ToolCall): string {
  const lines = Object.entries(args).map(
    ([key, value]) => `${key}: ${typeof value === "string" ? value : JSON.stringify(value)}`,
  );
  return [`calls ${name}`, ...(rawArguments === undefined ? lines : [rawArguments])].join("\n");
}

function read(entry: SessionEntry): [speaker: string, text: string] {
  switch (entry.type) {
    case "plan":
      return ["plan", [entry.plan.goal, ...entry.plan.steps.map(({ title }) => title)].join("\n")];
    case "verdict":
      return [entry.passed ? "review, passed" : "review, not passed", entry.missing];
    case "compaction":
      return ["summary, which replaced the older steps for the assistant", entry.summary];
    case "branch_summary":
      return ["summary of another branch", entry.summary];
  }
  const { message } = entry;
  const blocks = message.content.flatMap((block) => {
    if (block.type === "toolCall") return textOfCall(block);
    return block.type === "text" ? block.text : block.type === "image" ? "(an image)" : [];
  });
  const text = blocks.join("\n");
  if (message.role === "toolResult") return [`${message.toolName} ${message.isError ? "failed" : "gave"}`, text];
  const isShort = message.role === "assistant" && message.stopReason !== "stop" && message.stopReason !== "toolUse";
  return [isShort ? "assistant, cut short" : message.role, text];
}

export function stepsOf(entries: readonly SessionEntry[], findings: readonly Finding[] = []): Step[] {
  const found = new Map<string | undefined, Finding[]>();
  for (const finding of findings) addTo(found, finding.entryId, finding);
  return entries.map((entry, index) => {
    const [speaker, text] = read(entry);
    return { entryId: entry.id, number: index + 1, speaker, text, findings: found.get(entry.id) ?? [] };
  });
}

/** No model needs more, and the pattern made from it stays quick. */
const LONGEST_QUOTATION = 2000;

/** The step's own words for a quotation, or undefined if it is not there. Only white space may differ. */
export function quotedIn({ text }: Step, quotation: string): string | undefined {
  const words = quotation.trim().split(/\s+/);
  if (!words[0] || !text.replace(/\s+/g, " ").includes(words.join(" "))) return undefined;
  const start = quotation.trim().slice(0, LONGEST_QUOTATION).trimEnd().split(/\s+/);
  return new RegExp(start.map(escapeRegExp).join("\\s+")).exec(text)?.[0].toWellFormed();
}
