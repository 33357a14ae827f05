import type { ToolResultMessage } from "@coppice/protocol";

export type CallState = "running" | "waiting" | "done" | "failed" | "blocked" | "stopped" | "no result";

/** How a call ended, known from its last event before its result is an entry. */
export type Outcome = Pick<ToolResultMessage, "content" | "details" | "isError" | "failure" | "durationMs">;

export function callStateOf({ isError, failure }: Outcome): CallState {
  if (!isError) return "done";
  return failure === "blocked" ? "blocked" : failure === "cancelled" ? "stopped" : "failed";
}
