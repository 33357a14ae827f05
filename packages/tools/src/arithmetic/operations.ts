import { Decimal } from "decimal.js";

/** Digits past these may be rounding noise, as in 1/3*3. */
export const TRUSTED_DIGITS = 90;
const LARGEST_FACTORIAL = 1000;

/** A fixed precision keeps every step small, whatever the input. */
export const Real = Decimal.clone({ precision: 100, toExpPos: TRUSTED_DIGITS, toExpNeg: -21 });

type Operation = (...operands: [Decimal, Decimal]) => Decimal;

export const CONSTANTS = new Map<string, Decimal>([
  ["pi", Real.acos(-1)],
  ["e", Real.exp(1)],
]);

export const OPERATORS = new Map<string, Operation>([
  ["+", (a, b) => withoutNoise(a.plus(b), a)],
  ["-", (a, b) => withoutNoise(a.minus(b), a)],
  ["*", (a, b) => a.times(b)],
  ["/", divide],
  ["%", remainder],
  ["^", (a, b) => a.pow(b)],
]);

export interface MathFunction {
  takes: [least: number, most: number];
  apply(first: Decimal, ...others: Decimal[]): Decimal;
}

export const FUNCTIONS = new Map<string, MathFunction>([
  ["sqrt", ofOne((x) => x.sqrt())],
  ["cbrt", ofOne((x) => x.cbrt())],
  ["abs", ofOne((x) => x.abs())],
  ["floor", ofOne((x) => trusted(x).floor())],
  ["ceil", ofOne((x) => trusted(x).ceil())],
  ["round", { takes: [1, 2], apply: round }],
  ["min", { takes: [1, Infinity], apply: (...all) => Real.min(...all) }],
  ["max", { takes: [1, Infinity], apply: (...all) => Real.max(...all) }],
  ["pow", { takes: [2, 2], apply: (x, power) => x.pow(power) }],
  ["exp", ofOne((x) => x.exp())],
  ["ln", ofOne((x) => x.ln())],
  ["log", { takes: [1, 2], apply: (x, base) => (base ? x.log(base) : x.ln()) }],
  ["log2", ofOne((x) => x.log(2))],
  ["log10", ofOne((x) => x.log(10))],
  ["sin", ofOne(sine)],
  ["cos", ofOne(cosine)],
  ["tan", ofOne((x) => divide(sine(x), cosine(x)))],
  ["asin", ofOne((x) => trusted(x).asin())],
  ["acos", ofOne((x) => trusted(x).acos())],
  ["atan", ofOne((x) => x.atan())],
  ["factorial", ofOne(factorial)],
]);

export function trusted(x: Decimal): Decimal {
  return x.toSignificantDigits(TRUSTED_DIGITS);
}

function ofOne(apply: (x: Decimal) => Decimal): MathFunction {
  return { takes: [1, 1], apply };
}

/** Zero where all that is left of an operand is its rounding noise, as in sqrt(2)^2 - 2 and sin(pi). */
function withoutNoise(result: Decimal, operand: Decimal): Decimal {
  return result.e < operand.e - TRUSTED_DIGITS ? new Real(0) : result;
}

function divide(a: Decimal, b: Decimal): Decimal {
  if (b.isZero()) throw new Error("division by zero");
  return a.div(b);
}

function remainder(a: Decimal, b: Decimal): Decimal {
  if (Math.max(a.e, divide(a, b).e) >= TRUSTED_DIGITS) {
    throw new Error(`a remainder is exact only for numbers of up to ${TRUSTED_DIGITS} digits`);
  }
  return trusted(a).mod(trusted(b));
}

function round(x: Decimal, places: Decimal = new Real(0)): Decimal {
  if (!places.isInteger() || places.abs().gt(TRUSTED_DIGITS)) {
    throw new Error(`round takes a whole number of places, up to ${TRUSTED_DIGITS}`);
  }
  return trusted(x).toNearest(Real.pow(10, places.neg()));
}

function sine(x: Decimal): Decimal {
  return withoutNoise(angle(x).sin(), x);
}

function cosine(x: Decimal): Decimal {
  return withoutNoise(angle(x).cos(), x);
}

function angle(x: Decimal): Decimal {
  if (x.abs().gt(1e30)) throw new Error("an angle is at most 1e30");
  return x;
}

function factorial(x: Decimal): Decimal {
  const n = trusted(x);
  if (!n.isInteger() || n.lt(0) || n.gt(LARGEST_FACTORIAL)) {
    throw new Error(`factorial takes a whole number from 0 to ${LARGEST_FACTORIAL}`);
  }
  let product = new Real(1);
  for (let factor = n.toNumber(); factor > 1; factor--) product = product.times(factor);
  return product;
}
