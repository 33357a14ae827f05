import { join } from "node:path";
import { CoppiceError } from "@coppice/protocol";

/** Short enough for a file name, with no separator, no leading dot, and no ending that would make one session's folder another's log. */
const SAFE_NAME = /^(?!.*\.jsonl$)[\p{L}\p{N}_-][\p{L}\p{N}_. ()-]{0,59}$/u;
const LOG_ENDING = ".jsonl";

export function noSuchSession(sessionId: string): CoppiceError {
  return new CoppiceError(
    "not_found",
    `There is no session "${sessionId.slice(0, 100)}". The page, \`coppice sessions\` and GET /api/sessions list them.`,
  );
}

/** Where each of the store's files lies. Ids come from requests and from logs, so each is checked on its way here. */
export class Layout {
  constructor(readonly root: string) {}

  get index(): string {
    return join(this.root, ".index.json");
  }

  folder(sessionId: string): string {
    if (!SAFE_NAME.test(sessionId)) throw noSuchSession(sessionId);
    return join(this.root, sessionId);
  }

  log(sessionId: string): string {
    return this.folder(sessionId) + LOG_ENDING;
  }

  journal(sessionId: string, runId: string): string {
    return join(this.folder(sessionId), "runs", `${encodeURIComponent(runId.toWellFormed())}.jsonl`);
  }

  requests(sessionId: string): string {
    return join(this.folder(sessionId), "requests.jsonl");
  }

  collection(name: string): string {
    return join(this.root, ".documents", name);
  }

  document(collection: string, id: string): string {
    if (!/^[\w-]{1,100}$/.test(id)) throw new CoppiceError("not_found", `There is no "${id.slice(0, 100)}".`);
    return join(this.collection(collection), `${id}.json`);
  }

  sessionIdOf(fileName: string): string | undefined {
    const id = fileName.slice(0, -LOG_ENDING.length);
    return fileName.endsWith(LOG_ENDING) && SAFE_NAME.test(id) ? id : undefined;
  }
}
