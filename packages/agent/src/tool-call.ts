import { messageOf, type ToolCall, type ToolResultMessage, unlessAborted } from "@coppice/protocol";
import { roomForResultBytes } from "./compaction/window.ts";
import { limitOfSubagents } from "./limits.ts";
import type { LoopGuard } from "./loop-guard.ts";
import { permit } from "./permit.ts";
import { outcomeOfCutCall } from "./resumption.ts";
import type { Host, Run, Step } from "./run.ts";
import { type Decision, MAX_RESULT_BYTES, type RunContext, type Tool, type ToolContext } from "./tool.ts";
import {
  capResult,
  notJsonProblem,
  refusal,
  resultMessage,
  stoppedAfter,
  type ToolOutcome,
  textResult,
} from "./tool-outcome.ts";
import { clip } from "./transcript.ts";
import { unquoteArguments } from "./unquote.ts";

const NOT_STARTED = refusal("cancelled", "The run was stopped before this call started. It was not run.");

const REPEATED = refusal(
  "repeated",
  "Not run: you have just made this exact call twice, with the same result. Use that result, do something else, or tell the user what blocks you.",
);

/** What a call needs to be checked, permitted and executed. */
interface CallContext {
  tools: readonly Tool[];
  host: Pick<Host, "permit" | "approve" | "now">;
  guard?: LoopGuard;
  run?: RunContext;
  /** Another server has announced its start. */
  hasStarted?: boolean;
}

function callContextOf(run: Run, call: ToolCall, signal: AbortSignal): CallContext {
  const { tools, host, guard, path, events } = run;
  const emit: RunContext["emit"] = (event) =>
    unlessAborted(new Promise<void>((taken) => events.add(event, taken)), signal).catch(() => undefined);
  return {
    tools,
    host,
    guard,
    hasStarted: run.resumed?.cutCalls.has(call.id),
    run: { toolCallId: call.id, path, tools, emit, spendingLimit: () => limitOfSubagents(run) },
  };
}

/** A call outside any run, as by hand or in a replay. It is checked and permitted like any other, but its result is not capped. */
export async function callTool(
  tools: readonly Tool[],
  decide: (call: ToolCall) => Promise<Decision>,
  call: ToolCall,
  signal: AbortSignal,
): Promise<ToolOutcome> {
  const step = outcomeOf({ tools, host: { permit: decide, approve: decide, now: Date.now } }, call, signal);
  for (;;) {
    const { done, value } = await step.next();
    if (done) return value;
  }
}

/** A call within a run. Whatever goes wrong becomes a result for the model to read. */
export async function* runToolCall(run: Run, call: ToolCall, signal: AbortSignal): Step<ToolResultMessage> {
  const cut = run.resumed?.cutCalls.get(call.id);
  const outcome =
    (cut && outcomeOfCutCall(cut, call, run.tools)) ??
    (yield* outcomeOf(callContextOf(run, call, signal), call, signal));
  const { failure } = outcome;
  if (cut?.end) return resultMessage(call, outcome);
  const result = capResult(outcome.result, roomForResultBytes(run));
  yield { type: "tool_execution_end", toolCallId: call.id, toolName: call.name, result, isError: !!failure, failure };
  for (const artifact of result.details?.artifacts ?? []) yield { type: "artifact", toolCallId: call.id, ...artifact };
  return resultMessage(call, { ...outcome, result });
}

async function* outcomeOf(context: CallContext, call: ToolCall, signal: AbortSignal): Step<ToolOutcome> {
  try {
    return yield* checkPermitExecute(context, call, signal);
  } catch (error) {
    return signal.aborted ? NOT_STARTED : refusal("failed", messageOf(error));
  }
}

async function* checkPermitExecute(context: CallContext, written: ToolCall, signal: AbortSignal): Step<ToolOutcome> {
  signal.throwIfAborted();
  const tool = context.tools.find(({ name }) => name === written.name);
  if (!tool) {
    const choices = context.tools.flatMap(({ name, isDeferred }) => (isDeferred ? [] : name)).join(", ") || "none";
    return refusal("unknown_tool", `There is no tool named "${written.name}". The tools are: ${choices}.`);
  }
  if (written.rawArguments !== undefined) return refusal("bad_arguments", notJsonProblem(written));
  const call = { ...written, arguments: unquoteArguments(written.arguments, tool) };
  const problem = tool.check(call.arguments);
  if (problem) return refusal("bad_arguments", `Bad arguments for ${tool.name}. ${problem}`);

  const about = { toolCallId: call.id, toolName: call.name };
  if (context.guard?.stops(context.guard.keyOf(written))) {
    yield { type: "loop_guard", ...about };
    return REPEATED;
  }
  const permission = yield* permit(context.host, call, signal);
  if (permission.action === "block") return refusal("blocked", permission.reason);

  signal.throwIfAborted();
  if (!context.hasStarted) yield { type: "tool_execution_start", ...about, args: call.arguments };
  signal.throwIfAborted();
  return yield* executeWithLiveOutput(context, tool, call, signal);
}

async function* executeWithLiveOutput(
  { host, run }: CallContext,
  tool: Tool,
  call: ToolCall,
  signal: AbortSignal,
): Step<ToolOutcome> {
  let unsent = "";
  let shown = "";
  let outcome: ToolOutcome | undefined;
  let wake: (() => void) | undefined;
  const onOutput = (delta: string): void => {
    unsent += delta;
    shown += delta;
    if (shown.length > 2 * MAX_RESULT_BYTES) shown = clip(shown, MAX_RESULT_BYTES);
    wake?.();
  };
  /** Steps that the tool waits for, whose events go out among its own. */
  const steps: (() => Step)[] = [];
  const permitAlso: ToolContext["permitAlso"] = (args, why) =>
    new Promise((resolve, reject) => {
      steps.push(async function* () {
        try {
          resolve(yield* permit(host, { ...call, arguments: args }, signal, why));
        } catch (error) {
          reject(error);
        }
      });
      wake?.();
    });
  const execute = async (): Promise<ToolOutcome> => {
    const output = await tool.execute(call.arguments, { signal, onOutput, permitAlso, run });
    if (typeof output === "string") return { result: textResult(output) };
    const { isError, ...result } = output;
    return { result, failure: isError ? (signal.aborted ? "cancelled" : "failed") : undefined };
  };

  const startedAt = host.now();
  void execute()
    .catch((error: unknown) =>
      signal.aborted
        ? stoppedAfter(shown, "The run was stopped while this call was running. It may have had part of its effect.")
        : refusal("failed", messageOf(error)),
    )
    .then((settled) => {
      outcome = { ...settled, durationMs: host.now() - startedAt };
      wake?.();
    });

  for (;;) {
    if (unsent) {
      const delta = unsent;
      unsent = "";
      yield { type: "tool_execution_update", toolCallId: call.id, delta };
    } else if (steps.length) {
      for (const step of steps.splice(0)) yield* step();
    } else if (outcome) {
      return outcome;
    } else {
      await new Promise<void>((resolve) => {
        wake = resolve;
      });
    }
  }
}
