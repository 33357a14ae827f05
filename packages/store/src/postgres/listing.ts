import { searchTermsOf } from "@coppice/protocol";
import type { SessionDigest } from "@coppice/session";
import { positionOf } from "../paging.ts";
import type { ListQuery } from "../store.ts";
import type { Query } from "./schema.ts";
import { hashOf, searchable, storable } from "./text.ts";

const MOST_IN_A_READ = 1000;

/** Planned for its values each time, which drops the conditions that are not asked for. */
const LIST = `
  select digest from coppice.sessions
  where part_of = $1
    and ($2::text is null or owner = $2)
    and ($3::text is null or key = $3)
    and ($4::text[] is null or id = any($4))
    and ($5::text is null or (updated_at, id) < ($5, $6))
    and ($7::text[] is null or not exists (
      select from unnest($7) as term
      where strpos(title, term) = 0
        and not exists (select from coppice.records where session_id = id and strpos(words, term) > 0 offset 0)
      offset 0
    ))
  order by updated_at desc, id desc limit $8`;

/** The sessions that fit, newest first, read a page at a time. */
export async function* listSessions(query: Query, wanted: ListQuery): AsyncGenerator<SessionDigest> {
  const { q, key, limit, cursor, owner, ofEveryone, partOf, ids } = wanted;
  const terms = q?.trim() ? searchTermsOf(q.trim()).map(searchable) : null;
  const filters = [hashOf(partOf), ofEveryone ? null : hashOf(owner), hashOf(key) || null, ids?.map(storable)];
  const size = Math.min(limit + 1, MOST_IN_A_READ);
  for (let after = cursor ? positionOf(cursor) : undefined; ; ) {
    const position = after ? [after.updatedAt, after.id].map(storable) : [null, null];
    const rows = await query<{ digest: string }>(LIST, [...filters, ...position, terms, size]);
    const digests = rows.map(({ digest }): SessionDigest => JSON.parse(digest));
    yield* digests;
    if (digests.length < size) return;
    after = digests.at(-1);
  }
}
