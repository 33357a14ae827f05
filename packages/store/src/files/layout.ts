import { join } from "node:path";
import { checkedDocumentId, checkedSessionId, isSessionId, journalName } from "../names.ts";

const LOG_ENDING = ".jsonl";

/** Where each of the store's files lies. */
export class Layout {
  constructor(readonly root: string) {}

  get index(): string {
    return join(this.root, ".index.json");
  }

  folder(sessionId: string): string {
    return join(this.root, checkedSessionId(sessionId));
  }

  log(sessionId: string): string {
    return this.folder(sessionId) + LOG_ENDING;
  }

  /** A second copy of the owner in the log's header, kept for users' sessions. */
  owner(sessionId: string): string {
    return join(this.folder(sessionId), "owner");
  }

  journals(sessionId: string): string {
    return join(this.folder(sessionId), "runs");
  }

  journal(sessionId: string, runId: string): string {
    return join(this.journals(sessionId), `${journalName(runId)}.jsonl`);
  }

  requests(sessionId: string): string {
    return join(this.folder(sessionId), "requests.jsonl");
  }

  excerpt(sessionId: string): string {
    return join(this.folder(sessionId), ".excerpt");
  }

  collection(name: string): string {
    return join(this.root, ".documents", name);
  }

  document(collection: string, id: string): string {
    return join(this.collection(collection), `${checkedDocumentId(id)}.json`);
  }

  sessionIdOf(fileName: string): string | undefined {
    const id = fileName.slice(0, -LOG_ENDING.length);
    return fileName.endsWith(LOG_ENDING) && isSessionId(id) ? id : undefined;
  }
}
