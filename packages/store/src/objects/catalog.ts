import { randomUUID } from "node:crypto";
import { CoppiceError, type DiskUse } from "@coppice/protocol";
import pLimit from "p-limit";
import type { Database } from "../postgres/database.ts";
import { collect } from "./collection.ts";
import { DatabaseObjects } from "./database-objects.ts";
import type { Chunks, ObjectBytes, SharedObjects } from "./shared-objects.ts";

/** A file's content, or a tree with the objects that it names. */
interface NewObject {
  hash: string;
  size: number;
  refs?: string[];
}

/** Keeps objects from being collected until a log refers to them. */
export interface ObjectHold {
  /**
   * Holds these objects, even those not stored yet. Returns the stored ones, each with whether it is stored as a tree.
   */
  add(hashes: string[]): Promise<Map<string, boolean>>;
  /**
   * The objects, and all that they refer to, must be held or be part of a held tree. They become visible all at once.
   */
  store(objects: NewObject[], read: (hash: string) => AsyncIterable<Buffer>): Promise<void>;
  /** Never rejects. */
  release(): Promise<void>;
}

/**
 * If two copies of an object arrive at once, one is discarded. A file may have the same bytes, and so hash, as a tree.
 */
const LIST = `
  with listed as (
    insert into coppice.objects as known
    select hash, size, hash || '-' || $1, $2, refs from json_to_recordset($3) as given (hash text, size bigint, refs text[])
    where exists (select from coppice.object_holds where holder = $1) order by hash
    on conflict (hash) do update set refs = coalesce(known.refs, excluded.refs)
    returning hash, key
  ), spare as (
    insert into coppice.object_trash select hash || '-' || $1, $2 from listed where key <> hash || '-' || $1
    on conflict do nothing
  )
  select from listed limit 1`;

/**
 * The checkpoints' objects that all servers share. The database says which there are, so a tree is known only with all
 * that it leads to. Their bytes lie there too, or in a bucket.
 */
export class ObjectCatalog {
  readonly #inDatabase: SharedObjects;
  /** A burst of deletions must not take all connections. */
  readonly #inTurn = pLimit(1);
  #nextCollection?: Promise<DiskUse>;

  constructor(
    private readonly database: Database,
    private readonly bucket?: SharedObjects,
  ) {
    this.#inDatabase = new DatabaseObjects(database);
  }

  hold(): ObjectHold {
    const { patient } = this.database;
    const holder = randomUUID();
    let isUnfinished = false;
    return {
      async add(hashes) {
        const statement = "select hash, is_tree from coppice.hold_objects($1, $2)";
        const rows = await patient<{ hash: string; is_tree: boolean }>(statement, [holder, hashes]);
        return new Map(rows.map(({ hash, is_tree }) => [hash, is_tree]));
      },
      store: async (objects, read) => {
        const wasUnfinished = isUnfinished;
        isUnfinished = true;
        const copies = objects.map(({ hash, size }) => ({ hash, size, key: `${hash}-${holder}` }));
        await (this.bucket ?? this.#inDatabase).put(copies, read);
        if (!(await patient(LIST, [holder, !!this.bucket, JSON.stringify(objects)])).length)
          throw new CoppiceError("storage_failed", "A checkpoint took too long to store, and was given up.");
        isUnfinished = wasUnfinished;
      },
      async release() {
        const statement = "update coppice.object_holds set released_at = now(), is_finished = $2 where holder = $1";
        await patient(statement, [holder, !isUnfinished]).catch(() => undefined);
      },
    };
  }

  async has(hash: string): Promise<boolean> {
    return (await this.database.patient("select from coppice.objects where hash = $1", [hash])).length > 0;
  }

  /** Skips hashes that are not in the catalog. */
  async fetch(hashes: string[], take: (object: ObjectBytes, chunks: Chunks) => Promise<void>): Promise<void> {
    const rows = await this.database.patient<ObjectBytes & { in_bucket: boolean }>(
      "select hash, size::float8, key, in_bucket from coppice.objects where hash = any($1)",
      [hashes],
    );
    for (const inBucket of [false, true]) {
      const objects = rows.filter((row) => row.in_bucket === inBucket);
      if (objects.length) await this.#placeOf(inBucket).get(objects, take);
    }
  }

  /** Keeps an object for as long as a session exists, though its log does not name it. The object must be held. */
  async refer(sessionId: string, hash: string): Promise<void> {
    await this.database.patient(
      "insert into coppice.file_references select id, $2 from coppice.sessions where id = $1 on conflict do nothing",
      [sessionId, hash],
    );
  }

  async diskUse(): Promise<DiskUse> {
    const [use = { bytes: 0, objects: 0 }] = await this.database.patient<DiskUse>(
      "select coalesce(sum(size), 0)::float8 as bytes, count(*)::float8 as objects from coppice.objects",
    );
    return use;
  }

  /** Frees what no log leads to and no server holds. Callers that are waiting share one pass. */
  collect(): Promise<DiskUse> {
    this.#nextCollection ??= this.#inTurn(() => {
      this.#nextCollection = undefined;
      return collect(this.database, this.#inDatabase, this.bucket);
    });
    return this.#nextCollection;
  }

  #placeOf(inBucket: boolean): SharedObjects {
    const place = inBucket ? this.bucket : this.#inDatabase;
    if (place) return place;
    const message = "These files are in a bucket. Set COPPICE_CHECKPOINTS_URL here as on the other servers.";
    throw new CoppiceError("storage_failed", message);
  }
}
