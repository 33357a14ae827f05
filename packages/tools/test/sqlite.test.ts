import { cpSync, readdirSync, rmSync, symlinkSync } from "node:fs";
import sqlite from "node-sqlite3-wasm";
import { describe, expect, it, onTestFinished } from "vitest";
import { previewTable } from "../src/index.ts";
import { withDatabases } from "./databases.ts";

const ENDLESS = "with recursive n(i) as (select 1 union all select i + 1 from n)";

/** `app.db` in the folder, with its writer still at work. */
async function withFile(statements: string, files = {}) {
  const tools = await withDatabases({}, files);
  const writer = new sqlite.Database(tools.at("app.db"));
  onTestFinished(() => writer.close());
  writer.exec(`pragma locking_mode = exclusive; ${statements}`);
  return tools;
}

describe("a SQLite file", { timeout: 120_000 }, () => {
  it("is read with its write-ahead log, exported and joined, and stays as it was", async () => {
    const tools = await withFile(
      `pragma journal_mode = wal;
      create table "the orders" (id integer primary key, big, price real, day date, bytes blob, mixed, parent references "the orders");
      insert into "the orders" values (1, 9007199254740993, 2, '2026-01-31', x'00ff', 7, null), (2, 1, 0.1, null, null, 'seven', 1)`,
      { "names.csv": "id,name\n2,hazel\n" },
    );
    const { query, exported, at, bytes } = tools;
    const state = () => [readdirSync(at(".")), bytes("app.db"), bytes("app.db-wal")];
    const before = state();
    expect(await query("app.db", "show tables")).toContain("\nthe orders\ttable\n");
    expect(await query("app.db", 'describe "the orders"')).toMatch(
      /id\tINTEGER\tPRIMARY KEY\n.*REFERENCES the orders/s,
    );
    expect(await query("app.db", "describe nothing_here")).toContain("no such table");
    expect(await query("app.db", '-- last\nselect id, id, 1 from "the orders" order by id desc;')).toContain(
      "\n2\t2\t1\n1\t1\t1\n",
    );
    const preview = await previewTable(tools, { path: "app.db", rows: 9 }, new AbortController().signal);
    expect(preview).toMatchObject({ rowCount: 2, sheets: ["the orders"] });
    const writes = [
      "vacuum into 'copy.db'",
      "attach 'other.db' as other",
      "select 1; drop table a",
      'with a as (select 1) delete from "the orders"',
      "select load_extension('a')",
    ];
    for (const sql of writes) expect(await query("app.db", sql), sql).toMatch(/^failed/);
    await query("app.db", `select 1); vacuum into '${at("copy.db")}'; select (1`);
    expect(state()).toEqual(before);

    expect(await exported("app.db", 'select * from "the orders"')).toEqual([
      "id BIGINT 1",
      "big BIGINT 9007199254740993",
      "price DOUBLE 2",
      "day DATE 2026-01-31",
      String.raw`bytes BLOB \x00\xFF`,
      "mixed VARCHAR 7",
      "parent BIGINT null",
    ]);
    expect(await query("", "select name, price from 'out.parquet' join 'names.csv' using (id)")).toContain(
      "hazel\t0.1",
    );
  });

  it("is not read while it holds half of a write", async () => {
    const { query } = await withFile(
      `create table t as ${ENDLESS} select 1 as n, randomblob(1000) from n limit 500;
      pragma cache_size = 1; begin; update t set n = 2`,
    );
    expect(await query("app.db", "select sum(n) from t")).toContain("a write that is unfinished");
  });

  it("is confined as any file is, is cut when endless, and can be stopped", async () => {
    const { query, run, at } = await withFile("create table t (n)", { "notes.db": "no database" });
    for (const copy of ["../outside.db", "hidden.db"]) cpSync(at("app.db"), at(copy));
    symlinkSync("../outside.db", at("link.db"));
    for (const path of ["../outside.db", "link.db", "hidden.db"])
      expect(await query(path, "select 1")).toMatch(/^failed/);
    symlinkSync("../outside.db", at("app.db-wal"));
    expect(await query("app.db", "select 1")).toMatch(/^failed: .*leads out/);
    rmSync(at("app.db-wal"));
    expect(await query("notes.db", "select 1")).toContain("not a SQLite database");
    expect(await query("shop", "select 1")).toContain('no database or SQLite file "shop"');
    expect(await query(undefined, "from 'app.db'")).toContain('give its path as "database"');

    expect(await query("app.db", `${ENDLESS} select i from n`)).toContain("\n500\n[Cut after 500 rows");
    const endless = { database: "app.db", sql: `${ENDLESS} select count(*) from n` };
    await expect(run("query_database", endless, AbortSignal.timeout(1000))).rejects.toThrow(/abort/);
  });
});
