import { randomUUID } from "node:crypto";
import { CoppiceError, textOf } from "@coppice/protocol";
import type { LogRecord, SessionDigest, SessionHeader } from "@coppice/session";
import { asLogRecord, digestOfHeader, requestOf, updateDigest } from "@coppice/session";
import { inSlices } from "@coppice/session/slices";
import { LRUCache } from "lru-cache";
import { hashesInLine, parseLine } from "../json-lines.ts";
import { LogParser } from "../log-parser.ts";
import { noSuchSession } from "../names.ts";
import type { Hold, NewRecords, StoredSession } from "../store.ts";
import type { Database } from "./database.ts";
import type { Query } from "./schema.ts";
import { hashOf, searchable, storable } from "./text.ts";

/**
 * A log's version is its line count plus an offset unique to the log, so it never matches a later session with the same
 * id.
 */
const MOST_LINES = 2 ** 26;
const LINES_IN_A_READ = 2000;
const MOST_DIGESTS = 10_000;

export interface Line {
  text: string;
  /** Absent for a header, and for a damaged line. */
  record?: LogRecord;
}

export interface LogEnd {
  version: number;
  digest: SessionDigest;
}

const START = `number * ${MOST_LINES}`;

const BEGIN = `
  insert into coppice.sessions (id, owner, key, part_of) values ($1, $2, $3, $4) on conflict do nothing
  returning (${START})::float8 as version`;

const APPEND = `
  with session as (
    update coppice.sessions set lines = lines + cardinality($4::text[]), digest = $6, title = $7, updated_at = $8, active_at = $9
    where id = $1 and ${START} + lines = $2
    returning id, owner, lines - cardinality($4::text[]) as before
  ), records as (
    insert into coppice.records select id, before + n, $3, line, words
    from session, unnest($4::text[], $5::text[]) with ordinality as given (line, words, n)
  ), files as (
    insert into coppice.file_references select id, hash from session, unnest($10::text[]) as hash on conflict do nothing
  ), requests as (
    insert into coppice.request_ids select owner, request_id, id, run_id
    from session, unnest($11::text[], $12::text[]) as given (request_id, run_id)
    on conflict (owner, request_id) do update set session_id = excluded.session_id, run_id = excluded.run_id
  )
  select from session`;

/** One string is far quicker to take in than a row for each line. */
const READ = `
  select (${START})::float8 as start, lines, case when lines <> $2 then digest end as digest, (
    select string_agg(line, E'\\n' order by position) from coppice.records
    where session_id = $1 and position > $2 and position <= $2 + ${LINES_IN_A_READ}
  ) as text
  from coppice.sessions where id = $1`;

/** Makes a log with no lines, and gives its version. Undefined if the session exists. */
export async function beginLog(query: Query, { id, owner, key, partOf }: SessionDigest): Promise<number | undefined> {
  const [row] = await query<{ version: number }>(BEGIN, [id, hashOf(owner), hashOf(key), hashOf(partOf)]);
  return row?.version;
}

/** Adds lines at `version`, in one statement. `digest` includes them. False if the log is no longer there. */
export async function appendLines(
  query: Query,
  { version, digest }: LogEnd,
  lines: readonly Line[],
  write: string = randomUUID(),
): Promise<boolean> {
  const requests = new Map(lines.map(({ record }) => record && requestOf(record)).filter((each) => each !== undefined));
  const rows = await query(APPEND, [
    ...[digest.id, version, write],
    lines.map(({ text }) => text),
    lines.map(({ record }) => (record?.type === "message" ? searchable(textOf(record.message)) : null)),
    ...[JSON.stringify(digest), searchable(digest.title), storable(digest.updatedAt)],
    digest.activeAt === undefined ? null : storable(digest.activeAt),
    lines.flatMap(({ text }) => hashesInLine(text)),
    [...requests.keys()].map(hashOf),
    [...requests.values()].map(storable),
  ]);
  return rows.length > 0;
}

/** Visits the lines after the first `count`. Without a digest, there were none. Undefined if there is no such log. */
export async function readLines(
  query: Query,
  id: string,
  count: number,
  visit: (line: string) => void,
): Promise<{ version: number; digest?: SessionDigest } | undefined> {
  for (let after = count, firstStart: number | undefined; ; after += LINES_IN_A_READ) {
    const [row] = await query<{ start: number; lines: number; digest?: string; text?: string }>(READ, [id, after]);
    firstStart ??= row?.start;
    if (!row || row.start !== firstStart) return undefined;
    for (const line of row.text?.split("\n") ?? []) visit(line);
    if (after + LINES_IN_A_READ < row.lines) continue;
    return { version: row.start + row.lines, digest: row.digest ? JSON.parse(row.digest) : undefined };
  }
}

const lineOf = (record: LogRecord): Line => ({ text: JSON.stringify(record), record });

function digestAfter(digest: SessionDigest, records: readonly LogRecord[]): SessionDigest {
  const next = { ...digest };
  for (const record of records) updateDigest(next, record);
  return next;
}

/** Sessions' logs, a row for each line. A session's own row holds its digest, which every append renews. */
export class Logs {
  /** Where each log ends, cached so that an append need not read first. */
  readonly #ends = new LRUCache<string, LogEnd>({ max: MOST_DIGESTS });

  readonly #patient: Query = (text, values) => this.database.patiently(() => this.database.prepared(text, values));

  constructor(private readonly database: Database) {}

  async create(header: SessionHeader, records: readonly LogRecord[], hold?: Hold): Promise<SessionDigest> {
    const [digest, write] = [digestAfter(digestOfHeader(header), records), randomUUID()];
    const store = async (query: Query): Promise<void> => {
      let version = await beginLog(query, digest);
      if (version === undefined) {
        if (await wasWritten(query, header.id, 0, write)) return;
        await hold?.confirm(query);
        throw new CoppiceError("storage_failed", `Cannot create the session ${header.id}: it exists.`);
      }
      for await (const slice of inSlices([header, ...records])) {
        const lines = slice.map((each) => (each.type === "session" ? { text: JSON.stringify(each) } : lineOf(each)));
        await appendLines(query, { version, digest }, lines, write);
        version += lines.length;
      }
      await hold?.confirm(query);
    };
    await this.database.patiently(() => this.database.transaction(store));
    return digest;
  }

  async read(id: string): Promise<StoredSession> {
    const parser = new LogParser(id);
    const { version, digest } = await this.#read(id, 0, (line) => parser.add(line));
    return { state: parser.finish(digest?.owner), version };
  }

  async readAfter(id: string, after: number): Promise<NewRecords> {
    const records: LogRecord[] = [];
    const { version } = await this.#read(id, after % MOST_LINES, (line) => {
      const record = asLogRecord(parseLine(line));
      if (record) records.push(record);
    });
    // It was deleted and made again, or the database was put back to an earlier time.
    const isSameLog = Math.floor(version / MOST_LINES) === Math.floor(after / MOST_LINES);
    if (after !== 0 && (version < after || !isSameLog)) throw noSuchSession(id);
    return { records, version };
  }

  async append(id: string, version: number, records: readonly LogRecord[]): Promise<number | undefined> {
    const end = this.#ends.get(id)?.version === version ? this.#ends.get(id) : await this.#loadEnd(id);
    if (end?.version !== version) return undefined;
    const [digest, lines, write] = [digestAfter(end.digest, records), records.map(lineOf), randomUUID()];
    const { prepared } = this.database;
    const isWritten = await this.database.patiently(
      async (isRetry) =>
        (await appendLines(prepared, { version, digest }, lines, write)) ||
        (isRetry && wasWritten(prepared, id, version % MOST_LINES, write)),
    );
    if (!isWritten) return undefined;
    this.#ends.set(id, { version: version + lines.length, digest });
    return version + lines.length;
  }

  async #read(
    id: string,
    count: number,
    visit: (line: string) => void,
  ): Promise<{ version: number; digest?: SessionDigest }> {
    const end = await readLines(this.#patient, id, count, visit);
    if (!end) throw noSuchSession(id);
    if (end.digest) this.#ends.set(id, { version: end.version, digest: end.digest });
    return end;
  }

  async #loadEnd(id: string): Promise<LogEnd | undefined> {
    const [row] = await this.database.patient<{ version: number; digest: string }>(
      `select (${START} + lines)::float8 as version, digest from coppice.sessions where id = $1`,
      [id],
    );
    return row && { version: row.version, digest: JSON.parse(row.digest) };
  }
}

/** Whether the line after the first `count` came from this write, whose answer was lost. */
async function wasWritten(query: Query, id: string, count: number, write: string): Promise<boolean> {
  const statement = "select from coppice.records where session_id = $1 and position = $2 and write = $3";
  return (await query(statement, [id, count + 1, write])).length > 0;
}
