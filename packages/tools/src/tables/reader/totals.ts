import { FORMATS, type Format, isNoValue, monthOf, tidy, typeOf } from "./formats.ts";
import { type Cell, trimmed } from "./sheet.ts";

/** What most of a column's first cells hold. */
export interface Role {
  holds: "numbers" | "dates" | "text" | "nothing";
  format: Format;
}

/** A row's numbers, by column. */
type Numbers = (string | undefined)[];
type Verdict = "total" | "unclear" | "data";

interface Sums {
  rows: number;
  values: number[];
}

const WORDS =
  "(grand |sub-?|sous-)?tota(l|ls|le|les|ux|al|lt)|sum|overall|summ[ae]|suma|somme|(gesamt|zwischen|end)(summe|ergebnis)|(ins)?gesamt|ergebnis|razem|celkem|toplam|итого|всего|[合总總小][计計]|합계";
const IS_TOTAL = new RegExp(`^(${WORDS}):?$`, "iu");
const HAS_TOTAL = new RegExp(String.raw`(?<!\p{L})(${WORDS})(?!\p{L})`, "iu");
const IS_MEAN = /^(average|avg|mean|durchschnitt|mittelwert|moyenne|平均值?):?$/iu;
const IS_STATISTIC = /^(median|min(imum)?|max(imum)?):?$/i;
const IS_COUNT = /^(total |number of )?(rows|records|(row |record )?count|anzahl):?$/i;
/** The chance that a row of data matches a sum in this many digits is about 1 in 100,000. */
const BEYOND_CHANCE = 5;

export function isStatistic(label: string): boolean {
  return IS_MEAN.test(label) || IS_COUNT.test(label) || IS_STATISTIC.test(label);
}

/** Whether a label is the next of a series, as "Week 4", "D" and "April" are. */
function continues(label: string, previous: Cell[]): boolean {
  const kindOf = (text: string): string => (monthOf(text) ? "month" : text.replace(/\d+|\b[a-z]$/gi, "0"));
  return label !== "" && previous.some((cell) => kindOf(trimmed(cell)) === kindOf(label) && !typeOf(cell));
}

export function roleOf(sample: Cell[][], column: number, prefersCommas: boolean): Role {
  const cells = sample.map((row) => tidy(row[column])).filter((cell) => cell !== "" && !isNoValue(cell));
  const [points, commas] = [cells.filter(FORMATS["."]).length, cells.filter(FORMATS[","]).length];
  const format = FORMATS[commas + Number(prefersCommas) > points ? "," : "."];
  if (cells.length > 0 && Math.max(points, commas) * 2 >= cells.length) return { holds: "numbers", format };
  if (cells.length * 2 < sample.length) return { holds: "nothing", format };
  return { holds: cells.filter(typeOf).length * 2 >= cells.length ? "dates" : "text", format };
}

/** How many significant digits of a row equal the sums, and whether none of its numbers differs. */
function matchOf(numbers: Numbers, { rows, values }: Sums): { digits: number; isWhole: boolean } {
  const digits = numbers.map((text, column) => {
    if (text === undefined || rows === 0) return 0;
    const places = Math.min(text.split(".")[1]?.length ?? 0, 6);
    const miss = Math.abs(Number(text) - (values[column] ?? 0));
    if (miss < 10 ** -places / 2) return text.replace(/\D/g, "").replace(/^0+|0+$/g, "").length || Number.MIN_VALUE;
    // Each row may have been rounded, but a near miss proves little.
    return places > 0 && miss <= 10 ** -places * Math.sqrt(rows) * 1.01 ? Number.MIN_VALUE : -1;
  });
  return { digits: digits.reduce((sum, each) => sum + Math.max(each, 0), 0), isWhole: !digits.includes(-1) };
}

/** Adds up a table's rows in order, to tell those that repeat the sum of others from data. */
export class Totals {
  readonly #all: Sums = { rows: 0, values: [] };
  /** The rows since the last total. */
  #group: Sums = { rows: 0, values: [] };
  #previous: Cell[] = [];

  constructor(private readonly roles: Role[]) {}

  /** `isAtEdge` is true for the table's first row, and for its last row before any rows of statistics. */
  take(cells: Cell[], isAtEdge: boolean, ifUnclear: Verdict): Verdict {
    const numbers = this.#numbersOf(cells);
    const judged = this.#judge(cells, numbers, isAtEdge);
    const verdict = judged === "unclear" ? ifUnclear : judged;
    if (verdict === "total") this.#group = { rows: 0, values: [] };
    else this.#add(numbers, 1);
    this.#previous = cells;
    return verdict;
  }

  /** Once all rows are taken: whether the first is the total of those below it. */
  isOnTop(cells: Cell[]): boolean {
    this.#add(this.#numbersOf(cells), -1);
    this.#group = this.#all;
    return this.#judge(cells, this.#numbersOf(cells), true) === "total";
  }

  #numbersOf(cells: Cell[]): Numbers {
    return this.roles.map(({ holds, format }, at) => (holds === "numbers" ? format(tidy(cells[at]))?.text : undefined));
  }

  #add(numbers: Numbers, sign: number): void {
    for (const sums of [this.#all, this.#group]) {
      sums.rows += sign;
      for (let at = 0; at < numbers.length; at++)
        sums.values[at] = (sums.values[at] ?? 0) + sign * Number(numbers[at] ?? 0);
    }
  }

  /** Data can equal the sum above it too, so the more a row looks like data, the more of its digits must match. */
  #judge(cells: Cell[], numbers: Numbers, isAtEdge: boolean): Verdict {
    const labels = cells.map(trimmed).filter((text, at) => text && numbers[at] === undefined && !isNoValue(text));
    const [label = "", second] = labels;
    const hasWord = labels.some((each) => HAS_TOTAL.test(each));
    if (numbers.every((text) => text === undefined) || (second && !hasWord && !isAtEdge)) return "data";
    const lacks = (holds: Role["holds"]): boolean =>
      this.roles.some(
        (role, at) => role.holds === holds && !(holds === "text" ? trimmed(cells[at]) : typeOf(cells[at])),
      );
    const lacksKey = lacks("dates") || (this.roles[0]?.holds === "numbers" && numbers[0] === undefined);
    const isBare = !second && (lacksKey || (!label && lacks("text")));
    const isSparse = isBare || (!second && lacks("text"));
    // A row may lack its date or its name, but only a summary has a word in the date's place, or no word at all.
    const isOutOfPlace = isBare && (!label || this.roles[cells.findIndex(trimmed)]?.holds !== "text");
    const isDated = labels.some(typeOf);
    const isNamed = !isDated && labels.some((each) => IS_TOTAL.test(each));

    if (isAtEdge && !second && isStatistic(label) && this.#all.rows > 0) {
      const means = { rows: this.#all.rows, values: this.#all.values.map((sum) => sum / this.#all.rows) };
      const isMean = IS_MEAN.test(label) && (isSparse || matchOf(numbers, means).digits > 0);
      const isCount = IS_COUNT.test(label) && numbers.includes(String(this.#all.rows));
      if (isMean || isCount || this.#group.rows === 0) return "total";
      if (lacksKey) return "unclear";
    }
    if (isNamed && (isBare || (isSparse && isAtEdge))) return "total";
    if (isDated && !(hasWord && isAtEdge)) return "data";

    const verdicts = [this.#all, this.#group].map((sums): Verdict => {
      const { digits, isWhole } = matchOf(numbers, sums);
      if (digits === 0) return "data";
      if (isDated) return digits >= BEYOND_CHANCE ? "total" : "unclear";
      if (hasWord) {
        const namesGroup = this.#previous.some((cell) => trimmed(cell).length > 1 && label.includes(trimmed(cell)));
        return isNamed || isSparse || namesGroup || digits >= 3 || (isAtEdge && sums.rows > 1) ? "total" : "unclear";
      }
      if (digits < 1 || sums.rows < 2 || (second && !lacksKey)) return "data";
      if (!isSparse && (!isAtEdge || !isWhole || continues(label, this.#previous))) return "data";
      const signs = [isSparse, ...(isOutOfPlace && isWhole ? [true, isAtEdge, sums.rows > 2] : [])];
      if (digits + signs.filter(Boolean).length >= BEYOND_CHANCE) return "total";
      if (isBare) return isWhole || isAtEdge ? "unclear" : "data";
      return isWhole && isAtEdge && label && (sums.rows > 2 || digits > 2) ? "unclear" : "data";
    });
    if (verdicts.includes("total")) return "total";
    const isLabelled =
      !second &&
      (isNamed ? isAtEdge || isSparse : isAtEdge && (hasWord ? isBare : isOutOfPlace && label && lacks("dates")));
    return verdicts.includes("unclear") || (isLabelled && this.#all.rows > 0) ? "unclear" : "data";
  }
}
