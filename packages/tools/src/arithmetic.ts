import { messageOf } from "@coppice/protocol";
import { Decimal } from "decimal.js";
import jsep from "jsep";

/** Digits past these may be rounding noise, as in 1/3*3. */
const TRUSTED_DIGITS = 90;
const LARGEST_FACTORIAL = 1000;

/** Far below the library's own limit: some of its series never end once a step inside them overflows. */
const LARGEST_EXPONENT = 1_000_000;
const ROUNDED_DIGITS = 20;
/** A result with at most this many digits is exact, and not a rounded one that happens to end in zeros. */
const EXACT_DIGITS = TRUSTED_DIGITS - 10;

/** A fixed precision keeps every step small, whatever the input. */
const Real = Decimal.clone({ precision: 100, toExpPos: TRUSTED_DIGITS, toExpNeg: -21 });

type Operation = (...operands: [Decimal, Decimal]) => Decimal;

const CONSTANTS = new Map<string, Decimal>([
  ["pi", Real.acos(-1)],
  ["e", Real.exp(1)],
]);

const OPERATORS = new Map<string, Operation>([
  ["+", (a, b) => withoutNoise(a.plus(b), a)],
  ["-", (a, b) => withoutNoise(a.minus(b), a)],
  ["*", (a, b) => a.times(b)],
  ["/", divide],
  ["%", remainder],
  ["^", (a, b) => a.pow(b)],
]);

interface MathFunction {
  takes: [least: number, most: number];
  apply(first: Decimal, ...others: Decimal[]): Decimal;
}

const FUNCTIONS = new Map<string, MathFunction>([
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

function trusted(x: Decimal): Decimal {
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

const SIGNS: Record<string, string> = { "×": "*", "·": "*", "⋅": "*", "÷": "/", "−": "-", "–": "-", "⁄": "/", π: "pi" };

jsep.addBinaryOp("^", 11, true);

// As in JavaScript, jsep binds a sign tighter than a power. In arithmetic -2^2 is -(2^2).
jsep.hooks.add("gobble-token", function (env) {
  if (this.char !== "-") return;
  this.index++;
  env.node = { type: "UnaryExpression", operator: "-", argument: gobblePower(this), prefix: true };
});

function gobblePower(parser: jsep.HookScope): jsep.Expression {
  const left = parser.gobbleToken() || parser.throwError("Expected a number");
  parser.gobbleSpaces();
  if (parser.char !== "^") return left;
  parser.index++;
  return { type: "BinaryExpression", operator: "^", left, right: gobblePower(parser) };
}

/** The syntax tree of an expression, which may use full-width and typeset signs. */
function parse(expression: string): jsep.Expression {
  const plain = expression
    // Normalising alone would turn 2³ into 23, and 1½ into 11/2.
    .replace(/⁻?[⁰¹²³⁴-⁹]+/g, "^($&)")
    .replace(/[¼-¾⅐-⅞]/g, "($&)")
    .normalize("NFKC")
    .replace(/./g, (sign) => SIGNS[sign] ?? sign)
    .replaceAll("**", "^")
    .replace(/(?<![\w.])(\d+)!(?![!=])/g, "factorial($1)")
    .replace(/=\s*$/, "");
  return jsep(plain);
}

export function calculate(expression: string): string {
  try {
    const result = trusted(evaluate(parse(expression)));
    const isExact = result.precision() <= EXACT_DIGITS || (result.isInteger() && result.e < TRUSTED_DIGITS - 1);
    if (isExact) return result.toString();
    if (result.e >= TRUSTED_DIGITS - 1) return result.toExponential(ROUNDED_DIGITS - 1);
    return result.toSignificantDigits(Math.max(ROUNDED_DIGITS, result.e + 5)).toString();
  } catch (error) {
    throw new Error(`Cannot calculate that: ${messageOf(error)}.`, { cause: error });
  }
}

function evaluate(node: jsep.Expression): Decimal {
  const value = valueAt(node as jsep.CoreExpression);
  if (value.isNaN()) throw new Error("the result is not a real number");
  if (!value.isFinite() || value.e > LARGEST_EXPONENT) throw new Error("the result is infinite or too large");
  if (value.e < -LARGEST_EXPONENT) throw new Error("the result is too close to zero");
  return value;
}

function valueAt(node: jsep.CoreExpression): Decimal {
  if (node.type === "Literal" && typeof node.value === "number") return new Real(node.raw).toSignificantDigits();
  if (node.type === "Identifier") return lookUp(CONSTANTS, "constant", node.name);
  if (node.type === "UnaryExpression" && node.operator === "-") return evaluate(node.argument).neg();
  if (node.type === "UnaryExpression" && node.operator === "+") return evaluate(node.argument);
  if (node.type === "BinaryExpression") {
    return lookUp(OPERATORS, "operator", node.operator)(evaluate(node.left), evaluate(node.right));
  }
  if (node.type === "CallExpression" && node.callee.type === "Identifier") {
    const name = String(node.callee.name);
    const { takes, apply } = lookUp(FUNCTIONS, "function", name);
    const [first, ...others] = node.arguments.map(evaluate);
    const count = node.arguments.length;
    if (!first || count < takes[0] || count > takes[1]) throw new Error(`${name} got the wrong number of arguments`);
    return apply(first, ...others);
  }
  throw new Error("give one arithmetic expression, with * for every product, and no units or thousands separators");
}

function lookUp<Value>(table: Map<string, Value>, kind: string, name: string): Value {
  const value = table.get(name.toLowerCase());
  if (!value) throw new Error(`there is no ${kind} ${name}. The ${kind}s are ${[...table.keys()].join(" ")}`);
  return value;
}
