import { type Cell, trimmed } from "./sheet.ts";

/** A cell in the spelling that DuckDB reads. */
export interface Value {
  type: "number" | "date" | "timestamp" | "timestamptz" | "time" | "interval" | "boolean";
  text: string;
  /** A currency, or a percent sign. */
  unit?: string;
}

/** One way to write values. It is given a cell that is trimmed and not empty. */
export type Format = (cell: Cell) => Value | undefined;

const NO_VALUE =
  /^(n\/?a|null|nan|none|\p{Sc}?\s*[-–—]\s*\p{Sc}?|#(N\/A|DIV\/0!|NAME\?|(VALUE|REF|NUM|NULL|SPILL|CALC)!))$/iu;
const UNIT = /[A-Z]{0,2}\p{Sc}|[%元円]|(?<!\S)(USD|EUR|GBP|CHF|JPY|CNY|CAD|AUD|INR|SEK|NOK|DKK|PLN|kr\.?|zł|Kč)(?!\S)/u;

function numbers(mark: "." | ","): Format {
  const groups = mark === "." ? String.raw`(?:,\d\d)*(?:[,\s'’]\d{3})+` : String.raw`(?:[.\s'’]\d{3})+`;
  const plain = new RegExp(String.raw`^-?(0|[1-9]\d*)([${mark}]\d+)?$`);
  const full = new RegExp(
    String.raw`^(0|[1-9]\d*|[1-9]\d{0,2}${groups}|(?=[.]\d))([${mark}]\d+)?(e[-+]?\d{1,3})?$`,
    "i",
  );
  return (cell) => {
    if (typeof cell === "number") return { type: "number", text: String(cell) };
    if (plain.test(cell)) return { type: "number", text: mark === "." ? cell : cell.replace(",", ".") };
    // Where the sign for dollars or pounds comes first, a comma is for thousands.
    if (mark === "," && /^[-(]?[$£¥₹]\s*-?\d+,\d{3}\)?$/.test(cell)) return undefined;
    const narrow = cell.replace(/[！-～￠-￦]/g, (wide) => wide.normalize("NFKC")).replace(/[−–]/g, "-");
    const unit = UNIT.exec(narrow)?.[0];
    const signed = narrow.replace(UNIT, "").trim();
    const [, ...negative] = /^(?:\((.*)\)|-(.*)|(.*)-)$/.exec(signed) ?? [];
    const digits = negative.find(Boolean);
    const [, whole, fraction = "", exponent = ""] = full.exec((digits ?? signed.replace(/^\+/, "")).trim()) ?? [];
    if (whole === undefined) return undefined;
    const text = `${digits ? "-" : ""}${whole.replace(/\D/g, "") || 0}${fraction.replace(",", ".")}${exponent}`;
    return { type: "number", text: unit === "%" ? String(Number((Number(text) / 100).toPrecision(15))) : text, unit };
  };
}

let months: Map<string, number> | undefined;

export function monthOf(name: string): number | undefined {
  months ??= new Map(
    ["nl", "pt", "it", "es", "fr", "de", "en-GB", "en"].flatMap((locale) =>
      (["long", "short"] as const).flatMap((month) => {
        const names = new Intl.DateTimeFormat(locale, { month, timeZone: "UTC" });
        const nameOf = (index: number): string => names.format(Date.UTC(2000, index)).toLowerCase().replace(".", "");
        return Array.from({ length: 12 }, (_, index) => [nameOf(index), index + 1] as const);
      }),
    ),
  );
  return months.get(name.toLowerCase());
}

const clock: Format = (cell) => {
  const [, sign = "", hours, minutes, seconds = ":00", half] =
    /^(-)?(\d+)(:[0-5]\d)(:[0-5]\d(?:\.\d+)?)?(?:\s?([ap])\.?m\.?)?$/i.exec(String(cell)) ?? [];
  if (!hours || (half && Number(hours) > 12)) return undefined;
  const hour = half ? (Number(hours) % 12) + (/p/i.test(half) ? 12 : 0) : Number(hours);
  return { type: sign || hour > 23 ? "interval" : "time", text: `${sign}${hour}${minutes}${seconds}` };
};

const TIME_AFTER_DATE = /^(.+?)(?:T|,?\s+)(\d\d?:[\d:.]+(?:\s?[ap]\.?m\.?)?)\s?(Z|UTC|GMT|[-+]\d\d(?::?\d\d)?)?$/i;
const NAMED_MONTH = String.raw`(?<m>\p{L}{3,})\.?`;
const DAY = String.raw`(?<d>\d\d?)(?:st|nd|rd|th|er|\.)?`;
const YEAR = String.raw`(?<y>\d{4}|\d\d)`;
const WEEKDAY = String.raw`(?:\p{L}+,?\s)?`;
const CLEAR_DATES = [
  String.raw`(?<y>\d{4})[-/.年](?<m>\d\d?)[-/.月](?<d>\d\d?)日?`,
  String.raw`(?<d>\d\d?(?=.*\d{4})|\d\d(?=\.\d\d))\.\s?(?<m>\d\d?)\.\s?${YEAR}`,
  String.raw`${WEEKDAY}${DAY}(?:[-/\s]|\sde\s)${NAMED_MONTH}(?:[-/]|,?\s|\sde\s)${YEAR}`,
  String.raw`${WEEKDAY}${NAMED_MONTH}[-\s](?:${DAY}(?:-|,?\s))?(?<y>\d{4})`,
];

function dates(first: "d" | "m", second: "d" | "m"): Format {
  const local = String.raw`(?<${first}>\d\d?)[-/](?<${second}>\d\d?)[-/]${YEAR}`;
  const patterns = [...CLEAR_DATES, local].map((pattern) => new RegExp(`^${pattern}$`, "u"));
  return (cell) => {
    const [, date = String(cell), time, zone] =
      (String(cell).includes(":") && TIME_AFTER_DATE.exec(String(cell))) || [];
    const { y, m = "", d = "1" } = patterns.find((pattern) => pattern.test(date))?.exec(date)?.groups ?? {};
    // A two-digit year from 40 to 69 is ambiguous: it could be a birth date or a due date.
    if (!y || /^[4-6]\d$|^0\d{3}$/.test(y)) return undefined;
    const year = Number(y) + (y.length === 4 ? 0 : y < "40" ? 2000 : 1900);
    const month = Number(m) || (monthOf(m) ?? 0);
    if (new Date(Date.UTC(year, month - 1, Number(d))).getUTCMonth() !== month - 1) return undefined;
    const text = `${year}-${month}-${Number(d)}`;
    if (!time) return { type: "date", text };
    const at = clock(time);
    if (at?.type !== "time") return undefined;
    return {
      type: zone ? "timestamptz" : "timestamp",
      text: `${text} ${at.text}${zone?.replace(/^\p{L}+/u, "Z") ?? ""}`,
    };
  };
}

/** Dates are slow to read, and most repeat. */
function remembering(format: Format): Format {
  const known = new Map<Cell, Value | undefined>();
  return (cell) => {
    if (known.has(cell)) return known.get(cell);
    const value = format(cell);
    if (value && known.size < 50_000) known.set(cell, value);
    return value;
  };
}

const booleans: Format = (cell) =>
  /^(true|false)$/i.test(String(cell)) ? { type: "boolean", text: String(cell).toLowerCase() } : undefined;

/** By the names that a query uses to choose among them. */
export const FORMATS = {
  ".": numbers("."),
  ",": numbers(","),
  "%d/%m/%Y": remembering(dates("d", "m")),
  "%m/%d/%Y": remembering(dates("m", "d")),
  clock,
  booleans,
};

export function tidy(cell: Cell = ""): Cell {
  return typeof cell === "number" ? cell : cell.trim();
}

/** Whether a cell stands in for a missing value: a word such as "n/a", or a spreadsheet's error. */
export function isNoValue(cell: Cell): boolean {
  return typeof cell === "string" && cell.length < 8 && NO_VALUE.test(cell);
}

/** What a cell is on its own, in the first format that takes it. */
export function typeOf(cell?: Cell): Value["type"] | undefined {
  return Object.values(FORMATS).reduce<Value | undefined>((value, format) => value ?? format(tidy(cell)), undefined)
    ?.type;
}

/** Whether a person would take it for a number or a date, as with "12 kg" and "Jul-26", even if no format does. */
export function looksLikeValue(cell: Cell): boolean {
  const text = trimmed(cell);
  if (text.length > 40 || !/\d/.test(text)) return false;
  const isFigure = /^[<>~≈(+−-]*\s*(\p{Sc}\s?|[A-Z]{3} )?\d[\d.,\s'/:-]*[\p{L}\p{Sc}%°/)²*]{0,6}$/u.test(text);
  return isFigure || (text.match(/\p{L}+/gu) ?? []).some((word) => monthOf(word));
}
