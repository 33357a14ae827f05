import type { DuckDBConnection } from "@duckdb/node-api";
import * as z from "zod";
import { HAS_APOSTROPHE } from "./formulas.ts";
import { literal, select } from "./sql.ts";

const matches = (pattern: string): string => `regexp_full_match(value, ${literal(pattern)})`;
const parses = (format: string): string => `try_strptime(${withSlashes("value")}, '${format}') is not null`;

export function withSlashes(date: string): string {
  return `translate(${date}, '.-', '//')`;
}

/** Spaces and apostrophes, which only ever group digits. */
export const GAPS = " '\u00a0\u202f\u2019";
const whole = (mark: string): string => String.raw`[-+−]?(0|[1-9]\d*|[1-9]\d{0,2}([${mark}${GAPS}]\d{3})+)`;
const OCTET = String.raw`(1\d\d|2[0-4]\d|25[0-5])`;
const LOCAL_DATE = matches(String.raw`\d\d?[/.-]\d\d?[/.-]\d{4}`);
const ISO_TIME = String.raw`\d{4}-\d\d-\d\d[T ]\d\d:\d\d(:\d\d(\.\d+)?)?`;

/** A value is of the first kind whose test it passes. The commonest come first, for speed. */
const TESTS = {
  missing: "strlen(value) < 5 and lower(value) in ('na', 'n/a', '#n/a', 'null', 'nan', 'none', '-', '–', '—')",
  error: `starts_with(value, '#') and ${matches(String.raw`#(DIV/0!|NAME\?|(VALUE|REF|NUM|NULL|SPILL|CALC)!)`)}`,
  boolean: "strlen(value) < 6 and lower(value) in ('true', 'false')",
  total: `strlen(value) < 16 and value >= 'A' and ${matches("(?i)((grand |sub-?)?totals?|sum|summe|gesamt|合计|总计|小计):?")}`,
  words: "value >= 'A' and value < '{'",
  integer: matches(String.raw`[-−]?(0|[1-9]\d*)`),
  phoneOrNumber: `starts_with(value, '+') and strlen(value) > 8 and ${matches(whole(""))}`,
  signed: matches(String.raw`\+(0|[1-9]\d*)`),
  spaced: matches(whole("")),
  pointOrThousands: matches(String.raw`[-+−]?[1-9]\d{0,2}\.\d{3}`),
  commaOrThousands: matches(String.raw`[-+−]?[1-9]\d{0,2},\d{3}`),
  point: matches(String.raw`${whole(",")}(\.\d+)?|[-+]?\.\d+`),
  date: `${matches(String.raw`\d{4}[-/]\d\d?[-/]\d\d?`)} and try_cast(value as date) is not null`,
  addressOrNumber: matches(String.raw`([1-9]\d?|${OCTET})(\.${OCTET}){3}`),
  dotted: matches(whole(".")),
  comma: matches(String.raw`${whole(".")}(,\d+)?`),
  codeOrExponent: matches(String.raw`\d[eE]\d{1,3}`),
  exponent: matches(String.raw`[-+]?\d(\.\d+)?[eE][-+]?\d{1,3}`),
  time: `${matches(ISO_TIME)} and try_cast(value as timestamp) is not null`,
  zonedTime: `${matches(String.raw`${ISO_TIME}(Z|[-+]\d\d(:?\d\d)?)`)} and try_cast(value as timestamptz) is not null`,
  eitherDate: `${LOCAL_DATE} and ${parses("%d/%m/%Y")} and ${parses("%m/%d/%Y")}`,
  dayFirst: `${LOCAL_DATE} and ${parses("%d/%m/%Y")}`,
  monthFirst: `${LOCAL_DATE} and ${parses("%m/%d/%Y")}`,
  amount: matches(String.raw`[-(]?\p{Sc}\s?-?[\d.,]+\)?|-?[\d.,${GAPS}]+(\p{Sc}|%)|\([\d.,]+\)|[\d.,]+-`),
  defused: `regexp_matches(value, ${literal(HAS_APOSTROPHE)})`,
  other: "true",
};
export type Kind = keyof typeof TESTS;

const Found = z.object({
  name: z.string(),
  kind: z.custom<Kind>((kind) => typeof kind === "string" && kind in TESTS),
  count: z.coerce.number(),
  example: z.string(),
  length: z.coerce.number(),
  afterPoint: z.coerce.number(),
  afterComma: z.coerce.number(),
});
/** The values of one kind in one column. The lengths are the greatest among them. */
export type Found = z.infer<typeof Found>;

/** Looks at every value: DuckDB types a column by a sample, and then rounds a later 1.5 to 2 in silence. */
export function surveyValues(db: DuckDBConnection, cells: string): Promise<Found[]> {
  const cases = Object.entries(TESTS).map(([kind, test]) => `when ${test} then '${kind}'`);
  const after = (mark: string): string =>
    `max(if(contains(value, '${mark}'), length(value) - strpos(value, '${mark}'), 0))`;
  return select(
    db,
    Found,
    `select name, case ${cases.join(" ")} end as kind, count(*) as count, left(min(value), 40) as example,
       max(strlen(value)) as length, ${after(".")} as afterPoint, ${after(",")} as afterComma
     from (${cells}) unpivot (value for name in (columns(*))) group by 1, 2 order by 1, 2`,
  );
}
