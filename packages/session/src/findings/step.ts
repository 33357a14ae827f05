import type { ToolCall, ToolResultMessage } from "@coppice/protocol";
import { mainArgumentOf, parseJson, previewOf, textOf } from "@coppice/protocol";
import * as z from "zod";
import { type Command, nameOfFile, readCommand } from "./commands.ts";
import { errorOpening, linesOf, verdictOf } from "./output.ts";

type Args = ToolCall["arguments"];

/** A call and its result, in terms that hold for every agent's tools. */
export interface Reading {
  result: ToolResultMessage;
  args: Args;
  /** Such as `bash npm test`. */
  title: string;
  text: string;
  action: "edit" | Command["purpose"];
  command?: Command;
  /** The files that it reads or edits. */
  paths: string[];
  /** The line that shows a failure, whether or not the result is marked as one. */
  evidence?: string;
  hasFailed: boolean;
}

export interface Step extends Reading {
  seq: number;
  entryId: string;
  /** How many replies the run had by then. */
  turn: number;
}

const EDITS = /edit|patch|replace|(?:^|_)(?:write|save)(?:_?(?:to_)?file)?$|(?:create|update|append)_?file/i;
const READS = /read|view|open|cat$|search|grep|glob|find|list|^ls$|logs?$|get_?file/i;
const SHELLS =
  /bash|shell|terminal|^(?:exec|sh|run|python)$|(?:run|exec|execute)_?(?:command|code|python)|write_stdin/i;
/** These tools return a user's or a sub-agent's words, which may start by quoting an error without being one. */
const GIVES_WORDS = /^(?:ask_user|delegate)$/;
const RUNS_TESTS = /^(?:run_?)?(?:py)?tests?$/i;
const PATCHED_FILE = /^\*\*\* (?:Add|Update|Delete) File: (.+)/gm;
const COMMAND_IN_CODE = /\bcmd"?: ?("(?:[^"\\]|\\.){0,4000}")/;
const CANNOT_OPEN = /^[\w<>]+:? .*(?:no such file|ENOENT|file not found|does not exist)/i;

/** How agents' shell tools wrap a command's output. */
const Wrapped = z.looseObject({ output: z.string(), stdout: z.string(), stderr: z.string() }).partial();

function unwrapped(text: string): string {
  const { data } = text.startsWith("{") ? Wrapped.safeParse(parseJson(text)) : { data: undefined };
  if (!data || (data.output ?? data.stdout ?? data.stderr) === undefined) return text;
  const code = data.exit_code ?? data.exitCode ?? data.returncode;
  return [data.output, data.stdout, data.stderr, code && `Exit code ${code}`].filter(Boolean).join("\n");
}

function commandIn({ command, cmd = command, input }: Args): string | undefined {
  if (Array.isArray(cmd)) return /^-l?c$/.test(String(cmd[1])) ? String(cmd[2]) : cmd.join(" ");
  // Codex calls its shell from JavaScript.
  const found = cmd ?? (typeof input === "string" ? parseJson(COMMAND_IN_CODE.exec(input)?.[1] ?? "") : undefined);
  return typeof found === "string" ? found : undefined;
}

function pathsIn(args: Args, patch: unknown): string[] {
  const path = args.path ?? args.file_path ?? args.filePath ?? args.file ?? args.filename ?? args.notebook_path;
  if (typeof path === "string") return [path];
  return typeof patch === "string" ? Array.from(patch.matchAll(PATCHED_FILE), ([, file = ""]) => file.trim()) : [];
}

type Outcome = Pick<Reading, "action" | "command" | "evidence">;

function readShell(text: string, command: Command): Outcome {
  const { purpose, showsFile, programs } = command;
  if (purpose === "look") {
    const isComplaint = programs.some((name) => text.startsWith(`${name}: `)) && !text.trim().includes("\n");
    return { action: purpose, command, evidence: isComplaint && /No such file/.test(text) ? text : undefined };
  }
  if (showsFile && purpose === "other") return { action: purpose, command };
  const { failure, of } = verdictOf(linesOf(text), command);
  return { action: purpose === "other" ? (of ?? purpose) : purpose, command, evidence: failure };
}

function readTool({ toolName }: ToolResultMessage, args: Args, text: string, isFlagless: boolean): Outcome {
  if (GIVES_WORDS.test(toolName)) return { action: "other" };
  const opening = errorOpening(text);
  if (EDITS.test(toolName) && args.command !== "view") return { action: "edit", evidence: opening };
  if (!READS.test(toolName) && args.command !== "view") return { action: "other", evidence: opening };
  // A file's own text may start with an error message, so only a one-line "cannot open" counts as a failed read.
  const isError = isFlagless && opening && !text.trim().includes("\n") && CANNOT_OPEN.test(opening);
  return { action: "look", evidence: isError ? opening : undefined };
}

export function read(result: ToolResultMessage, args: Args, isFlagless: boolean): Reading {
  const { toolName, isError } = result;
  const line = RUNS_TESTS.test(toolName) ? "pytest" : commandIn(args);
  const paths = pathsIn(args, args.input ?? args.patch ?? line);
  const isShell = !EDITS.test(toolName) && (line !== undefined || SHELLS.test(toolName));
  const text = isShell ? unwrapped(textOf(result)) : textOf(result);
  const isPatch = isShell && paths.length > 0 && /\*\*\* Begin Patch/.test(String(args.input ?? line));
  const outcome: Outcome = isPatch
    ? { action: "edit", evidence: errorOpening(text) }
    : isShell
      ? readShell(text, readCommand(line ?? ""))
      : readTool(result, args, text, isFlagless);
  // A long folder would fill the title.
  const shortened = { ...args, file_path: args.file_path ?? (args.pattern ? undefined : args.path) };
  const subject = isShell && !isPatch && commandIn(args)?.replace(/^cd \S{1,300} && /, "");
  const title = `${toolName} ${previewOf(subject || mainArgumentOf({ arguments: shortened }), 40)}`.trim();
  return { result, args, title, text, paths, ...outcome, hasFailed: isError || outcome.evidence !== undefined };
}

/** The page asks again at each event of a run, and an entry never changes. */
const readings = new WeakMap<ToolResultMessage, Reading>();

/** `isFlagless`: the agent may have no way to mark a result as an error. */
export function readingOf(result: ToolResultMessage, args: Args, isFlagless: boolean): Reading {
  const reading = readings.get(result) ?? read(result, args, isFlagless);
  readings.set(result, reading);
  return reading;
}

/** The names of the files, and the other operands, that a step is about. */
export function subjectsOf({ paths, command }: Reading): string[] {
  return [...paths, ...(command?.operands ?? [])].map(nameOfFile).filter(Boolean);
}
