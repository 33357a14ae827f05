import { isObject } from "@coppice/protocol";
import { dereference, listOf, mapValues, mergeBranches, propertiesOf, type Schema, withNote } from "../tool-schema.ts";

/** Of OpenAPI's keywords, those that need no change. Gemini refuses the request for any that it does not know. */
const KEPT = new Set([
  ...["description", "title", "default", "pattern", "nullable"],
  ...["minimum", "maximum", "minLength", "maxLength", "minItems", "maxItems"],
]);
/** References are inlined, so a few that refer to each other could otherwise fill the context window. */
const MOST_REFERENCES = 200;

/** A portable schema in the subset of OpenAPI that Gemini's function declarations take. */
export function geminiSchema(root: Schema): Schema {
  let references = 0;

  function convert(given: unknown, within: unknown[]): Schema {
    if (!isObject(given)) return {};
    if (given.$ref) {
      if (within.includes(given.$ref) || ++references > MOST_REFERENCES) return { type: "object" };
      return convert(dereference(given, root), [...within, given.$ref]);
    }
    const { allOf, ...rest } = given;
    const parts = listOf(allOf).filter(isObject);
    if (parts.length === 1) return convert({ ...parts[0], ...rest }, within);
    if (parts.length > 1) {
      const refs = parts.flatMap(({ $ref }) => $ref ?? []);
      if (refs.some((ref) => within.includes(ref)) || ++references > MOST_REFERENCES) return { type: "object" };
      return convert(mergeBranches(given, root), [...within, ...refs]);
    }

    const kept = Object.fromEntries(Object.entries(given).filter(([key]) => KEPT.has(key)));
    const branches = Array.isArray(given.type)
      ? given.type.map((type) => ({ ...given, type, description: undefined }))
      : given.properties
        ? []
        : listOf(given.anyOf ?? given.oneOf).filter(isObject);
    if (branches.length === 0) return { ...kept, ...convertPlain(given, within) };
    const choices = branches.filter(({ type }) => type !== "null").map((branch) => convert(branch, within));
    const nullable = choices.length < branches.length && { nullable: true };
    return { ...(choices.length > 1 ? { anyOf: choices } : choices[0]), ...kept, ...nullable };
  }

  function convertPlain(schema: Schema, within: unknown[]): Schema {
    const values = ("const" in schema ? [schema.const] : listOf(schema.enum)).filter((value) => value !== null);
    const type = schema.type ?? (schema.properties ? "object" : values.length > 0 ? typeof values[0] : undefined);
    if (type === "array") return { type, items: convert(schema.items, within) };
    if (type === "object") {
      const properties = mapValues(propertiesOf(schema), (property) => convert(property, within));
      const required = listOf(schema.required).filter((name) => Object.hasOwn(properties, String(name)));
      return { type, properties, ...(required.length > 0 && { required }) };
    }
    if (values.length === 0) return { type };
    // Gemini allows `enum` only for strings.
    if (values.every((value) => typeof value === "string")) return { type: "string", enum: values };
    return withNote({ type, description: schema.description }, `One of ${JSON.stringify(values)}.`);
  }

  return convert(root, ["#"]);
}
