// The names that every store accepts. They come from requests and from logs, so each is checked.

import { CoppiceError } from "@coppice/protocol";

/** Short enough for a file name, with no separator, no leading dot, and no ending that would make one session's folder another's log. */
const SAFE_NAME = /^(?!.*\.jsonl$)[\p{L}\p{N}_-][\p{L}\p{N}_. ()-]{0,59}$/u;

export function noSuchSession(sessionId: string): CoppiceError {
  return new CoppiceError(
    "not_found",
    `There is no session "${sessionId.slice(0, 100)}". The page, \`coppice sessions\` and GET /api/sessions list them.`,
  );
}

export function runIsOver(): CoppiceError {
  return new CoppiceError("run_over", "Another server has ended the run.");
}

export function isSessionId(text: string): boolean {
  return SAFE_NAME.test(text);
}

export function checkedSessionId(id: string): string {
  if (!isSessionId(id)) throw noSuchSession(id);
  return id;
}

export function checkedDocumentId(id: string): string {
  if (!/^[\w-]{1,100}$/.test(id)) throw new CoppiceError("not_found", `There is no "${id.slice(0, 100)}".`);
  return id;
}

/** An imported run's id may be any text. */
export function journalName(runId: string): string {
  return encodeURIComponent(runId.toWellFormed());
}
