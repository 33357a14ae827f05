import { expect, test } from "vitest";
import { expandCommand } from "../src/index.ts";

test.each([
  ["Fix $ARGUMENTS, $1 first.", 'a "b c"', 'Fix a "b c", a first.'],
  ["$2 in $1", '"my file.js" rounding and tax', "rounding and tax in my file.js"],
  ["$1 for $5, $1.50 or $100", "a b", "a b for $5, $1.50 or $100"],
  ["It costs $5.", "now", "It costs $5.\n\nnow"],
  ["$1 $2", "$2 $&", "$2 $&"],
  ["Review.", "", "Review."],
])("%j with %j", (body, typed, prompt) => expect(expandCommand(body, typed)).toBe(prompt));
