import jsep from "jsep";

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
export function parse(expression: string): jsep.Expression {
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
