import { randomUUID } from "node:crypto";
import pLimit from "p-limit";
import { eventsOf } from "../json-lines.ts";
import { journalName, noSuchSession, runIsOver } from "../names.ts";
import type { JournalReader, JournalWriter } from "../store.ts";
import { Batcher } from "./batcher.ts";
import type { Database } from "./database.ts";

const PARTS_IN_A_READ = 200;

interface Position {
  journal: string;
  part: number;
}

interface Write extends Position {
  writer: string;
  events: string;
}

const OPEN = `
  insert into coppice.journals (session_id, run_id, writer) select id, $2, $3 from coppice.sessions where id = $1
  on conflict (session_id, run_id) do update set writer = excluded.writer
  returning id as journal, parts as part`;

/** Idempotent: a part that is sent again because its answer was lost is counted and stored only once. */
const WRITE = `
  with accepted as (
    update coppice.journals set parts = batch.part
    from unnest($1::bigint[], $2::integer[], $3::text[], $4::text[]) with ordinality as batch (journal, part, writer, events, n)
    where id = any($1) and id = batch.journal and journals.writer = batch.writer and parts in (batch.part - 1, batch.part)
    returning batch.*
  ), stored as (
    insert into coppice.journal_parts select journal, part, events from accepted on conflict do nothing
  )
  select n::integer - 1 as index from accepted`;

const READ = `
  select n::integer - 1 as index, found.part, found.events
  from unnest($1::bigint[], $2::integer[]) with ordinality as batch (journal, after, n), lateral (
    select max(part) as part, string_agg(events, E'\\n' order by part) as events from coppice.journal_parts
    where journal = batch.journal and part > after and part <= after + ${PARTS_IN_A_READ}
  ) as found
  where found.part is not null`;

/** A journal is numbered parts, one for each append. The writes of all runs share their statements, and so do the reads. */
export class Journals {
  readonly #writes = new Batcher<Write, unknown>((batch) =>
    this.#send(WRITE, batch, ["journal", "part", "writer", "events"]),
  );
  readonly #reads = new Batcher<Position, { part: number; events: string }>((batch) =>
    this.#send(READ, batch, ["journal", "part"]),
  );

  constructor(private readonly database: Database) {}

  async write(sessionId: string, runId: string): Promise<JournalWriter> {
    const writer = randomUUID();
    const [end] = await this.database.patient<Position>(OPEN, [sessionId, journalName(runId), writer]);
    if (!end) throw noSuchSession(sessionId);
    const inOrder = pLimit(1);
    return {
      append: (events) =>
        inOrder(async () => {
          const write = { journal: end.journal, part: end.part + 1, writer, events: events.join("\n") };
          if (!(await this.#writes.add(write))) throw runIsOver();
          end.part++;
        }),
      // Each append is a commit, so syncing only waits for those under way.
      sync: () => inOrder(() => undefined),
      close: () => inOrder(() => undefined),
    };
  }

  async read(sessionId: string, runId: string, options: { deltas: boolean }): Promise<JournalReader | undefined> {
    const [position] = await this.database.patient<Position>(
      "select id as journal, 0 as part from coppice.journals where session_id = $1 and run_id = $2",
      [sessionId, journalName(runId)],
    );
    if (!position) return undefined;
    return {
      next: async () => {
        const found = await this.#reads.add(position);
        if (!found) return undefined;
        position.part = found.part;
        return eventsOf(found.events.split("\n"), options);
      },
      close: async () => undefined,
    };
  }

  async #send<Item, Row>(statement: string, batch: Item[], fields: (keyof Item)[]): Promise<Map<number, Row>> {
    const columns = fields.map((field) => batch.map((item) => item[field]));
    const rows = await this.database.patient<Row & { index: number }>(statement, columns);
    return new Map(rows.map((row) => [row.index, row]));
  }
}
