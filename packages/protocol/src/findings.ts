import * as z from "zod";
import type { OutlineEvent } from "./events.ts";
import { mainArgumentOf, previewOf } from "./tree.ts";

export const Finding = z.object({
  kind: z
    .enum(["no_tool_call", "bad_arguments", "tool_failed", "tool_blocked", "loop", "truncated", "run_failed"])
    .describe("`no_tool_call` is a note. The others are faults."),
  seq: z.number().describe("The event that shows it."),
  message: z.string(),
});
export type Finding = z.infer<typeof Finding>;

type CallEnd = Extract<OutlineEvent, { type: "tool_execution_end" }>;

interface Call {
  end: CallEnd;
  args?: Record<string, unknown>;
  result: string;
}

const LOOP_REPEATS = 3;

function titleOf({ end, args }: Call): string {
  return `${end.toolName} ${args ? previewOf(mainArgumentOf({ arguments: args }), 40) : ""}`.trim();
}

function troubleOf(call: Call): Finding[] {
  const { seq, failure, isError } = call.end;
  if (!isError || failure === "cancelled") return [];
  const kind = failure === "bad_arguments" ? failure : failure === "blocked" ? "tool_blocked" : "tool_failed";
  return [{ kind, seq, message: `${titleOf(call)}: ${previewOf(call.result, 200) || "an error with no text"}` }];
}

/** The same call with the same result, again and again. A repeat that gets a new result is honest work. */
function loopsOf(calls: readonly Call[]): Finding[] {
  const findings: Finding[] = [];
  let last = "";
  let repeats = 0;
  for (const call of calls) {
    const key = JSON.stringify([call.end.toolName, call.args, call.result]);
    repeats = key === last ? repeats + 1 : 1;
    last = key;
    if (repeats !== LOOP_REPEATS) continue;
    const message = `${titleOf(call)} was called ${LOOP_REPEATS} times in a row, with the same result.`;
    findings.push({ kind: "loop", seq: call.end.seq, message });
  }
  return findings;
}

/** What went wrong in one run, in the order of its events. Outlines hold no results, so those are asked for. */
export function findingsOf(
  events: readonly OutlineEvent[],
  resultTextOf: (toolCallId: string) => string | undefined,
): Finding[] {
  const findings: Finding[] = [];
  const argsById = new Map<string, Record<string, unknown>>();
  const calls: Call[] = [];
  for (const event of events) {
    const { seq } = event;
    if (event.type === "tool_execution_start") {
      argsById.set(event.toolCallId, event.args);
    } else if (event.type === "tool_execution_end") {
      calls.push({ end: event, args: argsById.get(event.toolCallId), result: resultTextOf(event.toolCallId) ?? "" });
    } else if (event.type === "message_end" && event.stopReason === "length") {
      findings.push({ kind: "truncated", seq, message: "The reply was cut off by the output limit." });
    } else if (event.type === "error") {
      findings.push({ kind: "run_failed", seq, message: event.message });
    } else if (event.type === "run_done" && event.status === "completed" && !calls.length) {
      const answer = events.findLast(({ type }) => type === "message_end");
      findings.push({
        kind: "no_tool_call",
        seq: answer?.seq ?? seq,
        message: "The model answered without calling a tool.",
      });
    }
  }
  const ended = calls.filter(({ end }) => end.failure !== "cancelled");
  return [...findings, ...calls.flatMap(troubleOf), ...loopsOf(ended)].sort((a, b) => a.seq - b.seq);
}
