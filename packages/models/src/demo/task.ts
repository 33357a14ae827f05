import type { AgentMessage } from "@coppice/protocol";
import { isNote, MAX_PROMPT_LENGTH, promptOf } from "./conversation.ts";
import { MULTIPLY } from "./experiments.ts";
import { REFUND } from "./refund.ts";
import type { Rule, Say } from "./rule.ts";
import { RULES, USE_TOOL } from "./rules.ts";
import { FIND_TOOLS } from "./teamwork.ts";
import { TROUBLE_RULES } from "./trouble.ts";

const GO_ON = /^(continue|go on|继续)$/i;

function match(prompt: string): { rule: Rule; groups: Record<string, string> } | undefined {
  if (prompt.length > MAX_PROMPT_LENGTH) return undefined;
  for (const rule of [USE_TOOL, FIND_TOOLS, REFUND, MULTIPLY, ...TROUBLE_RULES, ...RULES]) {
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
