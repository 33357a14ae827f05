import { type CachedCheckpointStore, EMPTY_STATE, type Sending, send } from "@coppice/machine/shared";
import { CoppiceError } from "@coppice/protocol";
import { forgetSites, setHost } from "@coppice/runs/postgres";
import type { LogRecord, SessionDigest, SessionHeader } from "@coppice/session";
import type { StoredSession } from "@coppice/store";
import { hashesInLine, type ObjectCatalog } from "@coppice/store/objects";
import { type Database, PostgresStore } from "@coppice/store/postgres";
import { folderOf, type Note, setNote } from "./notes.ts";
import { siteOfHost } from "./own-sites.ts";

const MOST_SESSIONS = 5000;

/** The states and files that these records name, but for those in `known`. */
export function namedIn(records: readonly LogRecord[], known: string[] = []): Sending {
  const files = records.flatMap((record) => (record.type === "upload" && record.copy) || []);
  const others = records.filter(({ type }) => type !== "message" && type !== "upload");
  const states = new Set(others.flatMap((record) => hashesInLine(JSON.stringify(record))));
  for (const state of [EMPTY_STATE, ...known]) states.delete(state);
  return { states: [...states], files: files.map(({ hash, size }) => ({ hash, size })) };
}

const isTakenIn = (records: readonly LogRecord[], state: string): boolean =>
  records.some((record) => record.type === "checkpoint" && record.state === state);

function cacheEmptied(): CoppiceError {
  const message = "A checkpoint left this server's cache before it was shared. The files are still there. Try again.";
  return new CoppiceError("storage_failed", message);
}

/** A store that shares checkpoints before it writes the records that name them. */
export class SendingStore extends PostgresStore {
  /** By session: the states that this server last wrote to its log. To name one again costs nothing. */
  readonly #written = new Map<string, string[]>();
  /** By session: the state that the next one is likely made from. */
  readonly #latest = new Map<string, string>();
  readonly #database: Database;

  constructor(
    database: Database,
    private readonly catalog: ObjectCatalog,
    private readonly states: CachedCheckpointStore,
  ) {
    super(database);
    this.#database = database;
  }

  override async create(header: SessionHeader, records: readonly LogRecord[] = []): Promise<SessionDigest> {
    this.#written.delete(header.id);
    const digest = await this.#afterSending(header.id, records, () => super.create(header, records));
    const folder = await folderOf(header);
    if (folder) await this.noteFolder(header.id, folder);
    return digest;
  }

  async noteFolder(id: string, folder: NonNullable<Note["folder"]>): Promise<void> {
    await Promise.all([setNote(this.documents, id, { folder }), setHost(this.#database, id, siteOfHost(folder.host))]);
  }

  override async read(sessionId: string): Promise<StoredSession> {
    // The session may have been deleted and made again under this id, so what is known of it is forgotten.
    this.#written.delete(sessionId);
    const session = await super.read(sessionId);
    this.#noteLatest(sessionId, session.state.files.seen?.state);
    return session;
  }

  override append(sessionId: string, version: number, records: readonly LogRecord[]): Promise<number | undefined> {
    return this.#afterSending(sessionId, records, () => super.append(sessionId, version, records));
  }

  override async delete(sessionId: string): Promise<void> {
    await super.delete(sessionId);
    await Promise.all([setNote(this.documents, sessionId, undefined), forgetSites(this.#database, sessionId)]);
  }

  /** `write` gives undefined if it wrote nothing. */
  async #afterSending<Result>(
    id: string,
    records: readonly LogRecord[],
    write: () => Promise<Result>,
  ): Promise<Result> {
    const sending = namedIn(records, this.#written.get(id));
    if (!sending.states.length && !sending.files.length) return write();
    const hold = this.catalog.hold();
    try {
      const failed = await send(this.states, hold, { ...sending, like: this.#latest.get(id) });
      if (failed.some((state) => this.states.wasTakenHere(state) && isTakenIn(records, state))) throw cacheEmptied();
      const result = await write();
      const sent = sending.states.filter((state) => !failed.includes(state));
      if (result === undefined || !sent.length) return result;
      this.#noteLatest(id, sent.at(-1));
      this.#written.set(id, [...(this.#written.get(id) ?? []), ...sent].slice(-4));
      return result;
    } finally {
      void hold.release();
    }
  }

  #noteLatest(sessionId: string, state: string | undefined): void {
    if (this.#latest.size >= MOST_SESSIONS) for (const map of [this.#latest, this.#written]) map.clear();
    if (state) this.#latest.set(sessionId, state);
  }
}
