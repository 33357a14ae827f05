import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { csvSource } from "../src/tables/csv-source.ts";
import { connect } from "../src/tables/database.ts";
import { fixture } from "./fixture.ts";

const CLEAN = "item,price\ncafé €,1200.5\npot,2.25\n";
const SUM = "select count(*), sum(price), min(item) from";

async function query(content, sql = `${SUM} 'a.csv'`) {
  return (await fixture({ "a.csv": content })).text("query_database", { sql });
}

describe("a table as people save it", { timeout: 120_000 }, () => {
  test.each([
    ["clean", CLEAN, ""],
    ["a byte-order mark and CRLF", `\ufeff${CLEAN.replaceAll("\n", "\r\n")}`, ""],
    ["UTF-16 with tabs", Buffer.from(`\ufeff${CLEAN.replaceAll(",", "\t")}`, "utf16le"), ""],
    ["empty rows and mixed line ends", "\nitem,price\r\ncafé €,1200.5\n,\n  \n\npot, 2.25 \r\n", ""],
    ["thousands marks", 'item,price\ncafé €,"1,200.50"\npot,2.25\n', ""],
    ["decimal commas", "item;price\ncafé €;1.200,5\npot;2,25\n", ' a.csv, "price": read with decimal commas.'],
    ["a bare title", `Sales\n\n${CLEAN}`, ' a.csv was read without its first 2 rows, above the header: "Sales".'],
    [
      "a padded title",
      `"Sales,\nQ3",\n,\n${CLEAN}`,
      ' a.csv was read without its first 2 rows, above the header: "Sales,\\nQ3".',
    ],
  ])("adds up: %s", async (_, content, note) => {
    expect((await query(content)).split("\n").slice(1)).toEqual(["2\t1202.75\tcafé €", `[1 row.${note}]`]);
  });

  test("in another encoding is refused with a way to read it", async () => {
    const content = Buffer.from(CLEAN.replace("€", "\x80"), "latin1");
    const reader = "read_csv('a.csv', encoding='windows-1252')";
    await expect(query(content)).rejects.toThrow(reader);
    expect(await query(content, `${SUM} ${reader}`)).toContain("2\t1202.75\tcafé €");
  });

  test.each(["'a.csv'", "read_csv('a.csv', header=true)"])("keeps a decimal far down in %s", async (source) => {
    expect(await query(`item,price\n${"a,1\n".repeat(30_000)}b,0.5\n`, `${SUM} ${source}`)).toContain("\t30000.5\t");
  });

  test.each([
    ['item,price\na,"1,500"\nb,2\n', /"1,500", where the mark may be for decimals or for thousands/],
    ["item;price\na;1.500\nb;2\n", /"1.500", where the mark/],
    ["item;price\na;1.5\nb;2,5\n", /mixes "1.5" and "2,5"/],
    ["item;price\na;1.5e3\nb;2,5\n", /mixes "1.5e3" and "2,5"/],
    ["item,price\na,1\nb,about 2\n", /"about 2", which is no plain number/],
    ["item,price\na,1\nb,2\nc,3,5\nd,4,5\ne,5,5\n", /line 4 has 3 cells, but the header has 2/],
    ["item,price\na,1\nb,2\nc,3,5\n", /Line: 4.*Expected Number of Columns: 2 Found: 3/],
    ['item,price\na,1\n"b,2\nc,3\n', /Line: 3: a quote is never closed/],
    ["", /it is empty/],
  ])("is not summed when in doubt: %j", async (content, cause) => {
    await expect(query(content)).rejects.toThrow(cause);
  });

  test.each([
    ["item,price\na,1\nb,n/a\n", /\n2\t1\t.*NULL for "n\/a"/s],
    ["item,price\na,1\nTotal,1\n", /"Total" looks like a row of totals/],
  ])("comes with a warning: %j", async (content, expected) => {
    expect(await query(content)).toMatch(expected);
  });

  test("keeps codes and long numbers, and reads a date only if its order is clear", async () => {
    const content = "zip,id,clear,unclear\n007,12345678901234567890123,31.01.2026,01/02/2026\n";
    expect(await query(content, "from 'a.csv'")).toMatch(
      /\n007\t12345678901234567890123\t2026-01-31\t01\/02\/2026\n.*"unclear": left as text/,
    );
  });

  test("keeps the point of 1.5e3 beside a column of decimal commas", async () => {
    expect(await query("a;b\n1,5;1.5e3\n2e1;2.5e-2\n", "from 'a.csv'")).toContain("\n1.5\t1500\n20\t0.025\n");
  });

  test.each([
    [["192.168.100.200", "10.100.100.255"], "an IP address"],
    [["1E10", "2e5"], "a code"],
    [["1234", "1E10"], "a code"],
    [["+4917112345678", "+1 555 123 456", "5551234"], "a phone number"],
  ])("keeps %j as text, and says that it may be %s", async (values, name) => {
    const text = await query(`id\n${values.join("\n")}\n`, "from 'a.csv'");
    expect(text).toContain(`id\n${values.join("\n")}\n`);
    expect(text).toContain(`which may be ${name}`);
  });

  test.each([
    ["1.200.100.200\n1.500.000", "1200100200\n1500000", "not an IP address"],
    ["1E3\n2.5E-1", "1000\n0.25", "not a code"],
    ["+12000000\n+5\n-3", "12000000\n5\n-3", "not a phone number"],
    ["1.300.400", "1300400", 'thousands mark, as in "1.300.400"'],
    ["555 123 456", "555123456", 'thousands mark, as in "555 123 456"'],
  ])("reads %j as numbers, and says so", async (values, numbers, note) => {
    const text = await query(`n\n${values}\n`, "from 'a.csv'");
    expect(text).toContain(`n\n${numbers}\n`);
    expect(text).toContain(note);
  });

  test("takes no decimal mark from a column of IP addresses", async () => {
    expect(await query("host,load\n192.168.100.200,1.250\n", "from 'a.csv'")).toContain("\n192.168.100.200\t1.250\n");
  });

  test("without a header keeps its first row", async () => {
    expect(await query("a,1\nb,2\n", "select sum(column1) from 'a.csv'")).toMatch(/\n3\n.*no header/);
  });
});

describe("files whose names DuckDB would take for one", { timeout: 120_000 }, () => {
  const files = { "a.csv": "n\n1\n", "A.csv": "n\n20\n", "old/a.csv": "n\n300\n", "a.csv A.csv": "n\n4000\n" };

  test.each([
    ["select sum(n) from (from 'a.csv' union all from 'A.csv')", "\n21\n"],
    ["select x.n + y.n from read_csv('a.csv') x, 'A.csv' y", "\n21\n"],
    ["from 'a.csv', 'A.csv' b, 'old/a.csv' c", "\n1\t20\t300\n"],
    ["select sum(n) from (from read_csv(['a.csv', 'A.csv']) union all from 'a.csv A.csv')", "\n4021\n"],
    ["select count(*) from (from (describe from 'a.csv') union all from (describe from 'A.csv'))", "\n2\n"],
    ["select max, n from (summarize 'A.csv'), 'a.csv'", "\n20\t1\n"],
  ])("stay apart in %s", async (sql, rows) => {
    expect(await (await fixture(files)).text("query_database", { sql })).toContain(rows);
  });

  test("are refused, with a way out, after two bare DESCRIBEs", async () => {
    const sql = "from (describe 'a.csv') union all from (describe 'A.csv')";
    await expect((await fixture(files)).run("query_database", { sql })).rejects.toThrow("Put FROM before each");
  });
});

test("no mix of titles, empty rows, line ends and marks changes a sum", { timeout: 120_000 }, async () => {
  const { top, put, workspace } = await fixture();
  const db = await connect({ memoryBytes: 2 ** 30 });
  const lineEnd = fc.constantFrom("\n", "\r\n");
  const saved = fc.record({
    bom: fc.constantFrom("", "\ufeff"),
    delimiter: fc.constantFrom(",", ";", "\t"),
    above: fc.array(fc.constantFrom("", "  ", "Sales", "Sales||", "||", "Made|today|", '"Two\nlines"||'), {
      maxLength: 3,
    }),
    rows: fc.array(fc.tuple(fc.integer({ min: -9999, max: 9999 }), fc.constantFrom("", "", "\n", "\n||", "\n ")), {
      minLength: 1,
    }),
    lineEnds: fc.array(lineEnd, { minLength: 1, maxLength: 3 }),
  });
  const property = fc.asyncProperty(saved, async ({ bom, delimiter, above, rows, lineEnds }) => {
    const mark = delimiter === ";" ? "," : ".";
    const body = rows.map(([cents, gap]) => `pot|${(cents / 100).toFixed(2).replace(".", mark)}|"a, b"${gap}`);
    const text = [...above, "item|price|remark", ...body].join("\n").replaceAll("|", delimiter);
    let line = 0;
    put("a.csv", bom + text.replaceAll("\n", () => lineEnds[line++ % lineEnds.length]));
    const { sql } = await csvSource(db, await workspace.resolve("a.csv", "read"), top);
    const found = await db.runAndReadAll(`select count(*)::int, (sum(price) * 100)::int from (${sql})`);
    expect(found.getRows()).toEqual([[rows.length, rows.reduce((sum, [cents]) => sum + cents, 0)]]);
  });
  await fc.assert(property, { seed: 1, numRuns: 100 });
});

test("an exported CSV file holds no formula, and reads back as it was", { timeout: 120_000 }, async () => {
  const texts = ["=1+1", "+A1", "-A1", "@SUM(A1)", "'=kept", "-5", "'tis"];
  const { run, bytes } = await fixture({ "a.json": JSON.stringify(texts.map((text) => ({ "=name": text, n: -2 }))) });
  await run("export_query", { sql: "from 'a.json'", path: "a.csv" });
  const written = ["'=1+1", "'+A1", "'-A1", "'@SUM(A1)", "''=kept", "-5", "'tis"];
  expect(String(bytes("a.csv"))).toBe(`'=name,n\n${written.map((text) => `${text},-2\n`).join("")}`);
  expect((await run("query_database", { sql: "from 'a.csv'" })).details?.table).toMatchObject({
    columns: [{ name: "=name" }, { name: "n" }],
    rows: texts.map((text) => [text, -2]),
    notes: [expect.stringContaining("apostrophe")],
  });
});
