import { createHash, randomBytes } from "node:crypto";
import { Readable } from "node:stream";
import { buffer } from "node:stream/consumers";
import { sharePostgres, startS3 } from "@coppice/testing";
import { afterAll, expect, onTestFinished, test } from "vitest";
import { BucketObjects } from "../src/objects/bucket-objects.ts";
import { ObjectCatalog } from "../src/objects/catalog.ts";
import { DatabaseObjects } from "../src/objects/database-objects.ts";
import { Database, PostgresStore } from "../src/postgres/index.ts";

const postgres = sharePostgres(afterAll);
const contents = new Map<string, Buffer>();

function objectOf(bytes: Buffer, ...named: { hash: string }[]) {
  const hash = createHash("sha256").update(bytes).digest("hex");
  contents.set(hash, bytes);
  return { key: `${hash}-1`, hash, size: bytes.length, refs: named.length ? named.map(({ hash }) => hash) : undefined };
}

/** In pieces that fit no chunk. */
async function* read(hash: string) {
  const bytes = contents.get(hash);
  for (let start = 0; start < bytes.length; start += 700_001) yield bytes.subarray(start, start + 700_001);
}

async function openDatabase(context) {
  const server = await postgres(context);
  const { url, sql } = await server.newDatabase();
  const database = await Database.open(url);
  onTestFinished(() => database.close());
  return { server, database, sql };
}

async function openS3(context) {
  const server = await startS3(context);
  onTestFinished(() => server.stop());
  return server;
}

const kinds = {
  async PostgreSQL(context) {
    const { server, database } = await openDatabase(context);
    return { server, objects: new DatabaseObjects(database) };
  },
  async S3(context) {
    const server = await openS3(context);
    return { server, objects: await BucketObjects.open({ ...server.bucket, url: `${server.bucket.url}/a%20prefix` }) };
  },
};

test.for(Object.keys(kinds))("%s keeps objects of any size, and waits out a crash", async (kind, context) => {
  const { server, objects } = await kinds[kind](context);
  const sizes = [0, 2 ** 21, 2 ** 21 + 1, 2 ** 22, 5_000_000, ...Array.from({ length: 210 }, (_, n) => n + 8)];
  const all = sizes.map((size) => objectOf(randomBytes(size)));
  const get = async (wanted) => {
    const got = [];
    await objects.get(wanted, async (_, chunks) => void got.push(objectOf(await buffer(Readable.from(chunks))).hash));
    return got.sort();
  };
  await server.crash();
  await Promise.all([objects.put(all, read), server.startAgain()]);
  await objects.put(all.slice(0, 3), read);
  expect(await get(all)).toEqual(all.map(({ hash }) => hash).sort());

  await objects.delete([all[4].key, all[5].key, "never-there"]);
  for (const gone of [all[4], all[5]]) await expect(get([gone])).rejects.toMatchObject({ code: "storage_failed" });
  expect(await get([all[6]])).toEqual([all[6].hash]);
});

test("a bucket that cannot be used is refused with the cause, and without the key", async (context) => {
  const { bucket } = await openS3(context);
  const { message } = await BucketObjects.open({ ...bucket, secretAccessKey: "wrong-key" }).catch((error) => error);
  expect(message).toMatch(/403 SignatureDoesNotMatch/);
  expect(message).not.toMatch(/wrong-key|test-access-key/);
});

test("a collection spares what is held, also if it comes into a log meanwhile, and frees all else", async (context) => {
  const { database, sql } = await openDatabase(context);
  const [catalog, store] = [new ObjectCatalog(database), new PostgresStore(database)];
  const [file, other, half] = ["file", "other", "half"].map((text) => objectOf(Buffer.from(text)));
  const inner = objectOf(Buffer.from("inner"), file);
  const tree = objectOf(Buffer.from("tree"), inner);
  const hashesOf = (objects) => objects.map(({ hash }) => hash);
  const left = () => sql("select (select count(*) from coppice.objects), count(*) from coppice.object_chunks");

  // Two servers send the same at once, and one has the inner tree's bytes as a file.
  const holds = [catalog.hold(), catalog.hold()];
  const sent = [
    [other, { ...inner, refs: undefined }],
    [other, file, inner, tree],
  ];
  for (const [n, hold] of holds.entries()) expect((await hold.add(hashesOf(sent[n]))).size).toBe(0);
  for (const [n, hold] of holds.entries()) await hold.store(sent[n], read);
  expect(await catalog.collect()).toEqual({ bytes: 0, objects: 0 });
  for (const hold of holds) await hold.release();

  // The collection has found all of them to be garbage, and waits for its turn to delete.
  const blocker = await database.connect();
  await blocker.query("select pg_advisory_lock_shared(hashtextextended('coppice.objects', 0))");
  const collecting = catalog.collect();
  await expect.poll(() => sql("select count(*) from pg_locks where not granted")).toBe("1");
  await blocker.query("select coppice.hold_objects('late', $1)", [[tree.hash]]);
  await store.create({ type: "session", version: 1, id: "s", createdAt: "" });
  await catalog.refer("s", tree.hash);
  await sql("update coppice.object_holds set released_at = now() where holder = 'late'");
  await blocker.end();
  expect([await collecting, await left()]).toEqual([{ bytes: other.size, objects: 1 }, "3\t3"]);

  // A server dies after the first of two objects.
  const dying = catalog.hold();
  const large = objectOf(randomBytes(3_000_000));
  await dying.add(hashesOf([half, large]));
  const breaking = (hash) => (hash === half.hash ? read(hash) : Readable.from([]).destroy(new Error("gone")));
  await expect(dying.store([half, large], breaking)).rejects.toThrow("gone");
  expect([await catalog.has(half.hash), await left()]).toEqual([false, "3\t4"]);
  await sql("update coppice.object_holds set taken_at = now() - interval '1 day'");
  await store.delete("s");
  await catalog.collect();
  expect(await left()).toBe("0\t0");
});
