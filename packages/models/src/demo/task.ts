import { type AgentMessage, textOf } from "@coppice/protocol";
import { isNote } from "./notes.ts";
import type { Rule, Say } from "./rule.ts";
import { RULES } from "./rules.ts";
import { TROUBLE_RULES } from "./trouble.ts";
import { USE_TOOL } from "./use-tool.ts";

/** Longer than any command, and short enough that no pattern takes long. */
const MAX_PROMPT_LENGTH = 1000;
const COURTESY = /^(?:please |(?:can|could) you |请|帮我)+/i;
const CLOSING_MARK = /(?<=[^\s./])[.?。？]$/;
const UPLOAD_NOTE = /^\[The user has uploaded .*?\n\]\n\n/s;
const GO_ON = /^(continue|go on|继续)$/i;

function promptOf(message: AgentMessage | undefined): string {
  const text = message ? textOf(message).replace(UPLOAD_NOTE, "").trim() : "";
  if (text.length > MAX_PROMPT_LENGTH) return text;
  return text.replace(COURTESY, "").replace(CLOSING_MARK, "");
}

function match(prompt: string): { rule: Rule; groups: Record<string, string> } | undefined {
  if (prompt.length > MAX_PROMPT_LENGTH) return undefined;
  for (const rule of [USE_TOOL, ...TROUBLE_RULES, ...RULES]) {
    const found = rule.patterns.map((pattern) => pattern.exec(prompt)).find(Boolean);
    if (found) return { rule, groups: found.groups ?? {} };
  }
  return undefined;
}

/** An English command may well quote Chinese. */
export function languageOf(prompt: string): Say {
  const isChinese = /\p{Script=Han}/u.test(prompt) && !/^[a-z]+ /i.test(prompt);
  return (english, chinese) => (isChinese ? chinese : english);
}

interface Task {
  prompt: string;
  say: Say;
  found: ReturnType<typeof match>;
  /** Every message since the prompt. */
  steps: readonly AgentMessage[];
}

/** The user's last request, and the rule for it. */
export function taskIn(messages: readonly AgentMessage[]): Task {
  const start = messages.findLastIndex(
    (message) => message.role === "user" && !isNote(message) && !GO_ON.test(promptOf(message)),
  );
  const prompt = promptOf(messages[start]);
  return { prompt, say: languageOf(prompt), found: match(prompt), steps: messages.slice(start + 1) };
}
