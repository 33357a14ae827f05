import { dirname, sep } from "node:path";
import { describeProblems, messageOf, type ToolDefinition } from "@coppice/protocol";
import { createJiti } from "jiti";
import * as z from "zod";
import type { FromTool, ToTool } from "./messages.ts";

interface OwnToolContext {
  workspace: string;
  signal: AbortSignal;
  onOutput(text: unknown): void;
}

type Execute = (args: unknown, context: OwnToolContext) => unknown;

interface LoadedTool {
  definition: ToolDefinition;
  execute: Execute;
}

const MOST_RESULT_CHARACTERS = 4_000_000;
const MOST_LIVE_CHARACTERS = 256_000;

const SCHEMA_HINT = 'must be z.object({ … }), or a JSON Schema with type: "object"';

/** The names that other frameworks give to a tool's schema. */
const SCHEMA_ALIASES = ["parameters", "inputSchema", "input_schema", "args"];

const OwnTool = z.strictObject({
  name: z.string().regex(/^[\w-]{1,64}$/, "must be 1 to 64 of the characters A-Z a-z 0-9 _ -"),
  description: z.string().trim().min(1, "must tell the model what the tool does"),
  schema: z.custom<z.ZodType | Record<string, unknown>>((value) => value instanceof Object, SCHEMA_HINT),
  readOnly: z.boolean().default(false),
  execute: z.custom<Execute>((value) => typeof value === "function", "must be a function"),
});

/** Runs the file, so it belongs in the tool's own process. */
async function loadTool(file: string): Promise<LoadedTool> {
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

const file = process.argv[2] ?? "";
const folder = dirname(file) + sep;
const calls = new Map<number, AbortController>();

function send(message: FromTool): void {
  process.send?.(message);
}

/** The message, with the line of the user's code that it came from. */
function describe(error: unknown): string {
  const [message = ""] = messageOf(error).split("\nRequire stack:");
  const frames = error instanceof Error ? (error.stack ?? "").split("\n") : [];
  const frame = frames.find((line) => /^\s+at /.test(line) && line.includes(folder));
  const place = frame?.split(folder)[1]?.replace(/:\d+\)?$/, "");
  const placed = place ? `${message} (${place})` : message;
  if (/^Cannot find module '[^./]/.test(message)) return `${placed}. Install it with npm, in ${folder}`;
  if (!message.startsWith("ParseError")) return placed;
  return message.replaceAll(folder, "").replace(/^ParseError: (.*?)\s*\n\s*(.*):\d+$/s, "Syntax error: $1 ($2)");
}

async function call(tool: LoadedTool, { id, args, workspace }: Extract<ToTool, { type: "call" }>): Promise<void> {
  const controller = new AbortController();
  calls.set(id, controller);
  let room = MOST_LIVE_CHARACTERS;
  const onOutput = (text: unknown): void => {
    const delta = String(text).slice(0, room);
    room -= delta.length;
    if (delta) send({ type: "output", id, delta: room > 0 ? delta : `${delta}\n[Further output is not shown.]\n` });
  };
  try {
    const value = await tool.execute(args, { workspace, signal: controller.signal, onOutput });
    const json = (): string | undefined =>
      JSON.stringify(value, (_, part) => (typeof part === "bigint" ? String(part) : part));
    const text = (typeof value === "string" ? value : json()) || "[The tool returned nothing.]";
    if (text.length > MOST_RESULT_CHARACTERS) throw new Error("The result is over 4 million characters. Ask for less.");
    send({ type: "result", id, text, isError: false });
  } catch (error) {
    send({ type: "result", id, text: describe(error), isError: true });
  } finally {
    calls.delete(id);
  }
}

process.on("uncaughtException", (error) => send({ type: "crashed", problem: describe(error) }));

const loading = loadTool(file);
loading
  .then(({ definition }) => send({ type: "loaded", definition }))
  .catch((error: unknown) => send({ type: "crashed", problem: describe(error) }));
process.on("message", async (message: ToTool) => {
  const tool = await loading;
  if (message.type === "call") await call(tool, message);
  else calls.get(message.id)?.abort();
});
