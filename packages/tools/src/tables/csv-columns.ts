import { type Found, GAPS, type Kind, withSlashes } from "./csv-values.ts";
import { HAS_APOSTROPHE } from "./formulas.ts";
import { literal } from "./sql.ts";

type Mark = "point" | "comma";

/** How a column of text becomes one of its type. Each note follows the column's name. */
export interface Reading {
  expression: string;
  notes: string[];
}

const AMBIGUOUS: Kind[] = ["pointOrThousands", "commaOrThousands"];
/** Names that are spelled like numbers. One counts as a number only beside a value that no such name could be. */
const LOOKALIKES: { kind: Kind; name: string; numberBeside: Kind[] }[] = [
  { kind: "addressOrNumber", name: "an IP address", numberBeside: ["dotted", "comma"] },
  { kind: "codeOrExponent", name: "a code", numberBeside: ["exponent", "point", "comma", ...AMBIGUOUS] },
  { kind: "phoneOrNumber", name: "a phone number", numberBeside: ["signed", "point", "comma", ...AMBIGUOUS] },
];
const NUMBERS: Kind[] = [
  ...(["integer", "signed", "spaced", "dotted", "point", "comma", "exponent"] as const),
  ...AMBIGUOUS,
  ...LOOKALIKES.map(({ kind }) => kind),
];
/** What stands in for a value: a word such as "n/a", or a spreadsheet's error. */
const NO_VALUE: Kind[] = ["missing", "error"];
const LOCAL_DATES: Kind[] = ["eitherDate", "dayFirst", "monthFirst"];
const PLAIN_TYPES: [type: string, kinds: Kind[]][] = [
  ["boolean", ["boolean"]],
  ["date", ["date"]],
  ["timestamp", ["date", "time"]],
  ["timestamptz", ["zonedTime"]],
];
/** With more places than this, a column holds measurements, and a product of decimals would overflow. */
const MOST_DECIMAL_PLACES = 6;

const among = (found: Found[], kinds: Kind[]): Found[] => found.filter(({ kind }) => kinds.includes(kind));
const countOf = (found: Found[]): number => found.reduce((sum, { count }) => sum + count, 0);
const exampleOf = (found: Found[]): string => JSON.stringify(found[0]?.example);

/** The values that leave no doubt that this is their decimal mark, such as 1.5 and 1.5e3, or 1,5 and 1.500.000. */
function showing(found: Found[], mark: Mark): Found[] {
  const hasExponentAndPoint = ({ kind, afterPoint }: Found): boolean => kind === "exponent" && afterPoint > 0;
  if (mark === "comma") return among(found, ["comma", "dotted"]);
  return found.filter((each) => each.kind === "point" || hasExponentAndPoint(each));
}

function marksIn(found: Found[]): Mark[] {
  return (["point", "comma"] as const).filter((mark) => showing(found, mark).length > 0);
}

/** The decimal mark of a file, if its columns of numbers leave no doubt. */
export function decimalMarkOf(columns: Found[][]): Mark | undefined {
  const numeric = columns.filter((found) => among(found, [...NUMBERS, ...NO_VALUE]).length === found.length);
  const marks = marksIn(numeric.flat());
  return marks.length === 1 ? marks[0] : undefined;
}

function numberType(found: Found[], mark: Mark): string {
  const places = Math.max(...found.map((each) => (mark === "point" ? each.afterPoint : each.afterComma)));
  const digits = Math.max(...found.map(({ length }) => length)) + places;
  if (among(found, ["exponent", "codeOrExponent"]).length > 0 || places > MOST_DECIMAL_PLACES) return "double";
  if (places === 0) return digits <= 18 ? "bigint" : digits <= 38 ? "hugeint" : "bignum";
  return digits <= 38 ? `decimal(${digits <= 12 ? 18 : 38}, ${places})` : "double";
}

function readNumbers(cell: string, found: Found[], fileMark: Mark | undefined, delimiter: string): Reading | string {
  const notes: string[] = [];
  for (const { kind, name, numberBeside } of LOOKALIKES) {
    const alike = among(found, [kind]);
    if (alike.length === 0) continue;
    if (among(found, numberBeside).length === 0) return `has values such as ${exampleOf(alike)}, which may be ${name}`;
    notes.push(`read with ${exampleOf(alike)} as a number, not ${name}`);
  }
  const marks = marksIn(found);
  if (marks.length > 1) {
    return `mixes ${exampleOf(showing(found, "point"))} and ${exampleOf(showing(found, "comma"))}`;
  }
  const doubtful = among(found, AMBIGUOUS);
  const isPlain = doubtful.every(({ kind }) => kind === "pointOrThousands") && delimiter !== ";";
  const mark = marks[0] ?? fileMark ?? (doubtful.length === 0 || isPlain ? "point" : undefined);
  if (!mark) return `has values such as ${exampleOf(doubtful)}, where the mark may be for decimals or for thousands`;

  const type = numberType(found, mark);
  const [marksFrom, marksTo] = mark === "comma" ? ["−,.", "-."] : ["−,", "-"];
  if (mark === "comma" && among(found, ["comma", "commaOrThousands"]).length > 0)
    notes.push("read with decimal commas");
  const grouped = among(found, [mark === "comma" ? "pointOrThousands" : "commaOrThousands", "spaced", "dotted"]);
  if (grouped.length > 0) notes.push(`read with a thousands mark, as in ${exampleOf(grouped)}`);
  const plain = `translate(${cell}, ${literal(marksFrom + GAPS)}, '${marksTo}')`;
  const expression =
    mark === "comma" ? `${plain}::${type}` : `coalesce(try_cast(${cell} as ${type}), ${plain}::${type})`;
  return { expression, notes };
}

function readLocalDates(cell: string, found: Found[]): Reading | string {
  const [order, otherOrder] = among(found, ["dayFirst", "monthFirst"]);
  if (!order || otherOrder) return `has dates such as ${exampleOf(found)}, where the day or the month may come first`;
  const format = order.kind === "dayFirst" ? "%d/%m/%Y" : "%m/%d/%Y";
  return { expression: `strptime(${withSlashes(cell)}, '${format}')::date`, notes: [] };
}

/** A string says why the column stays text, where one would expect otherwise. */
function readValues(
  cell: string,
  found: Found[],
  mark: Mark | undefined,
  delimiter: string,
): Reading | string | undefined {
  const isAll = (kinds: Kind[]): boolean => among(found, kinds).length === found.length;
  if (found.length === 0) return undefined;
  if (isAll(NUMBERS)) return readNumbers(cell, found, mark, delimiter);
  if (isAll(LOCAL_DATES)) return readLocalDates(cell, found);
  const [type] = PLAIN_TYPES.find(([, kinds]) => isAll(kinds)) ?? [];
  if (type) return { expression: `${cell}::${type}`, notes: [] };
  if (countOf(among(found, [...NUMBERS, "amount"])) * 2 < countOf(found)) return undefined;
  return `holds ${exampleOf(found.filter(({ kind }) => !NUMBERS.includes(kind)))}, which is no plain number`;
}

/** A column gets a type only if every value fits it in one way. Otherwise it stays text, which cannot be summed. */
export function readColumn(cell: string, found: Found[], mark: Mark | undefined, delimiter: string): Reading {
  const missing = among(found, NO_VALUE);
  const values = found.filter(({ kind }) => !NO_VALUE.includes(kind));
  const source =
    missing.length > 0 ? `(case when regexp_matches(${cell}, '(?i)^[^#]*(\\d|true|false)') then ${cell} end)` : cell;
  const reading = readValues(source, values, mark, delimiter);
  if (typeof reading === "object") {
    const gaps = missing.length > 0 ? [`read with NULL for ${exampleOf(missing)} and the like`] : [];
    return { ...reading, notes: [...reading.notes, ...gaps] };
  }
  const totals = among(found, ["total"]);
  const notes = reading ? [`left as text, since it ${reading}`] : [];
  if (totals.length > 0) {
    notes.push(`${exampleOf(totals)} looks like a row of totals, which a sum counts again unless it is filtered out`);
  }
  const defused = among(found, ["defused"]);
  if (defused.length === 0) return { expression: cell, notes };
  notes.push(`read without the apostrophe that keeps ${exampleOf(defused)} and the like from being a formula`);
  return { expression: `regexp_replace(${cell}, ${literal(HAS_APOSTROPHE)}, '\\1')`, notes };
}
