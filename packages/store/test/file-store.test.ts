import { appendFileSync, utimesSync } from "node:fs";
import { expect, test } from "vitest";
import { entry, header } from "../../session/test/records.ts";
import { storeSuite } from "./store-suite.ts";
import { linesOf, scratchStore } from "./support.ts";

storeSuite(async () => (await scratchStore()).store);

test("lines that were added by hand are met as another writer's", async () => {
  const { store, pathOf } = await scratchStore();
  await store.create(header());
  const { version } = await store.read("s");
  appendFileSync(pathOf(), `${linesOf([entry("byHand", null)])}{"torn`);
  expect(await store.append("s", version, [entry("a", null)])).toBeUndefined();
  const missed = await store.readAfter("s", version);
  expect(missed.records).toEqual([entry("byHand", null)]);
  await store.append("s", missed.version, [entry("a", "byHand")]);
  expect((await store.read("s")).state.pathTo("a")).toHaveLength(2);
});

test("an empty log that a crash has left is made anew, and no other is", async () => {
  const { store, pathOf } = await scratchStore();
  appendFileSync(pathOf(), "");
  await expect(store.create(header())).rejects.toThrow("EEXIST");
  utimesSync(pathOf(), 0, 0);
  await store.create(header());
  expect((await store.read("s")).state.id).toBe("s");
  utimesSync(pathOf(), 0, 0);
  await expect(store.create(header())).rejects.toThrow("EEXIST");
});
