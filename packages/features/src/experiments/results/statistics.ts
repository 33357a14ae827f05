import { sumOf } from "@coppice/protocol";

// All statistics are over cases: each case gives one pass rate, however often it was repeated.

export type Interval = [low: number, high: number];

const Z = 1.959964;
/** The 97.5% points of Student's t for 1 to 3 degrees of freedom, where the series below is too far off. */
const SMALL_T = [12.706, 4.303, 3.182];

function tFor(degrees: number): number {
  const series = (Z ** 3 + Z) / (4 * degrees) + (5 * Z ** 5 + 16 * Z ** 3 + 3 * Z) / (96 * degrees ** 2);
  return SMALL_T[degrees - 1] ?? Z + series + (3 * Z ** 7 + 19 * Z ** 5 + 17 * Z ** 3 - 15 * Z) / (384 * degrees ** 3);
}

export function meanOf(values: readonly number[]): number {
  return values.length ? sumOf(values) / values.length : 0;
}

/**
 * Wilson's interval with the correction for continuity. No rate between 0 and 1 varies more than a single pass or fail
 * does, so it holds for repeated cases too, and is then wider than it need be.
 */
export function rateInterval(rate: number, count: number): Interval {
  if (!count) return [0, 1];
  const bound = (sign: 1 | -1): number => {
    const shifted = rate + sign / (2 * count);
    if (shifted <= 0 || shifted >= 1) return sign > 0 ? 1 : 0;
    const spread = Z * Math.sqrt((shifted * (1 - shifted)) / count + Z ** 2 / (4 * count ** 2));
    return (shifted + Z ** 2 / (2 * count) + sign * spread) / (1 + Z ** 2 / count);
  };
  return [bound(-1), bound(1)];
}

/**
 * For the mean of the cases' differences. As in Bonett and Price's interval for paired proportions, one case that got
 * better and one that got worse are added, so that a few cases that happen to agree do not look certain.
 * It is corrected for continuity too.
 */
export function differenceInterval(differences: readonly number[]): Interval {
  if (differences.length < 2) return [-1, 1];
  const padded = [...differences, 1, -1];
  const mean = meanOf(padded);
  const variance = meanOf(padded.map((difference) => (difference - mean) ** 2));
  const margin = tFor(differences.length - 1) * Math.sqrt(variance / padded.length) + 1 / (2 * padded.length);
  const seen = meanOf(differences);
  return [Math.max(-1, Math.min(seen, mean - margin)), Math.min(1, Math.max(seen, mean + margin))];
}

export function verdictOf([low, high]: Interval): "better" | "worse" | "unclear" {
  return low > 0 ? "better" : high < 0 ? "worse" : "unclear";
}
