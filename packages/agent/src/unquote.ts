import { isNestedTooDeep, isObject, parseJson, type ToolCall, type ToolDefinition } from "@coppice/protocol";

type Fields = Record<string, unknown>;

const NUMBER = /^[-+]?(\d+(\.\d*)?|\.\d+)(e[-+]?\d+)?$/i;

function fieldOf(value: unknown, key: string): unknown {
  return value instanceof Object && Object.hasOwn(value, key) ? (value as Fields)[key] : undefined;
}

/** These schemas, and all that they refer to or are made of. */
function expand(schemas: unknown[], root: Fields): Fields[] {
  const found = new Set(schemas.filter(isObject));
  for (const { $ref, anyOf, oneOf, allOf } of found) {
    const target = typeof $ref === "string" && $ref.split("/").slice(1).reduce<unknown>(fieldOf, root);
    for (const part of [target, anyOf, oneOf, allOf].flat()) if (isObject(part)) found.add(part);
  }
  return [...found];
}

function allows(schema: Fields, value: unknown): boolean {
  if (Array.isArray(schema.enum)) return schema.enum.includes(value);
  if ("const" in schema) return schema.const === value;
  const types = [schema.type].flat();
  return (
    types.includes(Array.isArray(value) ? "array" : typeof value) ||
    (types.includes("integer") && Number.isInteger(value))
  );
}

function valueIn(quoted: string): unknown {
  const text = quoted.trim();
  if (/^(true|false)$/i.test(text)) return text.toLowerCase() === "true";
  // A larger number would lose digits, and so become a different id or value.
  if (NUMBER.test(text)) return Math.abs(Number(text)) <= Number.MAX_SAFE_INTEGER ? Number(text) : undefined;
  return /^[[{]/.test(text) && !isNestedTooDeep(text) ? parseJson(text) : undefined;
}

function unquote(value: unknown, given: unknown[], root: Fields): unknown {
  const schemas = expand(given, root);
  if (typeof value === "string") {
    if (!schemas.length || schemas.some((schema) => allows(schema, value))) return value;
    const meant = valueIn(value);
    return meant !== undefined && schemas.some((schema) => allows(schema, meant)) ? unquote(meant, given, root) : value;
  }
  if (Array.isArray(value)) {
    return value.map((item, index) => {
      const schemaOfItem = ({ prefixItems, items }: Fields): unknown =>
        fieldOf(prefixItems ?? (Array.isArray(items) && items), String(index)) ?? items;
      return unquote(item, schemas.map(schemaOfItem), root);
    });
  }
  return isObject(value) ? unquoteFields(value, schemas, root) : value;
}

function unquoteFields(fields: Fields, schemas: Fields[], root: Fields): Fields {
  const entries = Object.entries(fields).map(([key, value]) => {
    const own = schemas.map(({ properties, additionalProperties }) => fieldOf(properties, key) ?? additionalProperties);
    return [key, unquote(value, own, root)];
  });
  return Object.fromEntries(entries);
}

/**
 * Models often quote numbers, booleans, lists and objects. This unquotes each value where the tool's schema allows the
 * parsed value but not a string. It runs before validation and the permission check, so both see what will run.
 */
export function unquoteArguments(args: ToolCall["arguments"], { parameters }: ToolDefinition): ToolCall["arguments"] {
  return unquoteFields(args, expand([parameters], parameters), parameters);
}
