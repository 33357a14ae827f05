import { expect, test } from "vitest";
import { at, entry, header, run } from "../../session/test/records.ts";
import type { Store } from "../src/index.ts";

const ids = async (store, query = {}) => (await store.list({ limit: 100, ...query })).sessions.map(({ id }) => id);
const append = async (store, records, id = "s") => store.append(id, (await store.read(id)).version, records);
const event = (seq, type = "turn_start") => ({
  type,
  turn: 1,
  toolCallId: "c",
  delta: "x",
  runId: "s.r",
  seq,
  timestamp: 0,
});

async function drain(reader) {
  const seqs = [];
  for (let events = await reader.next(); events; events = await reader.next())
    seqs.push(...events.map(({ seq }) => seq));
  return seqs;
}

/** What every `Store` must do. `makeStore` gives an empty one. */
export function storeSuite(makeStore: () => Promise<Store>): void {
  test("a session appears with the records that it was created with, and only once", async () => {
    const store = await makeStore();
    await expect(store.read("s")).rejects.toMatchObject({ code: "not_found" });
    expect(await store.create(header(), [entry("a", null), entry("b", "a")])).toMatchObject({ id: "s", title: "a" });
    await expect(store.create(header())).rejects.toMatchObject({ code: "storage_failed" });
    expect((await store.read("s")).state.pathTo("b").map(({ id }) => id)).toEqual(["a", "b"]);
  });

  test("an append at an old version writes nothing, and reading after that version shows what was missed", async () => {
    const store = await makeStore();
    await store.create(header());
    const { version } = await store.read("s");
    expect(await store.readAfter("s", version)).toEqual({ records: [], version });
    const next = await store.append("s", version, [entry("a", null), entry("榛", "a")]);
    expect(await store.append("s", version, [entry("late", null)])).toBeUndefined();
    expect(await store.readAfter("s", version)).toEqual({
      records: [entry("a", null), entry("榛", "a")],
      version: next,
    });
    expect(await store.readAfter("s", 0)).toEqual(await store.readAfter("s", version));
    expect(await store.read("s")).toMatchObject({ version: next, state: { leafId: "榛" } });
  });

  test("of appends that race at one version, exactly one is written", async () => {
    const store = await makeStore();
    await store.create(header());
    const { version } = await store.read("s");
    const names = ["a", "b", "c", "d"];
    const outcomes = await Promise.all(names.map((id) => store.append("s", version, [entry(id, null)])));
    const winners = names.filter((_, index) => outcomes[index] !== undefined);
    expect(winners).toHaveLength(1);
    expect((await store.read("s")).state.entries.map(({ id }) => id)).toEqual(winners);
  });

  test("the current session is the last one made or run in, of those without a key", async () => {
    const store = await makeStore();
    expect(await store.findCurrent()).toBeUndefined();
    await store.create(header("s"));
    await store.create(header("later", { createdAt: at(1) }));
    await store.create(header("keyed", { createdAt: at(2), key: "k" }));
    expect([await store.findCurrent(), await ids(store, { key: "k" })]).toEqual(["later", ["keyed"]]);
    await append(store, [run("s.r", null, { timestamp: at(3) })]);
    expect(await store.findCurrent()).toBe("s");
  });

  test("lists, keys, the current session and request ids are each owner's own", async () => {
    const store = await makeStore();
    const owners = [undefined, "ann", "bob"];
    for (const [index, owner] of owners.entries()) {
      await store.create(header(`keyed${index}`, { owner, key: "k", title: "word" }));
      await store.create(header(`s${index}`, { owner }), [run(`s${index}.r`, null, { requestId: "q" })]);
    }
    const seenBy = async (owner) => [
      (await ids(store, { owner })).sort(),
      await ids(store, { owner, key: "k" }),
      await ids(store, { owner, q: "word" }),
      await store.findCurrent(owner),
      await store.findRequest("q", owner),
    ];
    const own = (n) => [[`keyed${n}`, `s${n}`], [`keyed${n}`], [`keyed${n}`], `s${n}`, `s${n}.r`];
    for (const [index, owner] of owners.entries()) expect(await seenBy(owner)).toEqual(own(index));
    expect(await seenBy("stranger")).toEqual([[], [], [], undefined, undefined]);
    expect(await ids(store, { ofEveryone: true })).toHaveLength(6);
    expect(await store.findDigest("s1")).toMatchObject({ id: "s1", owner: "ann" });
    expect((await store.findDigest("s0")).owner).toBeUndefined();

    await store.delete("s1");
    expect([await store.findDigest("s1"), await store.findRequest("q", "ann")]).toEqual([undefined, undefined]);
    expect(await seenBy("bob")).toEqual(own(2));
  });

  test("a journal can be read while it grows, with or without its deltas", async () => {
    const store = await makeStore();
    await store.create(header());
    expect(await store.readJournal("s", "s.r", { deltas: true })).toBeUndefined();
    const writer = await store.writeJournal("s", "s.r");
    const all = await store.readJournal("s", "s.r", { deltas: true });
    await writer.append([event(1), event(2, "tool_execution_update")].map((each) => JSON.stringify(each)));
    expect(await drain(all)).toEqual([1, 2]);
    await writer.append([JSON.stringify(event(3))]);
    await writer.sync();
    const outline = await store.readJournal("s", "s.r", { deltas: false });
    expect([await drain(all), await drain(outline)]).toEqual([[3], [1, 3]]);
    await Promise.all([writer, all, outline].map((each) => each.close()));
  });

  test("a journal that is opened again goes on from its end, and its earlier writer is shut out", async () => {
    const store = await makeStore();
    await store.create(header());
    const earlier = await store.writeJournal("s", "s.r");
    await earlier.append([JSON.stringify(event(1))]);
    const later = await store.writeJournal("s", "s.r");
    await later.append([JSON.stringify(event(2))]);
    await later.close();
    await expect(earlier.append([JSON.stringify(event(2))])).rejects.toMatchObject({ code: "run_over" });
    const reader = await store.readJournal("s", "s.r", { deltas: true });
    expect(await drain(reader)).toEqual([1, 2]);
    await Promise.all([earlier.close(), reader.close()]);
  });

  test("a session's request ids, requests and stored states are found until it is deleted", async () => {
    const store = await makeStore();
    const state = "a".repeat(64);
    const request = { requestId: "m", purpose: "turn", timestamp: at(), protocol: "p", body: { messages: ["hi"] } };
    await store.create(header());
    await append(store, [
      run("s.r", null, { requestId: "q" }),
      { type: "checkpoint", timestamp: at(), entryId: null, state },
    ]);
    await (await store.writeJournal("s", "s.r")).close();
    await store.saveRequest("s", "s.r", request);
    const found = async () => [
      await ids(store),
      await store.findRequest("q"),
      await store.readRequests("s", "s.r"),
      [...(await store.findFileReferences())],
    ];
    expect(await found()).toEqual([["s"], "s.r", [request], [state]]);
    await store.delete("s");
    expect(await found()).toEqual([[], undefined, [], []]);
    expect(await store.readJournal("s", "s.r", { deltas: true })).toBeUndefined();
  });

  test("pages cover every session once, also where times are equal", async () => {
    const store = await makeStore();
    for (let n = 0; n < 7; n++) await store.create(header(`s${n}`, { createdAt: at(n % 2) }));
    const seen = [];
    for (let page = { nextCursor: undefined }; page.nextCursor !== null; seen.push(...page.sessions)) {
      page = await store.list({ limit: 2, cursor: page.nextCursor });
    }
    expect(seen.map(({ id }) => id)).toEqual(["s5", "s3", "s1", "s6", "s4", "s2", "s0"]);
  });

  test("a document is replaced whole, is apart from those of other collections, and is no session", async () => {
    const store = await makeStore();
    const { documents } = store;
    await documents.put("a", "x", { one: 1 });
    await documents.put("a", "x", { two: "榛" });
    await documents.put("b", "x", { other: true });
    await documents.delete("b", "x");
    expect([await documents.get("a", "x"), await documents.get("b", "x")]).toEqual([{ two: "榛" }, undefined]);
    await expect(documents.get("a", "../b/x")).rejects.toMatchObject({ code: "not_found" });
    expect([await documents.ids("a"), await documents.ids("c"), await ids(store)]).toEqual([["x"], [], []]);
  });

  test("a session that is part of something is listed only with that, and is never the current one", async () => {
    const store = await makeStore();
    await store.create(header("s", { partOf: "e" }));
    expect([await ids(store), await ids(store, { partOf: "e" }), await store.findCurrent()]).toEqual([
      [],
      ["s"],
      undefined,
    ]);
    expect([await store.has("s"), await store.has("t")]).toEqual([true, false]);
  });

  test("search finds text as typed, in any case, and never a field's name", async () => {
    const store = await makeStore();
    await store.create(header("s", { title: "Orchard" }));
    await append(store, [entry("a", null, undefined, 'ÉCLAIR says "a\\b" (50%) 榛树')]);
    for (const q of ["orch", "éclair", '"a\\b"', "(50%)", "榛树"]) expect(await ids(store, { q }), q).toEqual(["s"]);
    for (const q of ["parentId", "user", ".*"]) expect(await ids(store, { q }), q).toEqual([]);
  });

  test("search wants every word, in any order and any message, and a phrase in quotes as it stands", async () => {
    const store = await makeStore();
    await store.create(header("s", { title: "Orchard" }));
    await append(store, [
      entry("a", null, undefined, "prune the old hazel"),
      entry("b", "a", undefined, '榛树 5" tall'),
    ]);
    const found = ["hazel  prune", "orchard 榛树 PRUNE", '"old hazel" tall', "“old hazel”", 'tall 5"', "榛树\u3000old"];
    for (const q of found) expect(await ids(store, { q }), q).toEqual(["s"]);
    for (const q of ["hazel oak", "orchard oak", '"hazel old"', "hazel parentId", '""'])
      expect(await ids(store, { q }), q).toEqual([]);
  });
}
