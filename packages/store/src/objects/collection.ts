// Frees shared objects while other servers write. Those wait only while the rows of the garbage are deleted.
import type { DiskUse } from "@coppice/protocol";
import type { Database } from "../postgres/database.ts";
import type { Query } from "../postgres/schema.ts";
import type { SharedObjects } from "./shared-objects.ts";

const KEYS_AT_A_TIME = 500;

const FIND = `
  with recursive live (hash) as (
    select hash from coppice.file_references
    union select unnest(refs) from live join coppice.objects using (hash)
  )
  insert into garbage select hash from coppice.objects except select hash from live`;

/** What was held at any time since the start may be in a log by now. */
const SWEEP = `
  with recursive spared (hash) as (
    select hash from garbage where hash in (
      select unnest(hashes) from coppice.object_holds where released_at is null or released_at >= now()
    )
    union select garbage.hash from spared join coppice.objects using (hash), unnest(refs) as ref
    join garbage on garbage.hash = ref
  ), freed as (
    delete from coppice.objects where hash in (select hash from garbage except select hash from spared)
    returning key, in_bucket, size
  ), trash as (
    insert into coppice.object_trash select key, in_bucket from freed on conflict do nothing
  )
  select coalesce(sum(size), 0)::float8 as bytes, count(*)::float8 as objects from freed`;

/** A server that died or failed may have stored bytes that it never listed. */
const END_OLD_HOLDS = `
  with ended as (delete from coppice.object_holds where taken_at < now() - interval '6 hours' returning *)
  insert into coppice.object_trash select hash || '-' || holder, place
  from ended, unnest(hashes) as held (hash), unnest(array[false, $1::boolean]) as place
  where not is_finished and not exists (
    select from coppice.objects where objects.hash = held.hash and key = held.hash || '-' || holder
  )
  on conflict do nothing`;

async function unlistGarbage(query: Query): Promise<DiskUse> {
  await query(`create temporary table garbage (hash text collate "C" primary key) on commit drop`);
  await query(FIND);
  await query("analyze garbage");
  await query("select pg_advisory_xact_lock(hashtextextended('coppice.objects', 0))");
  const [freed = { bytes: 0, objects: 0 }] = await query<DiskUse>(SWEEP);
  return freed;
}

async function emptyTrash({ patient }: Database, place: SharedObjects, inBucket: boolean): Promise<void> {
  for (;;) {
    const next = `select key from coppice.object_trash where in_bucket = $1 limit ${KEYS_AT_A_TIME}`;
    const keys = (await patient<{ key: string }>(next, [inBucket])).map(({ key }) => key);
    if (!keys.length) return;
    await place.delete(keys);
    await patient("delete from coppice.object_trash where key = any($1) and in_bucket = $2", [keys, inBucket]);
  }
}

export async function collect(database: Database, inDatabase: SharedObjects, bucket?: SharedObjects): Promise<DiskUse> {
  await database.patient(END_OLD_HOLDS, [!!bucket]);
  const freed = await database.patiently(() => database.transaction(unlistGarbage));
  await emptyTrash(database, inDatabase, false);
  if (bucket) await emptyTrash(database, bucket, true);
  return freed;
}
