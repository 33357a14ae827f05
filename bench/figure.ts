export interface Figure {
  name: string;
  unit: string;
  value: number;
  /** What the value is held against, measured in the same run. */
  floor?: number;
  /** The most allowed: for the ratio if there is a floor, else for the value. Without one it is only reported. */
  limit?: number;
  /** What each peer took for the same work in the same run, in the same unit. */
  peers?: Record<string, number>;
}

/** What each `*.bench.ts` exports as `measure`. */
export type Benchmark = () => Promise<Figure[]>;

export function median(values: readonly number[]): number {
  return values.toSorted((a, b) => a - b)[Math.floor(values.length / 2)] ?? Number.NaN;
}

export async function timed(work: () => unknown): Promise<number> {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

export function isMet({ value, floor = 1, limit = Infinity }: Figure): boolean {
  return value / floor <= limit;
}

function format(number: number): string {
  return number.toLocaleString("en", { maximumFractionDigits: number < 10 ? 2 : 0 });
}

export function cellsOf(figure: Figure): string[] {
  const { name, unit, value, floor, limit, peers = {} } = figure;
  const amount = (number: number): string => `${format(number)} ${unit}`;
  const comparison = floor === undefined ? ["", ""] : [amount(floor), format(value / floor)];
  const verdict =
    limit === undefined ? ["", ""] : [(floor === undefined ? amount : format)(limit), isMet(figure) ? "met" : "missed"];
  const others = Object.entries(peers).map(
    ([peer, theirs]) => `${peer} ${floor === undefined ? amount(theirs) : `${format(theirs / floor)} x`}`,
  );
  return [name, amount(value), ...comparison, ...verdict, others.join("; ")];
}
