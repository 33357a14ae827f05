import { mainArgumentOf, type OutlineEvent } from "@coppice/protocol";
import { formatBytes, formatCount, formatDuration, formatShrinking, formatUsage } from "../ui/format.ts";

export interface EventDescription {
  detail: string;
  tone: "quiet" | "message" | "tool" | "good" | "warning" | "danger";
}

export function joinParts(...parts: (string | undefined)[]): string {
  return parts.filter(Boolean).join(" · ");
}

export function describeEvent(event: OutlineEvent): EventDescription {
  switch (event.type) {
    case "run_start":
      return { tone: "quiet", detail: event.model };
    case "phase":
      return { tone: "quiet", detail: event.phase };
    case "turn_start":
    case "turn_end":
      return { tone: "quiet", detail: `turn ${event.turn}` };
    case "model_request":
      return { tone: "message", detail: event.purpose };
    case "message_start":
      return { tone: "quiet", detail: event.role };
    case "message_end": {
      const tokens = event.usage && formatCount(event.usage.output, "token");
      return {
        tone: event.stopReason === "length" ? "warning" : "message",
        detail: joinParts(event.stopReason, tokens),
      };
    }
    case "steer":
      return { tone: "message", detail: event.text };
    case "tool_permission":
      return event.action === "allow"
        ? { tone: "quiet", detail: joinParts(event.toolName, event.action) }
        : { tone: "warning", detail: joinParts(event.toolName, event.action, event.reason) };
    case "question":
      return { tone: "warning", detail: event.question };
    case "answered":
      return { tone: "message", detail: event.text ?? "no answer" };
    case "subagent":
      return { tone: "tool", detail: event.agent ?? "" };
    case "subagent_usage":
      return { tone: "quiet", detail: formatCount(event.usage.output, "token") };
    case "tool_execution_start":
      return { tone: "tool", detail: joinParts(event.toolName, mainArgumentOf({ arguments: event.args })) };
    case "tool_execution_end":
      return {
        tone: event.failure === "blocked" ? "warning" : event.isError ? "danger" : "tool",
        detail: joinParts(event.toolName, event.failure?.replace("_", " ")),
      };
    case "model_response":
      return { tone: "message", detail: event.usage ? formatUsage(event.usage) : "" };
    case "retry":
      return { tone: "warning", detail: joinParts(`waits ${formatDuration(event.delayMs)}`, event.reason) };
    case "paused":
      return { tone: "warning", detail: "the reply is held" };
    case "resumed":
      return { tone: "quiet", detail: event.how };
    case "replayed":
      return { tone: "good", detail: joinParts("from the record", event.note) };
    case "left_record":
      return { tone: "message", detail: event.reason };
    case "graded":
      return { tone: event.grading.outcome === "passed" ? "good" : "danger", detail: event.grading.outcome };
    case "loop_guard":
      return { tone: "warning", detail: joinParts(event.toolName, "repeated, not run") };
    case "notice":
      return { tone: "warning", detail: event.message };
    case "artifact":
      return { tone: "tool", detail: joinParts(event.name, formatBytes(event.size)) };
    case "checkpoint":
      if (event.problem) return { tone: "warning", detail: event.problem };
      return { tone: "tool", detail: `${formatCount(event.filesChanged, "file")} changed` };
    case "plan":
      return { tone: "message", detail: joinParts(formatCount(event.plan.steps.length, "step"), event.plan.goal) };
    case "judge":
      if (event.passed) return { tone: "good", detail: "passed" };
      return { tone: "warning", detail: joinParts(event.sentBack ? "sent back" : "not passed", event.missing) };
    case "compaction": {
      const tokens = formatShrinking(event.tokensBefore, event.tokensAfter);
      return event.summary
        ? { tone: "message", detail: tokens }
        : { tone: "warning", detail: joinParts("turns slid out", tokens) };
    }
    case "check":
      return event.exitCode
        ? { tone: "danger", detail: `failed, exit ${event.exitCode}` }
        : { tone: "good", detail: "passed" };
    case "branch_summary":
      return { tone: "message", detail: event.summary };
    case "error":
      return { tone: "danger", detail: event.message };
    case "run_done":
      return {
        tone: event.status === "completed" ? "good" : event.status === "failed" ? "danger" : "warning",
        detail: event.status,
      };
  }
}
