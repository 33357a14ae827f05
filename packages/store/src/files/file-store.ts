import { existsSync } from "node:fs";
import { mkdir, readdir, rm } from "node:fs/promises";
import { join } from "node:path";
import { type SentRequest, writing } from "@coppice/protocol";
import type { Excerpt, ExcerptSize, LogRecord, SessionHeader } from "@coppice/session";
import { digestOfHeader, type SessionDigest } from "@coppice/session";
import { LRUCache } from "lru-cache";
import { runIsOver } from "../names.ts";
import { type Position, pageOf, positionOf } from "../paging.ts";
import type {
  JournalReader,
  JournalWriter,
  ListQuery,
  NewRecords,
  SessionList,
  SessionTest,
  Store,
  StoredSession,
} from "../store.ts";
import { FileDocuments } from "./documents.ts";
import { ExcerptFiles } from "./excerpt-files.ts";
import { FileReferences } from "./file-references.ts";
import { readJournal, writeJournal } from "./journal-file.ts";
import { Layout } from "./layout.ts";
import { appendToLog, createLog, keepOwner, readLog, readLogAfter } from "./log-file.ts";
import { RequestFile } from "./request-file.ts";
import { Search } from "./search.ts";
import { SessionIndex } from "./session-index.ts";

const MOST_REQUEST_FILES = 32;

function newestFirst(a: Position, b: Position): number {
  const [left, right] = a.updatedAt === b.updatedAt ? [a.id, b.id] : [a.updatedAt, b.updatedAt];
  return Number(left < right) - Number(left > right);
}

/** Sessions as JSONL files in one folder, which only this process may write. A log's version is its size. */
export class FileStore implements Store {
  readonly documents: FileDocuments;
  readonly #layout: Layout;
  readonly #index: SessionIndex;
  readonly #excerpts: ExcerptFiles;
  readonly #references: FileReferences;
  /** Each remembers which fragments it has. */
  readonly #requestFiles = new LRUCache<string, RequestFile>({
    max: MOST_REQUEST_FILES,
    memoMethod: (sessionId) => new RequestFile(this.#layout.requests(sessionId)),
  });
  /** By run. */
  readonly #journalWriters = new Map<string, JournalWriter>();
  /** By session, the last read or write of its log that is still under way. */
  readonly #underWay = new Map<string, Promise<unknown>>();

  private constructor(root: string, excerptSize?: ExcerptSize) {
    this.#layout = new Layout(root);
    this.documents = new FileDocuments(this.#layout);
    this.#index = new SessionIndex(this.#layout);
    this.#excerpts = new ExcerptFiles(this.#layout, excerptSize);
    this.#references = new FileReferences(root);
  }

  /** For a process that only looks, while a server may own the folder. */
  static documentsIn(root: string): Pick<FileDocuments, "get" | "ids"> {
    return new FileDocuments(new Layout(root));
  }

  static async open(root: string, excerptSize?: ExcerptSize): Promise<FileStore> {
    await writing(root, () => mkdir(root, { recursive: true, mode: 0o700 }));
    // Remove the drafts of imports that a crash cut short. They were never acknowledged.
    for (const name of await readdir(root))
      if (name.endsWith(".jsonl.new")) await rm(join(root, name)).catch(() => undefined);
    return new FileStore(root, excerptSize);
  }

  async create(header: SessionHeader, records: readonly LogRecord[] = []): Promise<SessionDigest> {
    const size = await createLog(this.#layout.log(header.id), header, records);
    const digest = digestOfHeader(header);
    this.#index.put(header.id, { size, digest, requests: [] });
    this.#index.appended(header.id, records, size);
    await keepOwner(this.#layout, header);
    return { ...digest };
  }

  read(sessionId: string): Promise<StoredSession> {
    return this.#inTurn(sessionId, () => this.#read(sessionId));
  }

  async readAfter(sessionId: string, version: number): Promise<NewRecords> {
    if (this.#index.sizeOf(sessionId) === version) return { records: [], version };
    return this.#inTurn(sessionId, () => readLogAfter(this.#layout.log(sessionId), sessionId, version));
  }

  append(sessionId: string, version: number, records: readonly LogRecord[]): Promise<number | undefined> {
    return this.#inTurn(sessionId, async () => {
      const path = this.#layout.log(sessionId);
      const size = await this.#excerpts.appending(sessionId, () => appendToLog(path, version, records));
      if (size !== undefined) this.#index.appended(sessionId, records, size);
      // The file was changed by hand, so the index is out of date too.
      else if (this.#index.sizeOf(sessionId) === version) await this.#read(sessionId);
      return size;
    });
  }

  readExcerpt(sessionId: string): Promise<Excerpt | undefined> {
    return this.#excerpts.read(sessionId);
  }

  saveExcerpt(session: StoredSession): Promise<void> {
    return this.#inTurn(session.state.id, () => this.#excerpts.save(session));
  }

  async delete(sessionId: string): Promise<void> {
    // Wait for any excerpt that is being saved, or it would recreate the folder.
    await this.#inTurn(sessionId, async () => this.#excerpts.forget(sessionId));
    // The log goes last, so that a delete that failed half way can be seen, and done again.
    for (const path of [this.#layout.folder(sessionId), this.#layout.log(sessionId)]) {
      await writing(path, () => rm(path, { recursive: true, force: true }));
    }
    this.#index.remove(sessionId);
    this.#requestFiles.delete(sessionId);
  }

  async has(sessionId: string): Promise<boolean> {
    return existsSync(this.#layout.log(sessionId));
  }

  findDigest(sessionId: string): Promise<SessionDigest | undefined> {
    return this.#index.find(sessionId);
  }

  async list(query: ListQuery, accepts?: SessionTest): Promise<SessionList> {
    const { q, key, limit, cursor, owner, ofEveryone, partOf, ids } = query;
    const after = cursor ? positionOf(cursor) : undefined;
    const search = q?.trim() ? new Search(q.trim()) : undefined;
    const among = ids && new Set(ids);
    const candidates = (await (key === undefined ? this.#index.digests() : this.#index.withKey(key)))
      .filter((digest) => ofEveryone || digest.owner === owner)
      .filter((digest) => digest.partOf === partOf && (!among || among.has(digest.id)))
      .filter((digest) => !after || newestFirst(after, digest) < 0)
      .sort(newestFirst);
    return pageOf(candidates, limit, async (digest) => {
      if (search && !(await search.matchesSession(digest.title, this.#layout.log(digest.id)))) return false;
      return !accepts || accepts(digest);
    });
  }

  async findCurrent(owner?: string): Promise<string | undefined> {
    const positions = (await this.#index.digests()).flatMap((digest) =>
      digest.activeAt === undefined || digest.owner !== owner ? [] : { id: digest.id, updatedAt: digest.activeAt },
    );
    return positions.sort(newestFirst)[0]?.id;
  }

  findRequest(requestId: string, owner?: string): Promise<string | undefined> {
    return this.#index.findRequest(requestId, owner);
  }

  findFileReferences(): Promise<Set<string>> {
    return this.#references.find();
  }

  async writeJournal(sessionId: string, runId: string): Promise<JournalWriter> {
    const writer = await writeJournal(this.#layout.journal(sessionId, runId));
    this.#journalWriters.set(runId, writer);
    const isLatest = (): boolean => this.#journalWriters.get(runId) === writer;
    return {
      ...writer,
      append: (events) => (isLatest() ? writer.append(events) : Promise.reject(runIsOver())),
      close: () => {
        if (isLatest()) this.#journalWriters.delete(runId);
        return writer.close();
      },
    };
  }

  readJournal(sessionId: string, runId: string, options: { deltas: boolean }): Promise<JournalReader | undefined> {
    return readJournal(this.#layout.journal(sessionId, runId), options);
  }

  saveRequest(sessionId: string, runId: string, request: SentRequest): Promise<void> {
    return this.#requestFiles.memo(sessionId).add(runId, request);
  }

  readRequests(sessionId: string, runId: string, requestId?: string): Promise<SentRequest[]> {
    return this.#requestFiles.memo(sessionId).list(runId, requestId);
  }

  close(): Promise<void> {
    return this.#index.save();
  }

  async #read(sessionId: string): Promise<StoredSession> {
    const { state, version } = await this.#excerpts.reading(sessionId, (giveWay) =>
      readLog(this.#layout, sessionId, giveWay),
    );
    this.#index.put(sessionId, { size: version, digest: { ...state.digest }, requests: [...state.requests] });
    return { state, version };
  }

  #inTurn<Result>(sessionId: string, work: () => Promise<Result>): Promise<Result> {
    const done = (this.#underWay.get(sessionId) ?? Promise.resolve()).then(work, work).finally(() => {
      if (this.#underWay.get(sessionId) === done) this.#underWay.delete(sessionId);
    });
    this.#underWay.set(sessionId, done);
    return done;
  }
}
