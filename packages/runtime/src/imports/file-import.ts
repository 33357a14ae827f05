import { CoppiceError, type ImportReport, messageOf, previewOf } from "@coppice/protocol";
import { type Conversation, type Format, repair, Tally } from "@coppice/store";
import type { Services } from "../services.ts";
import { UNTITLED } from "../sessions/views.ts";
import { addToSession, createSession } from "./write-session.ts";

const MOST_FAILURES_NAMED = 20;
const TITLE_LENGTH = 200;

function hasCode(error: unknown, code: CoppiceError["code"]): boolean {
  return error instanceof CoppiceError && error.code === code;
}

/** Brings in the conversations of one file, each by itself. */
export class FileImport {
  readonly #tally = new Tally();
  readonly #sessions = new Map<string, ImportReport["sessions"][number]>();
  readonly #counts = { imported: 0, unchanged: 0, skipped: 0, failed: 0 };
  readonly #failures: CoppiceError[] = [];
  readonly #ids = new Set<string>();
  readonly #idsByKey = new Map<string | undefined, string>();

  constructor(
    private readonly services: Services,
    private readonly format: Format,
  ) {}

  /** Throws if there are failures and nothing else. */
  async run(path: string): Promise<ImportReport> {
    const { sessions } = await this.services.store.list({ limit: Number.MAX_SAFE_INTEGER });
    for (const { id, key } of sessions) {
      this.#ids.add(id);
      this.#idsByKey.set(key, id);
    }
    try {
      for await (const item of this.format.read(path, this.#tally)) {
        if ("failure" in item) this.#fail(item.failure);
        else await this.#bringIn(item).catch((error) => this.#fail(error, `"${previewOf(item.title || item.key)}": `));
      }
    } catch (error) {
      this.#fail(error);
    }
    const [failure] = this.#failures;
    if (failure && !this.#sessions.size) throw failure;
    const warnings = [...this.#failures.map(({ message }) => message), ...this.#tally.warnings];
    if (!this.#sessions.size) warnings.push("The file holds no conversation.");
    return { format: this.format.name, sessions: [...this.#sessions.values()], warnings, counts: this.#counts };
  }

  #fail(error: unknown, subject = ""): void {
    // A full disk would fail every conversation after this one too.
    if (hasCode(error, "storage_failed")) throw error;
    const code = error instanceof CoppiceError ? error.code : "invalid_request";
    if (++this.#counts.failed > MOST_FAILURES_NAMED) this.#tally.add("More conversations that failed");
    else this.#failures.push(new CoppiceError(code, subject + messageOf(error), { cause: error }));
  }

  async #bringIn(conversation: Conversation): Promise<void> {
    const source = await repair(conversation, this.#tally);
    if (!source.entries.length) {
      this.#counts.skipped++;
      this.#tally.add("Conversations with no messages skipped");
      return;
    }
    const key = `import:${this.format.name}:${source.key}`;
    const knownId = source.sessionId && this.#ids.has(source.sessionId) ? source.sessionId : this.#idsByKey.get(key);
    const added =
      knownId === undefined
        ? undefined
        : await addToSession(this.services, knownId, source).catch((error: unknown) => {
            if (!hasCode(error, "not_found")) throw error;
          });
    const title = previewOf(source.title ?? "", TITLE_LENGTH) || undefined;
    const { digest, entryCount } = added ?? (await createSession(this.services, key, { ...source, title }));
    const { id } = digest;
    this.#idsByKey.set(key, id);
    this.#counts[entryCount ? "imported" : "unchanged"]++;
    const entries = entryCount + (this.#sessions.get(id)?.entries ?? 0);
    this.#sessions.set(id, { id, title: digest.title || UNTITLED, entries });
    if (entryCount) this.services.activity.changed(id);
  }
}
