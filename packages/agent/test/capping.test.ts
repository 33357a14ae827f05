import fc from "fast-check";
import { expect, test } from "vitest";
import { capResult, capsOf, textResult } from "../src/tool-outcome.ts";

test("a cut result tells a limit that cuts the whole one in the same way", () => {
  const units = fc.string({ unit: fc.constantFrom("a", "é", "€", "🌳", "\n"), minLength: 1 });
  const holds = (unit: string, limit: number) => {
    const whole = textResult(unit.repeat(3000));
    const cut = capResult(whole, limit);
    expect(capsOf(whole)).toEqual([]);
    expect(capsOf(cut).map((cap) => capResult(whole, cap))).toContainEqual(cut);
  };
  fc.assert(fc.property(units, fc.integer({ min: 1000, max: 2999 }), holds), { seed: 7 });
});
