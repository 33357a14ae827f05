import { isObject, parseJson } from "@coppice/protocol";
import { Schema } from "./tool-arguments.ts";

/** One argument as it is typed. Every kind but `text` is entered as JSON. */
export interface ArgumentField {
  name: string;
  kind: "text" | "number" | "json";
  choices?: unknown[];
  isRequired: boolean;
  description?: string;
  default?: unknown;
}

export type Typed = Record<string, string>;

export function fieldsOf(parameters: unknown): ArgumentField[] {
  const { properties = {}, required = [] } = Schema.parse(parameters);
  return Object.entries(properties).map(([name, value]) => {
    const schema = Schema.parse(value);
    const variants = (schema.anyOf ?? [value]).map((variant) => Schema.parse(variant));
    const [type, other] = variants.flatMap((variant) => variant.type ?? "any").filter((each) => each !== "null");
    const only = other ? undefined : type;
    const choices = only === "boolean" ? [true, false] : other ? undefined : variants[0]?.enum;
    const kind = only === "string" && !choices ? "text" : only === "number" || only === "integer" ? "number" : "json";
    const { description, default: fallback } = schema;
    return { name, kind, choices, isRequired: required.includes(name), description, default: fallback };
  });
}

/** An empty field is left out, unless it is a text that is required. */
export function argumentsFrom(fields: readonly ArgumentField[], typed: Typed): Record<string, unknown> {
  const entries = fields.flatMap(({ name, kind, isRequired }) => {
    const text = typed[name] ?? "";
    if (kind === "text") return text || isRequired ? [[name, text]] : [];
    if (!text.trim()) return [];
    // An input method may type full-width digits.
    const value = kind === "number" ? Number(text.normalize("NFKC")) : parseJson(text);
    if (kind === "number" && !Number.isFinite(value)) throw new Error(`${name} must be a number, such as 12.5.`);
    if (value === undefined) throw new Error(`${name} must be JSON, such as ["a", "b"] or {"a": 1}.`);
    return [[name, value]];
  });
  return Object.fromEntries(entries);
}

export function argumentsFromJson(text: string): Record<string, unknown> {
  const value = parseJson(text);
  if (isObject(value)) return value;
  throw new Error('The arguments must be a JSON object, such as {"path": "notes.txt"}.');
}

/** The form that gives exactly these arguments. Throws if there is none, so that nothing is dropped in silence. */
export function typedFrom(fields: readonly ArgumentField[], args: Record<string, unknown>): Typed {
  const entries = Object.entries(args).map(([name, value]) => {
    const field = fields.find((each) => each.name === name);
    if (!field) throw new Error(`The form has no field for ${name}. Remove it, or go on in JSON.`);
    if (!canHold(field, value))
      throw new Error(`The form cannot hold that value of ${name}. Change it, or go on in JSON.`);
    return [name, field.kind === "text" ? String(value) : JSON.stringify(value)];
  });
  return Object.fromEntries(entries);
}

function canHold({ kind, choices, isRequired }: ArgumentField, value: unknown): boolean {
  if (choices) return choices.some((choice) => JSON.stringify(choice) === JSON.stringify(value));
  if (kind === "text") return typeof value === "string" && (value !== "" || isRequired);
  return kind === "json" || typeof value === "number";
}
