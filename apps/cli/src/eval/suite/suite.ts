import { dirname, isAbsolute, join, parse, resolve } from "node:path";
import { messageOf, NewExperiment, PLAIN_WORDS } from "@coppice/protocol";
import * as z from "zod";
import { itemsOf, readCases } from "./case-files.ts";
import { type CommandVariant, commandVariantIn } from "./command.ts";
import { decoded, type Path, parseSource, readBytes, type Source } from "./source.ts";

const MOST_PROBLEMS = 10;
const Outline = z.looseObject(
  {
    cases: z.union([z.string(), z.array(z.unknown())], { error: "must be a list, or the path of a file" }),
    variants: z.array(z.looseObject({})).default([{ name: "default" }]),
    workspace: z.string().min(1).optional(),
  },
  { error: "a suite must be a map with `cases`, and usually `variants` and `graders`" },
);

export interface Suite {
  folder: string;
  spec: NewExperiment;
  commands: CommandVariant[];
  /** Puts the file and the line before a message of the server's that begins with a field's path. */
  locate(message: string): string;
}

/** Those of the flags. They replace the file's. */
export type Overrides = Pick<NewExperiment, "repeats" | "maxCost" | "machine">;

async function casesIn(source: Source, given: string | unknown[], file: string): Promise<Source[]> {
  if (typeof given !== "string") return itemsOf(given, (path) => source.placeOf(["cases", ...path]));
  const path = isAbsolute(given) ? given : join(dirname(file), given);
  let bytes: Buffer;
  try {
    bytes = readBytes(path);
  } catch (error) {
    throw new Error(`${source.placeOf(["cases"])}: ${messageOf(error)}`);
  }
  const cases = await readCases(path, bytes);
  if (!cases.length) throw new Error(`${path}:1: it holds no case`);
  return cases;
}

/** Throws what is wrong with it, each on a line that begins with its place. */
export async function readSuite(file: string, overrides: Overrides): Promise<Suite> {
  const folder = resolve(dirname(file));
  const source = parseSource(decoded(readBytes(file)), file);
  let cases: Source[] = [];
  const describe = (path: Path, message: string, key?: string): string => {
    const [field, index, ...rest] = key === undefined ? path : [...path, key];
    const own = field === "cases" ? cases[Number(index)] : undefined;
    const place = own?.placeOf(rest) ?? source.placeOf(key === undefined ? path : [...path, key]);
    const name = path.findLast((step) => typeof step === "string");
    return `${place}: ${name && key === undefined ? `${String(name)}: ` : ""}${message}`;
  };
  const checked = <Value>(schema: z.ZodType<Value>, value: unknown, within: Path = []): Value => {
    const { data, error } = schema.safeParse(value, PLAIN_WORDS);
    if (!error) return data;
    const lines = error.issues.map((issue) =>
      describe([...within, ...issue.path], issue.message, "keys" in issue ? issue.keys[0] : undefined),
    );
    const more = lines.length > MOST_PROBLEMS ? [`And ${lines.length - MOST_PROBLEMS} more.`] : [];
    throw new Error([...lines.slice(0, MOST_PROBLEMS), ...more].join("\n"));
  };

  const outline = checked(Outline, source.value);
  cases = await casesIn(source, outline.cases, file);
  const commands: CommandVariant[] = [];
  const variants = outline.variants.map((variant, index) => {
    if ("external" in variant) throw new Error(describe(["variants", index, "external"], "write `command` instead"));
    if (!("command" in variant)) return variant;
    commands.push(checked(commandVariantIn(folder), variant, ["variants", index]));
    return { name: variant.name, external: true };
  });
  const spec = checked(NewExperiment, {
    name: parse(file).name,
    ...outline,
    ...overrides,
    workspace: outline.workspace && resolve(folder, outline.workspace),
    cases: cases.map(({ value }) => value),
    variants,
  });
  const locate = (message: string): string => {
    const [, field, rest] = /^(\w+(?:\.\w+)*): (.*)/s.exec(message) ?? [];
    const path = field?.split(".").map((step) => (/^\d+$/.test(step) ? Number(step) : step));
    return path && rest
      ? describe(path, rest)
      : `${file}: ${message.replace(/^The body must be JSON.*?}: /, "Split this suite: ")}`;
  };
  return { folder, spec, commands, locate };
}
