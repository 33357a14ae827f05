import type { SentRequest } from "@coppice/protocol";
import type { LogRecord, SessionDigest, SessionHeader } from "@coppice/session";
import { checkedSessionId } from "../names.ts";
import { pageOf } from "../paging.ts";
import type {
  Hold,
  JournalReader,
  JournalWriter,
  ListQuery,
  NewRecords,
  SessionList,
  SessionTest,
  Store,
  StoredSession,
} from "../store.ts";
import type { Database } from "./database.ts";
import { PostgresDocuments } from "./documents.ts";
import { Journals } from "./journals.ts";
import { listSessions } from "./listing.ts";
import { Logs } from "./logs.ts";
import { Requests } from "./requests.ts";
import { hashOf, storable } from "./text.ts";

/**
 * Sessions in a database that any number of servers write. While it is away every call waits, so a run pauses where it
 * is, and a write whose answer was lost is made once.
 */
export class PostgresStore implements Store {
  readonly documents: PostgresDocuments;
  readonly #logs: Logs;
  readonly #journals: Journals;
  readonly #requests: Requests;

  constructor(private readonly database: Database) {
    this.documents = new PostgresDocuments(database);
    this.#logs = new Logs(database);
    this.#journals = new Journals(database);
    this.#requests = new Requests(database);
  }

  async create(header: SessionHeader, records: readonly LogRecord[] = [], hold?: Hold): Promise<SessionDigest> {
    checkedSessionId(header.id);
    return this.#logs.create(header, records, hold);
  }

  async read(sessionId: string): Promise<StoredSession> {
    return this.#logs.read(checkedSessionId(sessionId));
  }

  readAfter(sessionId: string, version: number): Promise<NewRecords> {
    return this.#logs.readAfter(sessionId, version);
  }

  append(sessionId: string, version: number, records: readonly LogRecord[]): Promise<number | undefined> {
    return this.#logs.append(sessionId, version, records);
  }

  async delete(sessionId: string, hold?: Hold): Promise<void> {
    await this.database.write("delete from coppice.sessions where id = $1", [checkedSessionId(sessionId)], hold);
  }

  async has(sessionId: string): Promise<boolean> {
    return !!(await this.findDigest(checkedSessionId(sessionId)));
  }

  async findDigest(sessionId: string): Promise<SessionDigest | undefined> {
    const digest = await this.#first("select digest as value from coppice.sessions where id = $1", storable(sessionId));
    return digest === undefined ? undefined : JSON.parse(digest);
  }

  list(query: ListQuery, accepts?: SessionTest): Promise<SessionList> {
    return pageOf(listSessions(this.database.patient, query), query.limit, accepts);
  }

  findCurrent(owner?: string): Promise<string | undefined> {
    return this.#first(
      `select id as value from coppice.sessions where owner = $1 and active_at is not null
      order by active_at desc, id desc limit 1`,
      hashOf(owner),
    );
  }

  findRequest(requestId: string, owner?: string): Promise<string | undefined> {
    const statement = "select run_id as value from coppice.request_ids where owner = $1 and request_id = $2";
    return this.#first(statement, hashOf(owner), hashOf(requestId));
  }

  async findFileReferences(): Promise<Set<string>> {
    const rows = await this.database.patient<{ hash: string }>("select distinct hash from coppice.file_references");
    return new Set(rows.map(({ hash }) => hash));
  }

  async writeJournal(sessionId: string, runId: string): Promise<JournalWriter> {
    return this.#journals.write(checkedSessionId(sessionId), runId);
  }

  async readJournal(
    sessionId: string,
    runId: string,
    options: { deltas: boolean },
  ): Promise<JournalReader | undefined> {
    return this.#journals.read(checkedSessionId(sessionId), runId, options);
  }

  saveRequest(sessionId: string, runId: string, request: SentRequest): Promise<void> {
    return this.#requests.save(sessionId, runId, request);
  }

  async readRequests(sessionId: string, runId: string, requestId?: string): Promise<SentRequest[]> {
    return this.#requests.read(checkedSessionId(sessionId), runId, requestId);
  }

  /** The database is closed by whoever opened it. */
  async close(): Promise<void> {}

  async #first(statement: string, ...values: string[]): Promise<string | undefined> {
    const [row] = await this.database.patient<{ value: string }>(statement, values);
    return row?.value;
  }
}
