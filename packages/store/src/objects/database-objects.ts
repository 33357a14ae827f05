import { buffer } from "node:stream/consumers";
import { CoppiceError } from "@coppice/protocol";
import type { Database } from "../postgres/database.ts";
import type { Chunks, ObjectBytes, SharedObjects } from "./shared-objects.ts";

/** The most bytes in a row, and about the most in a statement. */
const CHUNK_BYTES = 2 * 2 ** 20;
const MOST_IN_A_BATCH = 200;

/** The bytes go as one binary value, since an array of them would go as text. */
const INSERT = `
  insert into coppice.object_chunks
  select key, $5, substring($4::bytea from start + 1 for size)
  from unnest($1::text[], $2::integer[], $3::integer[]) as given (key, start, size)
  on conflict do nothing`;
const SELECT =
  "select key, encode(bytes, 'base64') as text from coppice.object_chunks where key = any($1) and part = $2";

const isLarge = ({ size }: ObjectBytes): boolean => size > CHUNK_BYTES;

function* batchesOf(objects: ObjectBytes[]): Generator<ObjectBytes[]> {
  let [batch, bytes] = [[] as ObjectBytes[], 0];
  for (const object of objects) {
    batch.push(object);
    bytes += object.size;
    if (bytes < CHUNK_BYTES && batch.length < MOST_IN_A_BATCH) continue;
    yield batch;
    [batch, bytes] = [[], 0];
  }
  if (batch.length) yield batch;
}

/** Re-chunks the bytes, so that all chunks but the last have the same size. */
async function* chunksOf(bytes: AsyncIterable<Buffer>): AsyncGenerator<Buffer> {
  let [pieces, size] = [[] as Buffer[], 0];
  for await (const piece of bytes) {
    pieces.push(piece);
    for (size += piece.length; size >= CHUNK_BYTES; size -= CHUNK_BYTES) {
      const all = Buffer.concat(pieces);
      yield all.subarray(0, CHUNK_BYTES);
      pieces = [all.subarray(CHUNK_BYTES)];
    }
  }
  if (size) yield Buffer.concat(pieces);
}

/** Objects in PostgreSQL: large ones in chunks, small ones in batches. While it is away every call waits. */
export class DatabaseObjects implements SharedObjects {
  constructor(private readonly database: Database) {}

  async put(objects: ObjectBytes[], read: (hash: string) => AsyncIterable<Buffer>): Promise<void> {
    for (const batch of batchesOf(objects.filter((object) => !isLarge(object))))
      await this.#insert(batch, await Promise.all(batch.map(({ hash }) => buffer(read(hash)))), 0);
    for (const object of objects.filter(isLarge)) {
      let part = 0;
      for await (const chunk of chunksOf(read(object.hash))) await this.#insert([object], [chunk], part++);
    }
  }

  async get(objects: ObjectBytes[], take: (object: ObjectBytes, chunks: Chunks) => Promise<void>): Promise<void> {
    for (const batch of batchesOf(objects.filter((object) => !isLarge(object)))) {
      const chunkOf = await this.#select(batch, 0);
      await Promise.all(batch.map(async (object) => take(object, [chunkOf(object)])));
    }
    for (const object of objects.filter(isLarge)) await take(object, this.#readLarge(object));
  }

  async delete(keys: string[]): Promise<void> {
    await this.database.patient("delete from coppice.object_chunks where key = any($1)", [keys]);
  }

  async #insert(objects: ObjectBytes[], chunks: Buffer[], part: number): Promise<void> {
    const sizes = chunks.map(({ length }) => length);
    const starts = [0];
    for (const size of sizes.slice(0, -1)) starts.push((starts.at(-1) ?? 0) + size);
    await this.database.patient(INSERT, [objects.map(({ key }) => key), starts, sizes, Buffer.concat(chunks), part]);
  }

  async #select(objects: ObjectBytes[], part: number): Promise<(object: ObjectBytes) => Buffer> {
    const rows = await this.database.patient<{ key: string; text: string }>(SELECT, [
      objects.map(({ key }) => key),
      part,
    ]);
    const texts = new Map(rows.map(({ key, text }) => [key, text]));
    return ({ key, hash }) => {
      const text = texts.get(key);
      if (text !== undefined) return Buffer.from(text, "base64");
      throw new CoppiceError("storage_failed", `The stored copy ${hash.slice(0, 12)} is missing from the database.`);
    };
  }

  async *#readLarge(object: ObjectBytes): AsyncGenerator<Buffer> {
    for (let part = 0; part * CHUNK_BYTES < object.size; part++) yield (await this.#select([object], part))(object);
  }
}
