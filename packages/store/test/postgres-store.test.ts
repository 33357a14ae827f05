import { once } from "node:events";
import fc from "fast-check";
import { expect, test } from "vitest";
import { at, entry, header, run } from "../../session/test/records.ts";
import { Database } from "../src/postgres/index.ts";
import { MIGRATIONS } from "../src/postgres/migrations.ts";
import { openStore, relayTo, usePostgres } from "./postgres-support.ts";
import { storeSuite } from "./store-suite.ts";
import { scratchStore } from "./support.ts";

const db = usePostgres();
const request = (requestId, body) => ({ requestId, purpose: "turn", timestamp: at(), protocol: "p", body });
const event = (seq, delta = "x") => ({
  type: "tool_execution_update",
  toolCallId: "c",
  delta,
  runId: "r",
  seq,
  timestamp: 0,
});
const lines = (...events) => events.map((each) => JSON.stringify(each));
const entryIds = async (store, id = "s") => (await store.read(id)).state.entries.map((each) => each.id);

async function journalOf(store, runId) {
  const [reader, all] = [await store.readJournal("s", runId, { deltas: true }), []];
  for (let events = await reader.next(); events; events = await reader.next()) all.push(...events);
  return all;
}

storeSuite(() => openStore(db.url));

test("any text comes back as it was, also NUL, half a character, and a key too long for an index", async () => {
  const store = await openStore(db.url);
  const odd = `a\0b\ud83d \\u0000 {"},\n'${fc.sample(fc.string({ minLength: 9000, maxLength: 9000 }), 1)}`;
  const records = [run("s.r", null, { requestId: odd }), entry(odd, null, undefined, odd)];
  await store.create(header("s", { key: odd, title: odd }), records);
  await (await store.writeJournal("s", "s.\0\ud83d")).append(lines(event(1, odd)));
  await store.saveRequest("s", "s.r", request("q", { messages: [odd] }));
  await store.documents.put("c", "d", { odd });

  const other = await openStore(db.url);
  expect((await other.read("s")).state.entries).toEqual([records[1]]);
  expect((await other.list({ limit: 9, key: odd, q: "a\0b" })).sessions).toMatchObject([{ title: odd, key: odd }]);
  expect([await other.findRequest(odd), await other.documents.get("c", "d")]).toEqual(["s.r", { odd }]);
  expect(await journalOf(other, "s.\0\ud83d")).toEqual([event(1, odd)]);
  expect(await other.readRequests("s", "s.r")).toEqual([request("q", { messages: [odd] })]);
  await expect(other.read("s\0")).rejects.toMatchObject({ code: "not_found" });
});

test("searches and their pages are the same as on files", async () => {
  const stores = [await openStore(db.url), (await scratchStore()).store];
  const text = (maxLength) =>
    fc.string({ unit: fc.constantFrom(...'aAsSßẞσςΣiIıİéÉ榛%_\\" '), minLength: 1, maxLength });
  for (const [n, [title, first, second]] of fc.sample(fc.tuple(text(3), text(9), text(9)), 30).entries()) {
    const records = [
      { ...entry("a", null, undefined, first), timestamp: at(n % 4) },
      entry("b", null, undefined, second),
    ];
    for (const store of stores) await store.create(header(`${"sS_"[n % 3]}${n}`, { title }), records.toReversed());
  }
  const pages = async (store, q, cursor) => {
    const page = await store.list({ q, limit: 4, cursor }, async ({ id }) => !id.endsWith("7"));
    return [page, ...(page.nextCursor ? await pages(store, q, page.nextCursor) : [])];
  };
  const agree = async (q) => void expect(await pages(stores[0], q)).toEqual(await pages(stores[1], q));
  await fc.assert(fc.asyncProperty(text(3), agree), { numRuns: 150 });
});

test("a long log and a long journal are read whole, and requests share their history", async () => {
  const store = await openStore(db.url);
  const ids = Array.from({ length: 4500 }, (_, n) => `e${n}`);
  await store.create(
    header(),
    ids.map((id, n) => entry(id, ids[n - 1] ?? null)),
  );
  const writer = await store.writeJournal("s", "s.r");
  const events = ids.slice(0, 450).map((_, n) => event(n + 1));
  await Promise.all(events.map((each) => writer.append(lines(each))));
  expect([await entryIds(store), await journalOf(store, "s.r")]).toEqual([ids, events]);

  const messages = ids.slice(0, 50).map((id) => id.padEnd(1000, "."));
  const servers = [store, await openStore(db.url)];
  for (const n of messages.keys())
    await servers[n % 2].saveRequest("s", "s.r", request(`q${n}`, { messages: messages.slice(0, n + 1) }));
  expect(Number(await db.sql("select sum(length(line)) from coppice.request_fragments"))).toBeLessThan(70_000);
  expect(await store.readRequests("s", "s.r", "q41")).toEqual([request("q41", { messages: messages.slice(0, 42) })]);
});

test("a session that another server deleted and made again is not taken for the old one", async () => {
  const [first, second] = [await openStore(db.url), await openStore(db.url)];
  await first.create(header());
  const { version } = await first.read("s");
  await first.saveRequest("s", "s.r", request("old", { messages: ["same"] }));
  await second.delete("s");
  await second.create(header());
  expect(await first.append("s", version, [entry("a", null)])).toBeUndefined();
  await expect(first.readAfter("s", version)).rejects.toMatchObject({ code: "not_found" });
  await first.saveRequest("s", "s.r", request("new", { messages: ["same"] }));
  expect(await second.readRequests("s", "s.r")).toEqual([request("new", { messages: ["same"] })]);
});

test("an append is one round trip, and so are the writes or reads of many journals", async () => {
  const relay = await relayTo(db.url);
  const store = await openStore(relay.url);
  const trips = async (work) => {
    relay.sent.length = 0;
    await work();
    return relay.sent.length;
  };
  await store.create(header());
  const { version } = await store.read("s");
  expect(await trips(() => store.append("s", version, [run("s.r", null), entry("a", null)]))).toBe(1);

  const [writers, readers] = [[], []];
  for (let n = 0; n < 40; n++) {
    writers.push(await store.writeJournal("s", `s.${n}`));
    readers.push(await store.readJournal("s", `s.${n}`, { deltas: true }));
  }
  await store.writeJournal("s", "s.7");
  let [written, read] = [];
  const write = async () =>
    (written = await Promise.allSettled(writers.map((each, n) => each.append(lines(event(n))))));
  expect([
    await trips(write),
    await trips(async () => (read = await Promise.all(readers.map((each) => each.next())))),
  ]).toEqual([1, 1]);
  expect(written.flatMap(({ reason }, n) => (reason ? [[n, reason.code]] : []))).toEqual([[7, "run_over"]]);
  expect(read).toEqual(writers.map((_, n) => (n === 7 ? undefined : [event(n)])));
});

test("a write whose answer is lost is made once, and is known to have been made", async () => {
  const relay = await relayTo(db.url);
  const store = await openStore(relay.url);
  const losing = async (mark, write) => {
    relay.losesAnswerTo = mark;
    const result = await write();
    expect(relay.losesAnswerTo).toBeUndefined();
    return result;
  };
  await losing("commit", () => store.create(header()));
  const { version } = await store.read("s");
  expect(await losing("marked", () => store.append("s", version, [entry("marked", null)]))).toBe(version + 1);
  const writer = await store.writeJournal("s", "s.r");
  await losing("marked", () => writer.append(lines(event(1, "marked"))));
  await writer.append(lines(event(2)));
  await losing("marked", () => store.saveRequest("s", "s.r", request("marked", {})));
  expect([await entryIds(store), await journalOf(store, "s.r")]).toEqual([["marked"], [event(1, "marked"), event(2)]]);
  expect(await store.readRequests("s", "s.r")).toHaveLength(1);
});

test.for(["crashes", "falls silent"])(
  "when the database %s, queries fail, and the store waits for it",
  async (fault) => {
    const relay = await relayTo(db.url);
    const store = await openStore(relay.url);
    await store.create(header());
    const { version } = await store.read("s");
    if (fault === "crashes") await db.server.crash();
    else relay.isSilent = true;
    const appended = store.append("s", version, [entry("a", null)]);
    await expect(store.database.query("select 1")).rejects.toMatchObject({ code: "unavailable" });
    await expect(store.database.transaction(async () => {})).rejects.toMatchObject({ code: "unavailable" });
    if (fault === "crashes") await db.server.startAgain();
    relay.isSilent = false;
    expect([await appended, await entryIds(store)]).toEqual([version + 1, ["a"]]);
  },
);

test("a server that is stopping does not wait for a database that is away", async () => {
  const relay = await relayTo(db.url);
  const store = await openStore(relay.url);
  await db.server.crash();
  const outcome = store.has("s").catch((error) => error.code);
  if (!store.database.presence.isAway) await once(store.database.presence, "away");
  store.database.presence.stopWaiting();
  const code = await outcome;
  await db.server.startAgain();
  expect(code).toBe("unavailable");
});

test("servers that start together migrate once, and after a newer one none starts or writes", async () => {
  const [store] = await Promise.all([1, 2, 3, 4].map(() => openStore(db.url)));
  expect(await db.sql("select count(*) from coppice.migrations")).toBe(String(MIGRATIONS.length));
  expect(await db.sql("select count(*) from pg_tables where schemaname = 'public'")).toBe("0");
  await store.create(header());
  const [{ version }, writer] = [await store.read("s"), await store.writeJournal("s", "s.r")];
  await db.sql("insert into coppice.migrations values (999)");
  const attempts = [
    () => Database.open(db.url),
    () => store.append("s", version, [entry("a", null)]),
    () => writer.append(lines(event(1))),
    () => store.documents.put("c", "d", {}),
    () => store.delete("s"),
  ];
  for (const attempt of attempts) await expect(attempt()).rejects.toThrow("newer Coppice");
  expect(await entryIds(store)).toEqual([]);
});

test("a start that cannot work says why, and never shows the password", async () => {
  const { server, url, sql } = db;
  await sql("create user plain password 'plain-password'");
  const asPlain = url.replace(/\/\/.*@/, "//plain:plain-password@");
  const latin = await server.newDatabase("encoding LATIN1 template template0");
  const cases = [
    [
      asPlain.replace("plain-password", "wrong-password"),
      /password authentication failed.*Check the user and the password/,
    ],
    [`${asPlain}_missing`, /does not exist. Create it/],
    [asPlain, /may not make its tables.*CREATE on the database/],
    [latin.url, /LATIN1, and Coppice needs UTF8/],
    [`${asPlain}?sslmode=verify-full`, /does not support SSL/],
  ];
  for (const [given, expected] of cases) {
    const { message } = await Database.open(given).catch((error) => error);
    expect(message).toMatch(expected);
    expect(message).not.toContain(new URL(given).password);
  }
  await sql("create schema coppice authorization plain");
  await (await openStore(asPlain)).create(header());
});
