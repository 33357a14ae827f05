import { isDeepStrictEqual } from "node:util";
import { addTo, isObject } from "@coppice/protocol";

export type Schema = Record<string, unknown>;

const SCHEMA_MAPS = ["properties", "patternProperties", "$defs", "definitions"];
const SCHEMA_LISTS = ["anyOf", "oneOf", "allOf", "prefixItems"];
/** OpenAI and Anthropic refuse the whole request if one tool has any of these at the top of its schema. */
const REFUSED_AT_TOP = ["anyOf", "oneOf", "allOf", "enum", "const", "not"];
const MOST_NESTED_BRANCHES = 4;

export function listOf(value: unknown): unknown[] {
  return Array.isArray(value) ? value : [];
}

export function propertiesOf({ properties }: Schema): Schema {
  return isObject(properties) ? properties : {};
}

export function mapValues(map: Schema, change: (value: unknown) => unknown): Schema {
  return Object.fromEntries(Object.entries(map).map(([name, value]) => [name, change(value)]));
}

export function omit(map: Schema, keys: readonly string[]): Schema {
  return Object.fromEntries(Object.entries(map).filter(([key]) => !keys.includes(key)));
}

export function withNote(schema: Schema, note: string): Schema {
  return note ? { ...schema, description: [schema.description, note].filter(Boolean).join(" ") } : schema;
}

/** Puts the part of `root` that `$ref` points at in its place. */
export function dereference({ $ref, ...rest }: Schema, root: Schema): Schema {
  if (typeof $ref !== "string" || !$ref.startsWith("#")) return rest;
  let target: unknown = root;
  for (const step of $ref.split("/").slice(1)) {
    const key = step.replaceAll("~1", "/").replaceAll("~0", "~");
    target = typeof target === "object" && target !== null ? Reflect.get(target, key) : undefined;
  }
  return { ...(isObject(target) && target), ...rest };
}

function anyOf(schemas: unknown[]): unknown {
  const distinct = schemas.filter((schema, at) => !schemas.slice(0, at).some((one) => isDeepStrictEqual(one, schema)));
  return distinct.length > 1 ? { anyOf: distinct } : (distinct[0] ?? {});
}

/** Rewrites the forms of older drafts, which Anthropic refuses, and the short forms that other servers cannot read. */
function normalize(given: unknown): Schema {
  if (!isObject(given)) return {};
  const schema = omit(given, ["$schema", "additionalItems"]);
  if (Array.isArray(schema.items)) Object.assign(schema, { prefixItems: schema.items, items: undefined });
  if (!Array.isArray(schema.required)) delete schema.required;
  for (const [exclusive, bound] of [
    ["exclusiveMinimum", "minimum"],
    ["exclusiveMaximum", "maximum"],
  ] as const) {
    if (typeof schema[exclusive] === "boolean") schema[exclusive] = schema[exclusive] ? schema[bound] : undefined;
  }
  for (const key of SCHEMA_MAPS) {
    const map = schema[key];
    if (!isObject(map)) continue;
    // `false` forbids a property, so the model is not told of it.
    const forbidden = Object.keys(map).filter((name) => map[name] === false);
    schema[key] = mapValues(omit(map, forbidden), normalize);
  }
  for (const key of SCHEMA_LISTS) if (key in schema) schema[key] = listOf(schema[key]).map(normalize);
  if (isObject(schema.additionalProperties)) schema.additionalProperties = normalize(schema.additionalProperties);
  // OpenAI wants `items` for every array.
  if (isObject(schema.items)) schema.items = normalize(schema.items);
  else if ([schema.type].flat().includes("array")) schema.items = anyOf(listOf(schema.prefixItems));
  return schema;
}

/** Such as `kind = "file", path`. */
function describeBranch(branch: Schema): string {
  const properties = propertiesOf(branch);
  const described = listOf(branch.required).map((name) => {
    const property = properties[String(name)];
    return isObject(property) && "const" in property ? `${name} = ${JSON.stringify(property.const)}` : name;
  });
  return described.join(", ");
}

/** One object with the properties of every branch. Which of them go together is said in its description. */
export function mergeBranches(given: Schema, root: Schema, depth = 0): Schema {
  const schema = dereference(given, root);
  const branchesOf = (key: string): Schema[] =>
    (depth < MOST_NESTED_BRANCHES ? listOf(schema[key]) : [])
      .filter(isObject)
      .map((branch) => mergeBranches(branch, root, depth + 1));
  const parts = [schema, ...branchesOf("allOf")];
  const choices = [...branchesOf("anyOf"), ...branchesOf("oneOf")];

  const variants = new Map<string, unknown[]>();
  for (const [name, property] of choices.flatMap((choice) => Object.entries(propertiesOf(choice)))) {
    addTo(variants, name, property);
  }
  const properties = new Map(parts.flatMap((part) => Object.entries(propertiesOf(part))));
  for (const [name, each] of variants) if (!properties.has(name)) properties.set(name, anyOf(each));

  const inEveryChoice = listOf(choices[0]?.required).filter((name) =>
    choices.every((choice) => listOf(choice.required).includes(name)),
  );
  const required = [...new Set([...parts.flatMap((part) => listOf(part.required)), ...inEveryChoice])];
  const sets = choices.map(describeBranch);
  const merged = {
    ...omit(schema, REFUSED_AT_TOP),
    type: "object",
    properties: Object.fromEntries(properties),
    ...(required.length > 0 && { required }),
  };
  const hasSets = sets.length > 1 && sets.every(Boolean);
  return withNote(merged, hasSets ? `Give one of these sets of arguments: (${sets.join(") or (")}).` : "");
}

/** The same tools go with every request. */
const portableSchemas = new WeakMap<Schema, Schema>();

/**
 * A tool's schema in a form that every provider takes. It may allow more than the original does: arguments are still
 * checked against that.
 */
export function portableSchema(parameters: Schema): Schema {
  let portable = portableSchemas.get(parameters);
  if (!portable) {
    const root = normalize(parameters);
    portable = mergeBranches(root, root);
    portableSchemas.set(parameters, portable);
  }
  return portable;
}
