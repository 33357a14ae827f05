import { type AgentMessage, parseJson, textOf } from "@coppice/protocol";

/** Longer than any command, and short enough that no pattern takes long. */
export const MAX_PROMPT_LENGTH = 1000;
const COURTESY = /^(?:please |(?:can|could) you |请|帮我)+/i;
const CLOSING_MARK = /(?<=[^\s./])[.?。？]$/;
const UPLOAD_NOTE = /^\[The user has uploaded .*?\n\]\n\n/s;
/** A path as the page writes it. An upload puts its own before whatever the user goes on to type. */
const MENTION = /(?<![!-~])@("(?:[^"\\]|\\.)*"|[^\s"]*\.\w+)/g;
const LEADING_MENTIONS = new RegExp(`^(?:${MENTION.source}\\s+)+`);

function typedIn(message: AgentMessage | undefined): string {
  return message ? textOf(message).replace(UPLOAD_NOTE, "").trim() : "";
}

/** What the user asked, without its "please", its closing punctuation, and the `@` of its paths. */
export function promptOf(message: AgentMessage | undefined): string {
  const text = typedIn(message);
  if (text.length > MAX_PROMPT_LENGTH) return text;
  return text.replace(LEADING_MENTIONS, "").replace(MENTION, "$1").replace(COURTESY, "").replace(CLOSING_MARK, "");
}

export function mentionsIn(message: AgentMessage): string[] {
  const mentions = typedIn(message).slice(0, MAX_PROMPT_LENGTH).matchAll(MENTION);
  return [...mentions].map(([, path = ""]) => String(parseJson(path) ?? path));
}
