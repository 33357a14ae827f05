import { expect, test } from "vitest";
import { namesIn } from "../src/tables/file-names.ts";

test("every way of naming a file in a query is found", () => {
  const sql = `-- it's a comment
    from 'o''neil/*.csv', "a ""b"".csv", 売上.2024.csv, "c d".parquet, read_csv([$$e.tsv$$, 'f']) /* it's too */, 'g.xlsx'`;
  expect(namesIn({ type: "export", sql, format: "csv" })).toEqual([
    ...["o'neil/*.csv", 'a "b".csv', "売上.2024.csv", "c d.parquet", "e.tsv", "f", "g.xlsx"],
  ]);
});
