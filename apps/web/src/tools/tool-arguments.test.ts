import { expect, test } from "vitest";
import { argumentsOf } from "./tool-arguments.ts";

test("names choices, lists and nested arguments, and takes a schema it cannot read as any", () => {
  const edit = { type: "object", properties: { old: { type: ["string", "null"] } }, required: ["old"] };
  const properties = { mode: { enum: ["a", "b"], default: "a" }, edits: { type: "array", items: edit }, odd: true };
  expect(argumentsOf({ properties, required: ["edits"] })).toEqual([
    { name: "mode", type: '"a" | "b"', isRequired: false, default: '"a"' },
    { name: "edits", type: "list of object", isRequired: true },
    { name: "edits[].old", type: "string | null", isRequired: true },
    { name: "odd", type: "any", isRequired: false },
  ]);
});
