import {
  describeProblems,
  type EventBody,
  type Question,
  type SessionEntry,
  type ToolCall,
  type ToolDefinition,
  type ToolResult,
} from "@coppice/protocol";
import * as z from "zod";

/** The run that a call is part of. */
export interface RunContext {
  toolCallId: string;
  path: readonly SessionEntry[];
  tools: readonly Tool[];
  /** Adds an event to the run. Resolves once it has been taken, or the call is stopped. */
  emit(event: EventBody): Promise<void>;
  /** Set once the run has used all the tokens or money that it may. */
  spendingLimit(): Error | undefined;
}

export interface ToolContext {
  signal: AbortSignal;
  /** Shows output to the user while the tool runs. */
  onOutput(delta: string): void;
  /** Absent for a call by hand or in a replay. */
  run?: RunContext;
  /**
   * For a call that needs more access midway, as after a redirect: checks these arguments, asking the user if needed.
   */
  permitAlso?(args: ToolCall["arguments"], why: string): Promise<Decision>;
}

/** A string stands for a result of that text. */
export type ToolOutput = string | (ToolResult & { isError?: boolean });

export function withDetails(output: ToolOutput, details: ToolResult["details"]): ToolOutput {
  if (typeof output === "string") return { content: [{ type: "text", text: output }], details };
  return { ...output, details: { ...output.details, ...details } };
}

export interface Tool extends ToolDefinition {
  /** Decides, in place of `readOnly`, whether a call may run beside others. It waits for its message's end either way. */
  runsBeside?(args: ToolCall["arguments"]): boolean;
  /** The tool only works inside a run, so a replay skips it. */
  needsRun?: boolean;
  /** The model is told of it only once a result has named it in `foundTools`. */
  isDeferred?: boolean;
  /** What is wrong with these arguments, in words for the model. Undefined if nothing is. */
  check(args: ToolCall["arguments"]): string | undefined;
  /** What it throws goes back to the model as an error result. It must end soon after the signal aborts. */
  execute(args: ToolCall["arguments"], context: ToolContext): Promise<ToolOutput>;
}

export interface ToolSpec<Schema extends z.ZodObject> {
  name: string;
  description: string;
  /** Checks the arguments, and describes them to the model. */
  schema: Schema;
  /** A tool that changes nothing may run beside others, and before the model has finished its message. */
  readOnly?: boolean;
  execute(args: z.output<Schema>, context: ToolContext): ToolOutput | Promise<ToolOutput>;
}

export function defineTool<Schema extends z.ZodObject>(spec: ToolSpec<Schema>): Tool {
  const { name, description, schema, readOnly = false } = spec;
  const { $schema: _, ...parameters } = z.toJSONSchema(schema, { io: "input" });
  return {
    name,
    description,
    parameters,
    readOnly,
    check(args) {
      const { error } = schema.safeParse(args);
      return error && describeProblems(error);
    },
    execute: async (args, context) => spec.execute(schema.parse(args), context),
  };
}

export function definitionOf({ name, description, parameters, readOnly }: ToolDefinition): ToolDefinition {
  return { name, description, parameters, readOnly };
}

export function runsBeside(tools: readonly Tool[], { name, arguments: args }: ToolCall): boolean {
  const tool = tools.find((candidate) => candidate.name === name);
  return tool?.runsBeside?.(args) ?? tool?.readOnly ?? false;
}

export interface Decision {
  action: "allow" | "block";
  /** Shown to the user. For a blocked call it is also the result that the model reads. */
  reason: string;
}

export type Permission = Decision | { action: "ask"; reason: string; question: Question };

/** The most text, in UTF-8 bytes, that a result sends to the model. The loop cuts the middle out of a longer one. */
export const MAX_RESULT_BYTES = 64_000;
