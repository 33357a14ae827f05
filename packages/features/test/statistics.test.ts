import { expect, test } from "vitest";
import { differenceInterval, meanOf, rateInterval, verdictOf } from "../src/experiments/results/statistics.ts";

const EXPERIMENTS = 2000;

/** Mulberry32. */
function seeded(seed: number) {
  let state = seed;
  return () => {
    state = (state + 0x6d2b79f5) | 0;
    let mixed = Math.imul(state ^ (state >>> 15), state | 1);
    mixed ^= mixed + Math.imul(mixed ^ (mixed >>> 7), mixed | 61);
    return ((mixed ^ (mixed >>> 14)) >>> 0) / 2 ** 32;
  };
}

/** How a case's chances of passing with two variants are drawn, and their means over all cases. */
const WORLDS: Record<string, { draw(random: () => number): [number, number]; means: [number, number] }> = {
  "every case is a coin": { draw: () => [0.5, 0.5], means: [0.5, 0.5] },
  "nearly all pass": { draw: () => [0.97, 0.97], means: [0.97, 0.97] },
  "cases differ in difficulty": { draw: (random) => Array(2).fill(random()), means: [0.5, 0.5] },
  "each variant has its own lucky cases": { draw: (random) => (random() < 0.5 ? [1, 0] : [0, 1]), means: [0.5, 0.5] },
  "one gains a little on most and loses much on few": {
    draw: (random) => (random() < 0.9 ? [0.5, 0.6] : [0.95, 0.05]),
    means: [0.545, 0.545],
  },
  "the second mends a third of the cases": {
    draw: (random) => (random() < 1 / 3 ? [0, 1] : [0.7, 0.7]),
    means: [1.4 / 3, 2.4 / 3],
  },
  "the second mends a rare case": { draw: (random) => (random() < 0.05 ? [0, 1] : [1, 1]), means: [0.95, 1] },
};

function simulate({ draw, means }: (typeof WORLDS)[string], cases: number, repeats: number) {
  const random = seeded(Number(process.env.SEED ?? 1) + cases * 100 + repeats);
  const rateAt = (chance: number) => meanOf(Array.from({ length: repeats }, () => Number(random() < chance)));
  const covers = ([low, high], value: number) => Number(low <= value + 1e-9 && value - 1e-9 <= high);
  const shares = { different: 0, rateCovered: 0, differenceCovered: 0 };
  for (let count = 0; count < EXPERIMENTS; count++) {
    const rates = Array.from({ length: cases }, () => draw(random).map(rateAt));
    const interval = differenceInterval(rates.map(([first, second]) => second - first));
    shares.different += Number(verdictOf(interval) !== "unclear") / EXPERIMENTS;
    shares.differenceCovered += covers(interval, means[1] - means[0]) / EXPERIMENTS;
    shares.rateCovered += covers(rateInterval(meanOf(rates.map(([first]) => first)), cases), means[0]) / EXPERIMENTS;
  }
  return shares;
}

test.each([5, 20, 100])(
  "with %i cases, equal variants are called different at most 6% of the time, and intervals cover",
  (cases) => {
    for (const [name, world] of Object.entries(WORLDS)) {
      for (const repeats of [1, 5]) {
        const { different, rateCovered, differenceCovered } = simulate(world, cases, repeats);
        const where = `${name}, ${repeats} repeats`;
        if (world.means[0] === world.means[1]) expect(different, where).toBeLessThanOrEqual(0.06);
        expect(Math.min(rateCovered, differenceCovered), where).toBeGreaterThanOrEqual(0.94);
      }
    }
  },
);

test("a real gain is found once there are enough cases, so the intervals are not simply wide", () => {
  const world = WORLDS["the second mends a third of the cases"];
  expect(simulate(world, 20, 5).different).toBeGreaterThan(0.5);
  expect(simulate(world, 100, 1).different).toBeGreaterThan(0.95);
  // Newcombe's example of 81 in 263, for this method.
  expect(rateInterval(81 / 263, 263).map((end) => end.toFixed(4))).toEqual(["0.2535", "0.3682"]);
  expect([5, 6].map((count) => verdictOf(differenceInterval(Array(count).fill(1))))).toEqual(["unclear", "better"]);
});
