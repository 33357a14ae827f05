// What the user is asked, as text: a call to allow, or the agent's question with its options.
import type { Question } from "./permissions.ts";

export function numbered(options: readonly string[] = []): string[] {
  return options.map((option, index) => `${index + 1}. ${option}`);
}

/** A number picks its option, unless it is an option itself. Anything else is the answer as it was typed. */
export function typedAnswer(typed: string, options: readonly string[] = []): string {
  const text = typed.trim();
  return /^\d+$/.test(text) && !options.includes(text) ? (options[Number(text) - 1] ?? text) : text;
}

const HIDDEN = /(?![\n\t ])[\p{Cc}\p{Cf}\p{Z}\p{Default_Ignorable_Code_Point}]/gu;

/** Spells out the characters that show as nothing or reorder their neighbours, so that one reads what will run. */
export function revealHidden(text: string): string {
  return text.replace(HIDDEN, (hidden) => `⟨U+${hidden.codePointAt(0)?.toString(16).toUpperCase().padStart(4, "0")}⟩`);
}

export interface QuestionText {
  kind: "command" | "url" | "diff" | "arguments";
  text: string;
}

/** What the user has to read before allowing a call. */
export function questionTextOf(toolName: string, question: Question): QuestionText {
  const { args, diff } = question;
  if (diff) return { kind: "diff", text: revealHidden(diff.replaceAll("\r\n", "\n")) };
  // Another tool may have a `command` too, beside arguments that matter as much.
  if (toolName === "bash") return { kind: "command", text: revealHidden(String(args.command)) };
  if (toolName === "fetch_url" && question.lasts) return { kind: "url", text: revealHidden(String(args.url)) };
  return { kind: "arguments", text: revealHidden(JSON.stringify(args, null, 2)) };
}
