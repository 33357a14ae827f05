// What the demo model reads out of its messages: the prompt, Coppice's own notes, and the tools' results.

import { type AgentMessage, parseJson, textOf } from "@coppice/protocol";

/** Longer than any command, and short enough that no pattern takes long. */
export const MAX_PROMPT_LENGTH = 1000;
const COURTESY = /^(?:please |(?:can|could) you |请|帮我)+/i;
const CLOSING_MARK = /(?<=[^\s./])[.?。？]$/;
const UPLOAD_NOTE = /^\[The user has uploaded .*?\n\]\n\n/s;
const MEMORY_NOTE = /^\[Notes from memory\..*?\n\]\n\n/s;
/** A path as the page writes it. An upload puts its own before whatever the user goes on to type. */
const MENTION = /(?<![!-~])@("(?:[^"\\]|\\.)*"|[^\s"]*\.\w+)/g;
const LEADING_MENTIONS = new RegExp(`^(?:${MENTION.source}\\s+)+`);

function typedIn(message: AgentMessage | undefined): string {
  return message ? textOf(message).replace(UPLOAD_NOTE, "").replace(MEMORY_NOTE, "").trim() : "";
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

/** The memories that came with a prompt. */
export function memoriesIn(message: AgentMessage | undefined): string[] {
  const [note = ""] = (message && MEMORY_NOTE.exec(textOf(message).replace(UPLOAD_NOTE, ""))) ?? [];
  return Array.from(note.matchAll(/^- \w+: (".*")$/gm), ([, quoted = ""]) => String(parseJson(quoted)));
}

/** Whether these are Coppice's own words, and not the user's. */
export function isNote(message: AgentMessage | undefined, kind?: "Plan" | "Review" | "Summary" | "Tool call"): boolean {
  const found =
    message?.role === "user" && message.steering && /^\[(Plan|Review|Summary|Tool call)\] /.exec(textOf(message));
  return !!found && (kind === undefined || found[1] === kind);
}

export interface Part {
  /** `user`, `assistant`, or a tool's name with `gave` or `failed`. */
  speaker: string;
  text: string;
}

/** The record that a judge or a summariser is sent, and what stands before it. */
export function recordIn(messages: readonly AgentMessage[]): { lead: string; parts: Part[] } {
  const [lead = "", ...pieces] = messages
    .map(textOf)
    .join("\n\n")
    .split(/(?:^|\n\n)\[(user|assistant|\S+ (?:gave|failed))\]\n/);
  const parts = pieces.flatMap((speaker, index) =>
    index % 2 ? [] : { speaker, text: (pieces[index + 1] ?? "").replace(MEMORY_NOTE, "") },
  );
  return {
    lead,
    parts: parts.filter(({ speaker, text }) => speaker !== "user" || !/^\[(Plan|Review|Tool call)\] /.test(text)),
  };
}

/** What a tool says in place of a result, or after one that it cut short. */
const NOTE = /^\[.*\.\]$/;

export function notesIn(result: string): string[] {
  return result.split("\n").filter((line) => NOTE.test(line));
}

export function pathsIn(listing: string): string[] {
  return listing.split("\n").filter((line) => line && !NOTE.test(line));
}

export function matchesIn(found: string): string[] {
  return found.split("\n").filter((line) => /^.+?:\d+: /.test(line));
}

/** The rows of a query's result, without its header. */
export function rowsIn(result: string): string[][] {
  const lines = result.split("\n").filter((line) => !NOTE.test(line));
  const textOf = (cell: string): string => (cell.startsWith('"') ? String(JSON.parse(cell)) : cell);
  return lines.slice(1).map((line) => line.split("\t").map(textOf));
}
