import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { ACCIDENT, damaged, FUZZ_TIMEOUT_MS, fuzzRuns } from "@coppice/testing";
import fc from "fast-check";
import { expect, onTestFinished, test } from "vitest";
import { layoutOf } from "../src/tables/csv-layout.ts";
import { csvSource } from "../src/tables/csv-source.ts";
import { connect } from "../src/tables/database.ts";

const KINDS = [
  ["1", "-20", "1'000", "9".repeat(40), "n/a", "#DIV/0!"],
  ["1.5", "1,200.50", "1.234", "1e308", "9e999", ".5", `0.${"1".repeat(40)}`],
  ["1,5", "1.200,50", "1,234", "−3"],
  ["13/02/2026", "01/02/2026", "31.12.0000", "2026-02-28", "2026-02-30", "2026-02-28T25:00", "2026-02-28 10:00Z"],
  ["name", "Name", "", " ", "Total", "true", "__proto__", "'=1", 'a "b"', "a\nb", "a;b|c", "c0", "column1", "汉"],
];
const column = fc
  .constantFrom(...KINDS, KINDS.flat())
  .chain((kind) => fc.array(fc.constantFrom(...kind), { minLength: 5, maxLength: 6 }));
const files = damaged(
  fc
    .record({
      columns: fc.array(column, { minLength: 1, maxLength: 4 }),
      above: fc.array(fc.constantFrom("", "Sales", "a,b", "a;b;c", '"'), { maxLength: 2 }),
      delimiter: fc.constantFrom(",", ";", "\t", "|"),
      end: fc.constantFrom("\n", "\r\n", "\r"),
      isQuoted: fc.boolean(),
    })
    .map(({ columns, above, delimiter, end, isQuoted }) => {
      const cellOf = (cell = "") => (isQuoted ? `"${cell.replaceAll('"', '""')}"` : cell);
      const rows = columns[0].map((_, row) => columns.map((cells) => cellOf(cells[row])).join(delimiter));
      return [...above, ...rows].join(end);
    }),
);

test("any text has a layout with columns, or is refused with the cause", { timeout: FUZZ_TIMEOUT_MS }, () => {
  fc.assert(
    fc.property(files, (bytes) => {
      let names: string[];
      try {
        names = layoutOf(String(bytes)).names;
      } catch (error) {
        return void expect(error.message).toMatch(/^it is empty|^line \d+ has/);
      }
      expect(names.length).toBeGreaterThan(0);
    }),
    fuzzRuns(1000),
  );
});

test("a file that is taken for a table can be read to its end", { timeout: FUZZ_TIMEOUT_MS }, async () => {
  const scratch = mkdtempSync(join(tmpdir(), "coppice-csv-"));
  const db = await connect({ root: scratch, hidden: [], scratch, memoryBytes: 2 ** 30 }, 1);
  onTestFinished(() => {
    db.closeSync();
    rmSync(scratch, { recursive: true });
  });
  await fc.assert(
    fc.asyncProperty(files, async (bytes) => {
      const place = { relative: "a.csv", absolute: join(scratch, "a.csv") };
      writeFileSync(place.absolute, bytes);
      const source = await csvSource(db, place, scratch).catch((error) => {
        expect(error.message).not.toMatch(ACCIDENT);
        expect(error.message).not.toMatch(/(Parser|Binder|Internal|Conversion) Error/i);
      });
      if (source) await db.runAndReadAll(source.sql);
    }),
    fuzzRuns(40),
  );
});
