// Turns a zod schema into a Markdown table of its fields.
import * as z from "zod";

type Schema = z.core.JSONSchema.JSONSchema;

export const code = (text: unknown): string => `\`${text}\``;

/** Stars count only outside code. */
const escaped = (cell: string): string =>
  cell.replace(/`[^`]*`|\*/g, (found) => (found === "*" ? "\\*" : found)).replaceAll("|", "\\|");

export function table(heads: string[], rows: string[][]): string {
  const line = (cells: string[]): string => `| ${cells.map(escaped).join(" | ")} |`;
  return [heads, heads.map(() => "---"), ...rows].map(line).join("\n");
}

export function jsonSchemaOf(schema: z.ZodType): Schema {
  return z.toJSONSchema(schema, { io: "input", unrepresentable: "any" });
}

const asSchema = (value: unknown): Schema => (value && typeof value === "object" ? (value as Schema) : {});

/** The members of a union, without `null`. Any other schema is its own only member. */
export function membersOf(schema: Schema): Schema[] {
  const members = schema.anyOf ?? schema.oneOf;
  return members ? members.flatMap(membersOf).filter(({ type }) => type !== "null") : [schema];
}

function typeOf(schema: Schema): string {
  const names = membersOf(schema).flatMap((member) => {
    const values = member.enum ?? ("const" in member ? [member.const] : undefined);
    if (values) return values.map(code);
    return member.type === "array" ? `list of ${typeOf(asSchema(member.items))}` : (member.type ?? "any");
  });
  return [...new Set(names)].join(", ");
}

function meaningOf(schema: Schema): string {
  const description = schema.description ?? membersOf(schema).find((member) => member.description)?.description ?? "";
  const isShown = ["number", "string"].includes(typeof schema.default) && schema.default !== "";
  // A default that depends on the machine is told in the description.
  return isShown && !description.includes("Default:")
    ? `${description} Default: ${code(schema.default)}.`.trim()
    : description;
}

/** A row for each field, down to `depth` levels of objects. One that may be left out ends in `?`. */
export function fieldRows(schema: Schema, depth = 1, prefix = ""): string[][] {
  const rows = membersOf(schema).flatMap((member): string[][] => {
    if (member.items) return fieldRows(asSchema(member.items), depth, prefix.replace(/\.?$/, "[]."));
    if (!member.properties && member.propertyNames)
      return fieldRows(asSchema(member.additionalProperties), depth, `${prefix}<name>.`);
    return Object.entries(member.properties ?? {}).flatMap(([name, value]) => {
      const field = asSchema(value);
      const row = [
        code(`${prefix}${name}${member.required?.includes(name) ? "" : "?"}`),
        typeOf(field),
        meaningOf(field),
      ];
      return [row, ...(depth > 1 ? fieldRows(field, depth - 1, `${prefix}${name}.`) : [])];
    });
  });
  return [...new Map(rows.map((row) => [row.join(), row])).values()];
}

export function fieldTable(rows: string[][], head = "Field"): string {
  return rows.length ? table([head, "Type", "Meaning"], rows) : "";
}

/** A section for each member of a union that `type` tells apart, without the fields in `common`. */
export function typeSections(union: z.ZodType, common: string[]): string[] {
  return membersOf(jsonSchemaOf(union)).flatMap((member) => [
    `### ${code(asSchema(member.properties?.type).const)}`,
    member.description ?? "",
    fieldTable(fieldRows(member).filter(([name]) => !["type", ...common].map(code).includes(name ?? ""))),
  ]);
}
