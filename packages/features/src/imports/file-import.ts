import type { Conversation, Format, SoundConversation, Unreadable } from "@coppice/formats";
import { newRecords, repair, Tally } from "@coppice/formats";
import type { ImportReport, SessionEntry } from "@coppice/protocol";
import { CoppiceError, hasCode, messageOf, previewOf, textOf } from "@coppice/protocol";
import type { RunQueue, Sessions } from "@coppice/runs";
import type { LogRecord, SessionDigest, SessionHeader } from "@coppice/session";
import { newHeader, newSessionId, now, titleOf } from "@coppice/session";
import { inSlices } from "@coppice/session/slices";
import type { Hold, Store } from "@coppice/store";

const MOST_FAILURES_NAMED = 20;
const TITLE_LENGTH = 200;
const RECORDS_PER_APPEND = 2000;

interface Written {
  digest: SessionDigest;
  entryCount: number;
}

function leafAt(leafId: string | null): LogRecord {
  return { type: "leaf", timestamp: now(), leafId };
}

/** A fingerprint of an entry that stays the same when its source file grows. */
function markOf(entry: SessionEntry): string {
  if (entry.type !== "message") return entry.type;
  return entry.message.role === "user" ? `user ${textOf(entry.message)}` : entry.message.role;
}

/** The header has no folder and no permissions, and its key keeps the session from becoming the current one. */
async function createSession(
  store: Store,
  own: Pick<SessionHeader, "key" | "owner" | "machine">,
  source: SoundConversation,
  hold?: Hold,
): Promise<Written> {
  const id = newSessionId();
  const { records, entryCount, leafId } = await newRecords(source, id);
  records.push(leafAt(leafId));
  const { createdAt, title } = source;
  const digest = await store.create(newHeader({ id, createdAt, title, ...own }), records, hold);
  return { digest, entryCount };
}

/** Undefined if the session has other entries under the same ids. Adding to it would then lose some. */
function addToSession(sessions: Sessions, id: string, source: SoundConversation): Promise<Written | undefined> {
  return sessions.use(id, (session) =>
    session.exclusively(async () => {
      const { state } = session;
      const isOther = (entry: SessionEntry): boolean =>
        markOf(state.entriesById.get(entry.id) ?? entry) !== markOf(entry);
      if (source.idsArePositions && source.entries.some(isOther)) return undefined;
      const { records, entryCount, leafId } = await newRecords(source, id, state);
      if (!entryCount) return { digest: state.digest, entryCount };
      if ((await session.activeRuns()).length) {
        throw new CoppiceError(
          "session_busy",
          "A run is going on in its session, so its new entries were not added. Import it again once that has ended.",
        );
      }
      // Entries move the leaf, so each write puts it back: an import that is cut short leaves it where it was.
      // The last write moves it, since importing again would find nothing left to do.
      for await (const slice of inSlices(records, RECORDS_PER_APPEND))
        await session.appendAsHolder(...slice, leafAt(slice.at(-1) === records.at(-1) ? leafId : state.leafId));
      return { digest: state.digest, entryCount };
    }),
  );
}

/** Brings in the conversations of one file, each by itself. */
export class FileImport {
  readonly #tally = new Tally();
  readonly #imported = new Map<string, ImportReport["sessions"][number]>();
  readonly #counts = { imported: 0, unchanged: 0, skipped: 0, failed: 0 };
  readonly #failures: CoppiceError[] = [];
  readonly #ids = new Set<string>();
  readonly #idsByKey = new Map<string, string>();
  /** Sessions by the key of a shorter copy of their conversation. */
  readonly #grownFrom = new Map<string, string>();
  /** The conversation that is being written. It is tried again if the lock is lost. */
  #inFlight?: { item: Conversation; source: SoundConversation };

  constructor(
    private readonly store: Store,
    private readonly queue: RunQueue,
    private readonly sessions: Sessions,
    private readonly format: Format,
    private readonly own: Pick<SessionHeader, "owner" | "machine">,
  ) {}

  /** Throws if there are failures and nothing else. */
  async run(path: string, lock: string): Promise<ImportReport> {
    const items = this.format.read(path, this.#tally)[Symbol.asyncIterator]();
    try {
      await this.queue.exclusively(lock, (_lost, hold) => this.#readOn(items, hold));
    } finally {
      await items.return?.();
    }
    const [failure] = this.#failures;
    if (failure && !this.#imported.size) throw failure;
    const warnings = [...this.#failures.map(({ message }) => message), ...this.#tally.warnings];
    if (!this.#imported.size) warnings.push("The file holds no conversation.");
    return { format: this.format.name, sessions: [...this.#imported.values()], warnings, counts: this.#counts };
  }

  /** If the lock is lost, this begins again: another server may have imported the rest meanwhile. */
  async #readOn(items: AsyncIterator<Conversation | Unreadable>, hold?: Hold): Promise<void> {
    const { sessions } = await this.store.list({ owner: this.own.owner, limit: Number.MAX_SAFE_INTEGER });
    for (const { id, key } of sessions) {
      this.#ids.add(id);
      if (key) this.#remember(key, id);
    }
    try {
      for (; ; this.#inFlight = undefined) {
        const { done, value: item } = this.#inFlight ? { value: this.#inFlight.item } : await items.next();
        if (done) return;
        if ("failure" in item) this.#fail(item.failure);
        else
          await this.#bringIn(item, hold).catch((error) =>
            this.#fail(error, `"${previewOf(item.title || item.key)}": `),
          );
      }
    } catch (error) {
      this.#fail(error);
    }
  }

  #fail(error: unknown, subject = ""): void {
    // A full disk or a lost lock would fail every conversation after this one too.
    if (hasCode(error, "storage_failed")) throw error;
    const code = error instanceof CoppiceError ? error.code : "invalid_request";
    if (++this.#counts.failed > MOST_FAILURES_NAMED) this.#tally.add("More conversations that failed");
    else this.#failures.push(new CoppiceError(code, subject + messageOf(error), { cause: error }));
  }

  async #bringIn(item: Conversation, hold?: Hold): Promise<void> {
    this.#inFlight ??= { item, source: await repair(item, this.#tally) };
    const { source } = this.#inFlight;
    if (!source.entries.length) {
      this.#counts.skipped++;
      this.#tally.add("Conversations with no messages skipped");
      return;
    }
    const { digest, entryCount } = await this.#write(source, hold);
    const { id } = digest;
    this.#counts[entryCount ? "imported" : "unchanged"]++;
    const entries = entryCount + (this.#imported.get(id)?.entries ?? 0);
    this.#imported.set(id, { id, title: titleOf(digest), entries });
    if (entryCount) this.queue.publish({ type: "session_changed", sessionId: id });
  }

  async #write(source: SoundConversation, hold?: Hold, copy = 1): Promise<Written> {
    const keyOf = (own: string): string => `import:${this.format.name}:${own}${copy > 1 ? ` (${copy})` : ""}`;
    const key = keyOf(source.key);
    const keys = [key, ...(source.earlierKeys ?? []).map(keyOf)];
    const knownId =
      source.sessionId && this.#ids.has(source.sessionId)
        ? source.sessionId
        : (keys.map((known) => this.#idsByKey.get(known)).find(Boolean) ?? this.#grownFrom.get(key));
    try {
      if (knownId)
        return (await addToSession(this.sessions, knownId, source)) ?? (await this.#write(source, hold, copy + 1));
    } catch (error) {
      if (!hasCode(error, "not_found")) throw error;
    }
    const title = previewOf(source.title ?? "", TITLE_LENGTH) || undefined;
    const written = await createSession(this.store, { ...this.own, key }, { ...source, title }, hold);
    if (copy > 1)
      this.#tally.add("Conversations that differ from their earlier import, and got a session of their own");
    this.#remember(key, written.digest.id);
    return written;
  }

  #remember(key: string, id: string): void {
    this.#idsByKey.set(key, id);
    if (key.includes("/")) this.#grownFrom.set(key.slice(0, key.lastIndexOf("/")), id);
  }
}
