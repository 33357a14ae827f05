import fc from "fast-check";
import { expect, test } from "vitest";
import { fixture } from "./fixture.ts";

const calculate = async (expression: string) => (await fixture()).text("calculator", { expression });

test.each([
  ["0.1+0.2", "0.3"],
  ["(38+42)*5/3", "133.33333333333333333"],
  ["2^100", "1267650600228229401496703205376"],
  ["10^30/3", "333333333333333333333333333333.3333"],
  ["2^1000", "1.0715086071862673209e+301"],
  ["2**3^2", "512"],
  ["-2^2", "-4"],
  ["(-2)^2 - -2^-1", "4.5"],
  ["2^-1*4", "2"],
  ["-7 % 3", "-1"],
  ["-0", "0"],
  ["1e3 + .5", "1000.5"],
  ["sqrt(2)^2 - 2", "0"],
  ["floor(1/3*3)", "1"],
  ["round(1.005, 2) + round(1250, -2)", "1301.01"],
  ["sin(pi) + cos(PI/2) + tan(π/4)", "1"],
  ["log(8, 2) + log10(1000) + ln(e)", "7"],
  ["atan(1e999999) * 2 / pi", "1"],
  ["max(1, 5!, 3)", "120"],
  ["（１２＋３）×４÷５－２＝", "10"],
  ["2³ + 10⁻¹ + ½", "8.6"],
])("%s is %s", async (expression, result) => {
  expect(await calculate(expression)).toBe(result);
});

test.each([
  ["1/0", "division by zero"],
  ["tan(pi/2)", "division by zero"],
  ["sqrt(-1)", "not a real number"],
  ["9^9^9^9", "too large"],
  ["99999999!", "factorial takes"],
  ["7^200 % 13", "exact only"],
  ["sin(1e999)", "at most"],
  ["sqrt(1,000)", "number of arguments"],
  ["1,000 + 1", "thousands separators"],
  ["1 000", "thousands separators"],
  ["1½", "Cannot calculate"],
  ["200 * 15%", "Expected expression after %"],
  ["(1+2", "Unclosed ("],
  ["process.exit(1)", "one arithmetic expression"],
  ["constructor(1)", "no function constructor"],
  ["1 << 2", "no operator <<"],
])("%s is refused", async (expression, cause) => {
  await expect(calculate(expression)).rejects.toThrow(cause);
});

test("agrees with BigInt on whole numbers", async () => {
  const { text } = await fixture();
  const whole = fc.bigInt({ min: -(10n ** 40n), max: 10n ** 40n });
  await fc.assert(
    fc.asyncProperty(whole, whole, whole, fc.bigInt({ min: 1n, max: 10n ** 20n }), async (a, b, c, d) => {
      expect(await text("calculator", { expression: `${a} * ${b} - ${c} % ${d}` })).toBe(String(a * b - (c % d)));
    }),
  );
});
