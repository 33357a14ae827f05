// A server freezes in the middle of work that it has a lock for, another does such work meanwhile, and the first wakes.
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { LocalMachine } from "@coppice/machine";
import { Sessions } from "@coppice/runs";
import { Database, PostgresStore } from "@coppice/store/postgres";
import { afterAll, beforeEach, expect, onTestFinished, test, vi } from "vitest";
import { PostgresQueue } from "../../runs/src/queue/postgres/postgres-queue.ts";
import { sharePostgres } from "../../testing/src/database-servers.ts";
import { Imports } from "../src/imports/imports.ts";
import { MemorySet } from "../src/memory/memory-set.ts";
import { Names } from "../src/recording/names.ts";
import { UploadDrafts } from "../src/uploads/drafts.ts";

const postgres = sharePostgres(afterAll);
let place: { url: string; sql(text: string): Promise<string> };
beforeEach(async (context) => {
  place = await (await postgres(context)).newDatabase();
});

async function server() {
  const database = await Database.open(place.url);
  const [store, queue] = [new PostgresStore(database), await PostgresQueue.open(database, 0)];
  const root = mkdtempSync(join(tmpdir(), "coppice-lost-locks-"));
  onTestFinished(async () => {
    await queue.close();
    await database.close();
    rmSync(root, { recursive: true });
  });
  const machine = new LocalMachine(undefined, { sessionsFolder: root, hidden: [] });
  const [sessions, drafts] = [new Sessions(store, queue, machine), new UploadDrafts(join(root, "drafts"))];
  return {
    store,
    queue,
    sessions,
    memories: new MemorySet(store.documents, queue, {}),
    names: new Names(store.documents, queue, true),
    imports: new Imports({ store, queue, sessions, machine, drafts }),
  };
}

/** Holds back the answer to the next call of a method, until all locks have been lost and `meanwhile` is done. */
function freezeIn(object, method, meanwhile) {
  const real = object[method].bind(object);
  const spy = vi.spyOn(object, method).mockImplementation(async (...args) => {
    spy.mockRestore();
    const result = await real(...args);
    await place.sql(`select pg_terminate_backend(pid) from pg_locks
      where locktype = 'advisory' and database = (select oid from pg_database where datname = current_database())`);
    await meanwhile();
    return result;
  });
}

test("a woken server finds the memories that were added while it was frozen", async () => {
  const [stale, other] = [await server(), await server()];
  const add = ({ memories }, text) => memories.add({ id: memories.newId(), text });
  freezeIn(stale.store.documents, "put", () => add(other, "other"));
  await add(stale, "stale");
  for (const { memories } of [stale, other]) await memories.refresh();
  expect([stale.memories.size, other.memories.size]).toEqual([2, 2]);
});

test("a woken server does not bring back a recording's name that was withdrawn", async () => {
  const [stale, other] = [await server(), await server()];
  const name = await stale.names.resolve(await stale.names.mint({ name: "agent", hasCheckpoints: false }));
  const count = () => stale.names.note(name, (report) => report.requests++);
  const reports = [];
  await count();
  freezeIn(stale.store.documents, "get", async () => reports.push(await other.names.withdraw(name.given)));
  await count();
  expect(reports).toMatchObject([{ requests: 1 }]);
  await expect(other.names.resolve(name.given)).rejects.toMatchObject({ code: "unauthorized" });
});

/** Imports a ChatGPT export, with a conversation of each length. */
function bringIn({ imports }, ...lengths) {
  const node = (_, n) => {
    const message = {
      author: { role: n % 2 ? "assistant" : "user" },
      content: { content_type: "text", parts: ["hi"] },
    };
    return [`m${n}`, { id: `m${n}`, parent: n ? `m${n - 1}` : null, message }];
  };
  const conversations = lengths.map((length, index) => ({
    conversation_id: `chat-${index}`,
    current_node: `m${length - 1}`,
    mapping: Object.fromEntries(Array.from({ length }, node)),
  }));
  return imports.importFile({ size: 0, bytes: [Buffer.from(JSON.stringify(conversations))] });
}

test("a woken server does not import again what another has imported meanwhile", async () => {
  const [stale, other] = [await server(), await server()];
  freezeIn(stale.store, "create", () => bringIn(other, 2, 2, 2));
  expect((await bringIn(stale, 2, 2, 2, 2)).counts).toMatchObject({ imported: 2, unchanged: 2 });
  expect(await place.sql("select count(*) from coppice.sessions")).toBe("4");
});

test("a woken server does not add to a session what another has added meanwhile", async () => {
  const [stale, other] = [await server(), await server()];
  const [{ id }] = (await bringIn(stale, 2)).sessions;
  await stale.sessions.use(id, () => undefined);
  // With the session open, it asks this only just before it writes.
  freezeIn(stale.queue, "active", () => bringIn(other, 4));
  const failure = await bringIn(stale, 4).catch(({ code }) => code);
  const { entries, warnings } = (await other.store.read(id)).state;
  expect([entries.length, warnings, failure]).toEqual([4, [], "unavailable"]);
});
