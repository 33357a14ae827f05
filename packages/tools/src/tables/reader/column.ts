import { HAS_APOSTROPHE } from "../formulas.ts";
import { FORMATS, type Format, isNoValue, looksLikeValue, type Value } from "./formats.ts";
import { type Cell, quoted, UNCALCULATED } from "./sheet.ts";

/** How one format has fared with a column's cells. */
interface Trial {
  name: string;
  format: Format;
  hits: number;
  example?: Cell;
  miss?: string;
  types: Set<Value["type"]>;
  units: Set<string>;
  digits: number;
  places: number;
}

export interface Reading {
  type: string;
  /** Absent for text. */
  format?: Format;
  /** Why it stayed text, if it seems to hold numbers or dates. */
  doubt?: string;
  notes: string[];
}

/** A format is given up once it has missed this many more cells than it has read. */
const MOST_MISSES = 1000;
/** With more places than this, a column holds measurements, and a product of decimals would overflow. */
const MOST_DECIMAL_PLACES = 6;
/** Identifiers that look like numbers. They count as numbers only if another value in the column clearly is one. */
const LOOKALIKE = /^(\d{1,3}(\.(1\d\d|2[0-4]\d|25[0-5])){3}|\de\d{1,3}|\+[\d ]{8,})$/i;

function numberType({ digits, places }: Trial): string {
  if (places > MOST_DECIMAL_PLACES) return "double";
  if (places === 0) return digits <= 18 ? "bigint" : digits <= 38 ? "hugeint" : "bignum";
  return digits + places <= 38 ? `decimal(${digits + places <= 10 ? 18 : 38}, ${places})` : "double";
}

/** Looks at every cell: DuckDB types a column by a sample, and then rounds a later 1.5 to 2 in silence. */
export class ColumnSurvey {
  #trials = Object.entries(FORMATS).map(
    ([name, format]): Trial => ({ name, format, hits: 0, types: new Set(), units: new Set(), digits: 0, places: 0 }),
  );
  count = 0;
  #figures = 0;
  /** The other texts in the column's first cells. A few words, such as "TBD", may stand in for missing values. */
  readonly #words = new Set<string>();
  /** What all cells look like, with 0 for each digit. False once they differ. */
  #shape?: string | false;
  readonly #first: Partial<Record<"missing" | "twoWays" | "lookalike" | "proof" | "escaped" | "formula", Cell>> = {};

  add(cell: Cell, row: number): void {
    if (cell === "") return;
    const first = this.#first;
    if (isNoValue(cell)) {
      first.missing ??= cell;
      return;
    }
    const text = String(cell);
    if (++this.count <= MOST_MISSES) {
      if (looksLikeValue(cell)) this.#figures++;
      else this.#words.add(text);
    }
    if (this.#shape !== false) {
      const shape = text.replace(/\d/g, "0");
      this.#shape = (this.#shape ?? shape) === shape && shape;
    }
    if (cell === UNCALCULATED) first.formula = cell;
    if (text[0] === "'" && HAS_APOSTROPHE.test(text)) first.escaped ??= cell;
    if (typeof cell === "string" && LOOKALIKE.test(cell)) first.lookalike ??= cell;
    else if (!first.proof && /[-+.,]/.test(text)) first.proof = cell;

    let earlier: string | undefined;
    for (const trial of this.#trials) {
      if (this.count > 2 * trial.hits + MOST_MISSES) continue;
      const value = trial.format(cell);
      if (!value) {
        trial.miss ??= `${quoted(cell)} in row ${row}`;
        continue;
      }
      trial.hits++;
      trial.example ??= cell;
      trial.types.add(value.type);
      if (value.unit || trial.units.has("%") || trial.hits === 1) trial.units.add(value.unit ?? "");
      if (earlier !== undefined && earlier !== value.text) first.twoWays ??= cell;
      earlier = value.text;
      if (value.type !== "number") continue;
      const point = value.text.indexOf(".");
      const places = /e/i.test(value.text) ? Infinity : point < 0 ? 0 : value.text.length - point - 1;
      trial.digits = Math.max(trial.digits, point < 0 ? value.text.length : point);
      trial.places = Math.max(trial.places, places);
    }
  }

  /** The decimal mark or order of dates that this column proves for its file. 1.5 proves nothing: it may be a version. */
  get proves(): string | undefined {
    const [only, other] = this.#trials.filter(({ miss }) => !miss);
    if (!only || other || (this.#first.lookalike && !this.#first.proof)) return undefined;
    const mayBeVersions = only.name === "." && only.digits < 3 && [...only.units].join("") === "" && only.places !== 2;
    return mayBeVersions ? undefined : only.name;
  }

  /** A column gets a type only if every value fits it in one way. `choose` may settle which of two ways is meant. */
  reading(choose: (names: string[], example: Cell) => string | undefined): Reading {
    const { missing, twoWays, lookalike, proof, escaped, formula } = this.#first;
    const asText = (doubt?: string): Reading => ({
      type: "varchar",
      doubt,
      notes: escaped
        ? [`read without the apostrophe that keeps ${quoted(escaped)} and the like from being a formula`]
        : [],
    });
    if (formula)
      return asText("holds formulas that were never calculated. Open the workbook in a spreadsheet, and save it");
    if (this.count === 0) return asText();
    const fitting = this.#trials.filter(({ miss }) => !miss);
    let [trial] = fitting;
    if (!trial) {
      const best = this.#trials.reduce((a, b) => (b.hits > a.hits ? b : a));
      // Codes of one shape, such as 007 and 120, sort rightly as text.
      if (this.#shape && !/^00?[./-]0|\p{L}{3}/u.test(this.#shape)) return asText();
      if (best.hits * 2 >= this.count || (best.hits > 1 && best.hits >= this.#words.size))
        return asText(`mixes values such as ${quoted(best.example ?? "")} with ${best.miss}`);
      const isFigures = this.#figures * 2 > Math.min(this.count, MOST_MISSES);
      return asText(isFigures ? `holds ${best.miss}, which is no plain number or date` : undefined);
    }
    if (lookalike && !proof)
      return asText(`holds ${quoted(lookalike)}, which may be an address, a code or a phone number`);
    if (twoWays && fitting.length > 1) {
      const names = fitting.map(({ name }) => name);
      const option = trial.types.has("number") ? "decimal_separator" : "dateformat";
      const cause = trial.types.has("number")
        ? "the mark may be for decimals or for thousands"
        : "the day or the month may come first";
      trial = fitting.find(({ name }) => name === choose(names, twoWays));
      if (!trial)
        return asText(
          `holds ${quoted(twoWays)}, where ${cause}. Give the reader ${names.map((name) => `${option}='${name}'`).join(" or ")}`,
        );
    }
    const { name, format, types } = trial;
    const units = [...trial.units].filter((unit) => unit || trial.units.has("%"));
    if (units.length > 1) return asText(`mixes the units ${units.map((unit) => unit || "none").join(" and ")}`);
    if (types.has("timestamptz") && types.size > 1) return asText("mixes times with and without a time zone");
    const widest = (["timestamp", "interval"] as const).find((type) => types.has(type)) ?? [...types].join();
    const notes = [
      name === "," && (trial.places > 0 ? "read with decimal commas" : "read with points for thousands"),
      name === "." &&
        fitting.length > 1 &&
        /,/.test(String(twoWays)) &&
        `read with a comma for thousands in ${quoted(twoWays ?? "")}`,
      units[0] === "%" ? "read as fractions, so 12% is 0.12" : units[0] !== undefined && `amounts in ${units[0]}`,
      widest === "interval" && "durations, which sum(epoch(…)) adds up in seconds",
      missing !== undefined && `read with NULL for ${quoted(missing)} and the like`,
    ].filter((note) => note !== false);
    return { type: widest === "number" ? numberType(trial) : widest, format, notes };
  }
}
