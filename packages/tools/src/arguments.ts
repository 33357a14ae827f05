import * as z from "zod";

/** Text that is handed to the system, which ends it at a NUL. The limit is a refinement to keep it out of the JSON Schema. */
export const SystemText = z
  .string()
  .refine((text) => text.length <= 4096, "Too long: at most 4096 characters")
  .refine((text) => !text.includes("\0"), "Must not contain a NUL character");

export const FilePath = SystemText.min(1)
  .refine((path) => !path.endsWith("/"), "Must name a file, but ends in / as a folder does")
  .describe("The file, relative to the workspace.");

/** Models often send null for an argument that they mean to leave out. They are still told the plain type. */
export function optional<Schema extends z.ZodType>(
  schema: Schema,
): z.ZodOptional<z.ZodType<z.output<Schema> | undefined>> {
  return z.preprocess((value) => value ?? undefined, schema.optional()).optional();
}

export const Database = z.string().max(4096).optional();

export const Sql = z
  .string()
  .refine((sql) => sql.length <= 100_000, "Too long: at most 100,000 characters")
  .refine((sql) => !sql.includes("\0"), "Must not contain a NUL character");
