import { readdirSync } from "node:fs";
import { strFromU8, strToU8, unzipSync, zipSync } from "fflate";
import { describe, expect, test } from "vitest";
import writeWorkbook from "write-excel-file/node";
import { workbookToCsv } from "../src/index.ts";
import { fixture } from "./fixture.ts";

const { signal } = new AbortController();
const date = (iso, format) => ({ value: new Date(iso), type: Date, format });
const BOOK = await writeWorkbook([
  {
    sheet: "Q3 销售..",
    data: [
      ["day", "at", "item", "price"],
      [date("2026-07-02T00:00Z", "dd/mm/yyyy"), date("2026-07-02T10:10Z", "dd/mm/yyyy hh:mm"), 'Pot, 5"', 0.1 + 0.2],
    ],
  },
  { sheet: "Empty", data: [[]] },
  { sheet: "Codes", data: [["zip"], ["007"]] },
]).toBuffer();

describe("workbookToCsv", { timeout: 120_000 }, () => {
  test("writes each sheet beside the workbook, and replaces no other file", async () => {
    const { workspace, bytes } = await fixture({ "in/shop.xlsx": BOOK, "in/shop-Codes.csv": "mine" });
    const paths = await workbookToCsv(workspace, "in/shop.xlsx", signal);
    expect(paths).toEqual(["in/shop-Q3-销售.csv", "in/shop-Codes-2.csv"]);
    expect([...paths, "in/shop-Codes.csv"].map((path) => String(bytes(path)))).toEqual([
      'day,at,item,price\n2026-07-02,2026-07-02T10:10:00,"Pot, 5""",0.3\n',
      "zip\n007\n",
      "mine",
    ]);
    expect(await workbookToCsv(workspace, "in/shop.xlsx", signal)).toEqual(paths);
  });

  test("keeps an error cell, which a query reads as NULL with a note, and defuses text", async () => {
    const parts = unzipSync(
      await writeWorkbook([
        {
          sheet: "S",
          data: [
            ["item", "price"],
            ["=A1", 2],
            ["b", 77],
          ],
        },
      ]).toBuffer(),
    );
    const sheet = "xl/worksheets/sheet1.xml";
    parts[sheet] = strToU8(strFromU8(parts[sheet]).replace("><v>77</v>", ' t="e"><f>1/0</f><v>#DIV/0!</v>'));
    const { workspace, bytes, text } = await fixture({ "a.xlsx": Buffer.from(zipSync(parts)) });
    await workbookToCsv(workspace, "a.xlsx", signal);
    expect(String(bytes("a-S.csv"))).toBe(`item,price\n"'=A1",2\nb,#DIV/0!\n`);
    expect(await text("query_database", { sql: "from 'a-S.csv'" })).toMatch(/=A1\t2\nb\tNULL.*NULL for "#DIV\/0!"/s);
  });

  test("keeps the days of a duration, and marks a number that is no date", async () => {
    const cells = [0.5, 1, 1.5, 2.75, 46_000, 99_999_999_999].map((value) => ({
      value,
      type: Number,
      format: value < 3 ? "[h]:mm" : "yyyy-mm-dd",
    }));
    const book = await writeWorkbook([{ sheet: "S", data: [cells] }]).toBuffer();
    const { workspace, bytes } = await fixture({ "a.xlsx": book });
    await workbookToCsv(workspace, "a.xlsx", signal);
    expect(String(bytes("a-S.csv"))).toBe("12:00:00,24:00:00,36:00:00,66:00:00,2025-12-09,#NUM!\n");
  });

  test.each([
    ["text", "a,b\n"],
    ["half a workbook", BOOK.subarray(0, BOOK.length / 2)],
  ])("refuses %s", async (_, content) => {
    const { workspace, at } = await fixture({ "shop.xlsx": content });
    await expect(workbookToCsv(workspace, "shop.xlsx", signal)).rejects.toThrow("Cannot read shop.xlsx as a workbook");
    expect(readdirSync(at("."))).toEqual(["shop.xlsx"]);
  });
});
