// The values that simple arithmetic gives from some numbers. It accepts a lot, since the worst mistake is to call a
// correct figure unsupported.
import { addTo, sumOf } from "@coppice/protocol";
import { numbersIn } from "./figures.ts";

const MOST_ROWS = 2000;
const MOST_COLUMNS = 12;
const MOST_IN_SUBSETS = 8;
const MOST_IN_TRIPLES = 4;

function cellsOf(line: string): string[] {
  const separator = [/[|\t]/, /;/, /,(?! )(?=(?:[^"]*"[^"]*")*[^"]*$)/].find((each) => each.test(line));
  const isOneAmount = /^[^,]*[ $€£]\d{1,3}(?:,\d{3})+[^,]*$/.test(line);
  return line.split(separator && !isOneAmount ? separator : /\s+/).slice(0, MOST_COLUMNS);
}

/** The sums and means of a text's numbers: of all, of each column, of two columns' products, and of each group of rows. */
export function totalsIn(text: string): { whole: number[]; ofGroups: number[] } {
  const columns = new Map<string, number[]>();
  for (const line of text.replace(/\}, ?\{/g, "\n").split("\n", MOST_ROWS)) {
    const cells = cellsOf(line.slice(0, 300).trim());
    const values = cells.map((cell) => (numbersIn(cell).at(-1) ?? Number.NaN) * (/(?<![\w-])-\d/.test(cell) ? -1 : 1));
    const labels = [
      "",
      ...cells
        .filter((cell) => !/^\W*[\d.,]*\W*$/.test(cell))
        .map((cell) => cell.replace(/(?<=\d{4}-\d\d)-\d\d.*/, "")),
    ];
    const numbers = values.filter(Number.isFinite);
    const amounts = numbers.flatMap((number, at) => [
      [`${at - numbers.length}`, number] as const,
      ...numbers.slice(at + 1, at + 3).map((other, gap) => [`${at - numbers.length}*${gap}`, number * other] as const),
    ]);
    for (const label of labels) for (const [column, amount] of amounts) addTo(columns, `${column} ${label}`, amount);
    for (const number of numbersIn(line.slice(0, 20_000))) addTo(columns, "all ", number);
  }
  const totals = (isWhole: boolean): number[] =>
    [...columns].flatMap(([key, numbers]) => {
      const sum = Math.abs(sumOf(numbers));
      return key.endsWith(" ") !== isWhole
        ? []
        : numbers.length > 1
          ? [sum, sum / numbers.length, numbers.length]
          : sum;
    });
  return { whole: totals(true), ofGroups: totals(false) };
}

/** Whether one step of arithmetic on two of the numbers, or more steps on the first few, gives a value that `fits`. */
export function yields(numbers: readonly number[], hasRates: boolean, fits: (value: number) => boolean): boolean {
  for (const [at, a] of numbers.entries()) {
    // The complement of a fraction or a percentage.
    if (fits(1 - a) || fits(100 - a)) return true;
    for (const [other, b] of numbers.entries()) {
      if (at === other) continue;
      if (fits(a + b) || fits(a - b) || fits(a * b) || fits(a / b) || fits((a + b) / 2)) return true;
      // A relative change, a share of a total, and a percentage of a number, alone, added or subtracted.
      if (fits(Math.abs(a - b) / b) || fits(a / (a + b))) return true;
      const part = b < 1 ? a * b : hasRates && b <= 100 ? (a * b) / 100 : Number.NaN;
      if (fits(part) || fits(a + part) || fits(a - part)) return true;
      const thirds = Math.max(at, other) < MOST_IN_TRIPLES ? numbers.slice(0, MOST_IN_TRIPLES) : [];
      if (thirds.some((c) => c !== a && c !== b && [a * b + c, (a + b) * c, a * b * c].some(fits))) return true;
    }
  }
  let sums = [0];
  for (const number of numbers.slice(0, MOST_IN_SUBSETS)) sums = [...sums, ...sums.map((sum) => sum + number)];
  return sums.some(fits);
}
