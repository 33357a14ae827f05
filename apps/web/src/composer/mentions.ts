import { drafts } from "../data/drafts.ts";

/** An `@` that the caret is completing. */
export interface Mention {
  start: number;
  end: number;
  query: string;
}

/** Not the `@` of an address. Chinese and Japanese put no space before it, and may type its full-width form. */
const OPEN_MENTION = /(?<![\w.+-])[@＠](?:"([^"\n]*)|([^\s"@＠]*))$/;
const LONGEST_MENTION = 500;

export function mentionAt(text: string, caret: number): Mention | undefined {
  const match = text.slice(Math.max(0, caret - LONGEST_MENTION), caret).match(OPEN_MENTION);
  return match ? { start: caret - match[0].length, end: caret, query: match[1] ?? match[2] ?? "" } : undefined;
}

/** Quotes tell the model where a name with spaces ends. */
export function mentionOf(path: string): string {
  return /[\s"]/.test(path) ? `@${JSON.stringify(path)} ` : `@${path} `;
}

export function insertMentions(sessionId: string, paths: readonly string[]): void {
  drafts.update(sessionId, (draft) => ({
    ...draft,
    text: draft.text + (/\S$/.test(draft.text) ? " " : "") + paths.map(mentionOf).join(""),
  }));
}
