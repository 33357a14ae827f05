import { accessSync, constants, existsSync, statSync } from "node:fs";
import { delimiter, resolve } from "node:path";
import { Variant } from "@coppice/protocol";
import * as z from "zod";
import { scriptIn } from "../../record/sdks.ts";

const WORD = /(?:[^\s"']+|"[^"]*"|'[^']*')+/g;
const QUOTED = /"([^"]*)"|'([^']*)'/g;
const FOR_A_SHELL = /["'|&;<>$`]|^\s*\w+=/;

function isProgram(path: string): boolean {
  try {
    accessSync(path, constants.X_OK);
    return statSync(path).isFile();
  } catch {
    return false;
  }
}

/** The command runs in a trial's folder, so its program, its script and each `./path` are made absolute. */
function wordsOf(command: string | string[], folder: string): string[] {
  if (typeof command === "string" && FOR_A_SHELL.test(command.replace(QUOTED, "")))
    throw new Error(`is run by no shell. For one, write [sh, -c, '…'], and take the text from "$COPPICE_TEXT"`);
  const [program, ...args] =
    typeof command === "string" ? (command.match(WORD) ?? []).map((word) => word.replace(QUOTED, "$1$2")) : command;
  if (!program) throw new Error("must not be blank");
  const isPath = /[\\/]/.test(program);
  const places = isPath ? [folder] : (process.env.PATH ?? "").split(delimiter);
  const found = places.map((place) => resolve(folder, place, program)).find(isProgram);
  if (!found) throw new Error(`there is no program ${JSON.stringify(program)} that can be run`);
  const script = scriptIn(args);
  const absolute = (word: string): string => {
    const [, flag = "", path] = /^(--[\w-]+=)?(\.\.?\/.*)$/.exec(word) ?? [];
    const target = resolve(folder, path ?? word);
    if ((path || word === script) && existsSync(target)) return flag + target;
    if (word === script && word === args[0] && !/\s/.test(word)) throw new Error(`there is no file ${target}`);
    return word;
  };
  return [found, ...args.map(absolute)];
}

/** A variant that is the user's own agent, in a suite that lies in `folder`. */
export function commandVariantIn(folder: string): z.ZodType<CommandVariant> {
  const words = z.union([z.string(), z.array(z.string())], { error: "must be text, or a list of words" });
  return z.strictObject({
    name: Variant.shape.name,
    command: words.transform((command, { issues }) => {
      try {
        return wordsOf(command, folder);
      } catch (error) {
        issues.push({ code: "custom", input: command, message: (error as Error).message });
        return z.NEVER;
      }
    }),
    model: z.literal("demo", { error: `can only be "demo", since the agent chooses its own` }).optional(),
    timeout: z.number().positive().max(86_400).default(600),
  });
}

export interface CommandVariant {
  name: string;
  command: string[];
  /** Sends its requests to the demo model. */
  model?: "demo";
  /** Of one trial, in seconds. */
  timeout: number;
}
