import { describeProblems, type ToolDefinition } from "@coppice/protocol";
import { createJiti } from "jiti";
import * as z from "zod";

interface OwnToolContext {
  workspace: string;
  signal: AbortSignal;
  onOutput(text: unknown): void;
}

type Execute = (args: unknown, context: OwnToolContext) => unknown;

export interface LoadedTool {
  definition: ToolDefinition;
  execute: Execute;
}

const SCHEMA_HINT = 'must be z.object({ … }), or a JSON Schema with type: "object"';

/** What other frameworks call it. */
const SCHEMA_ALIASES = ["parameters", "inputSchema", "input_schema", "args"];

const OwnTool = z.strictObject({
  name: z.string().regex(/^[\w-]{1,64}$/, "must be 1 to 64 of the characters A-Z a-z 0-9 _ -"),
  description: z.string().trim().min(1, "must tell the model what the tool does"),
  schema: z.custom<z.ZodType | Record<string, unknown>>((value) => value instanceof Object, SCHEMA_HINT),
  readOnly: z.boolean().default(false),
  execute: z.custom<Execute>((value) => typeof value === "function", "must be a function"),
});

/** Runs the file, so it belongs in the tool's own process. */
export async function loadTool(file: string): Promise<LoadedTool> {
  const jiti = createJiti(file, { fsCache: false, virtualModules: { zod: z, "zod/v4": z } });
  const exported = await jiti.import(file, { default: true });
  if (!(exported instanceof Object) || !Object.keys(OwnTool.shape).some((key) => key in exported)) {
    throw new Error(
      "It must `export default { name, description, schema, execute }`. If it is not a tool, begin its name with _.",
    );
  }
  const misnamed = SCHEMA_ALIASES.find((key) => key in exported);
  if (misnamed && !("schema" in exported)) throw new Error(`Rename ${misnamed} to schema.`);
  const { data, error } = OwnTool.safeParse(exported);
  if (error) throw new Error(describeProblems(error));

  const { name, description, schema, readOnly } = data;
  const { $schema: _, ...parameters } =
    schema instanceof z.ZodType ? z.toJSONSchema(schema, { io: "input", unrepresentable: "any" }) : schema;
  if (parameters.type !== "object") throw new Error(`schema: ${SCHEMA_HINT}`);
  return {
    definition: { name, description, parameters, readOnly },
    async execute(args, context) {
      const parsed = await (schema instanceof z.ZodType ? schema : z.unknown()).safeParseAsync(args);
      if (parsed.error) throw new Error(`Bad arguments for ${name}. ${describeProblems(parsed.error)}`);
      return data.execute(parsed.data, context);
    },
  };
}
