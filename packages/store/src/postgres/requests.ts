import type { SentRequest } from "@coppice/protocol";
import { LRUCache } from "lru-cache";
import { journalName, noSuchSession } from "../names.ts";
import { Fragments, splitRequest } from "../request-fragments.ts";
import type { Database } from "./database.ts";
import type { Query } from "./schema.ts";
import { hashOf } from "./text.ts";

const MOST_KNOWN_FRAGMENTS = 300_000;
const MOST_READ_SESSIONS = 32;

/** The fragments that a session has stored. `number` tells it from an earlier session with the same id. */
interface Known {
  number: string;
  hashes: Set<string>;
}

export interface RequestRows {
  fragments: ReadonlyMap<string, string>;
  requests: readonly { runId: string; line: string }[];
}

const KNOWN = `
  select number, array(select hash from coppice.request_fragments where session_id = id) as hashes
  from coppice.sessions where id = $1`;

const SAVE = `
  with session as (
    select id from coppice.sessions where id = $1 and number = coalesce($2, number)
  ), fragments as (
    insert into coppice.request_fragments select id, hash, line from session, unnest($3::text[], $4::text[]) as given (hash, line)
    on conflict do nothing
  ), requests as (
    insert into coppice.requests (session_id, run_id, hash, line)
    select id, run_id, hash, line from session, unnest($5::text[], $6::text[], $7::text[]) as given (run_id, hash, line)
    on conflict do nothing
  )
  select from session`;

/** What is there already is passed over. False if there is no such session. */
export async function saveRequestRows(
  query: Query,
  session: { id: string; number?: string },
  { fragments, requests }: RequestRows,
): Promise<boolean> {
  const rows = await query(SAVE, [
    session.id,
    session.number,
    [...fragments.keys()],
    [...fragments.values()],
    requests.map(({ runId }) => journalName(runId)),
    requests.map(({ line }) => hashOf(line)),
    requests.map(({ line }) => line),
  ]);
  return rows.length > 0;
}

/** Model requests, as fragments that a session stores once. */
export class Requests {
  readonly #known = new LRUCache<string, Known>({
    maxSize: MOST_KNOWN_FRAGMENTS,
    sizeCalculation: ({ hashes }) => hashes.size + 1,
  });
  readonly #lastRead = new LRUCache<string, WeakRef<Fragments>>({ max: MOST_READ_SESSIONS });

  constructor(private readonly database: Database) {}

  async save(id: string, runId: string, request: SentRequest): Promise<void> {
    const { number, hashes } = this.#known.get(id) ?? (await this.#load(id));
    const { fragments, line } = splitRequest(runId, request, hashes);
    if (await saveRequestRows(this.database.patient, { id, number }, { fragments, requests: [{ runId, line }] })) {
      for (const hash of fragments.keys()) hashes.add(hash);
      this.#known.set(id, { number, hashes });
    } else {
      this.#known.delete(id);
      await this.save(id, runId, request);
    }
  }

  async read(sessionId: string, runId: string, requestId?: string): Promise<SentRequest[]> {
    const requests = await this.database.patient<{ line: string }>(
      "select line from coppice.requests where session_id = $1 and run_id = $2 order by position",
      [sessionId, journalName(runId)],
    );
    if (!requests.length) return [];
    const lines = requests.map(({ line }) => line);
    const last = this.#lastRead.get(sessionId)?.deref();
    return (last?.suffice(lines) ? last : await this.#readFragments(sessionId)).join(lines, requestId);
  }

  async #readFragments(sessionId: string): Promise<Fragments> {
    const rows = await this.database.patient<{ hash: string; line: string }>(
      "select hash, line from coppice.request_fragments where session_id = $1",
      [sessionId],
    );
    const fragments = new Fragments(new Map(rows.map(({ hash, line }) => [hash, line])));
    this.#lastRead.set(sessionId, new WeakRef(fragments));
    return fragments;
  }

  async #load(id: string): Promise<Known> {
    const [row] = await this.database.patient<{ number: string; hashes: string[] }>(KNOWN, [id]);
    if (!row) throw noSuchSession(id);
    return { number: row.number, hashes: new Set(row.hashes) };
  }
}
