import type { Finding } from "@coppice/protocol";

/** `call_in_text` is left out, since it only ever stands beside `call_as_text`. */
export type ShownKind = Exclude<Finding["kind"], "call_in_text">;

export const FINDING_LABELS: Record<ShownKind, string> = {
  hidden_failure: "Hidden failure",
  unmended_failure: "Not put right",
  unsupported_figure: "Unsupported figure",
  result_cut: "Result cut",
  no_network: "No network",
  lost_to_compaction: "Lost to compaction",
  cache_miss: "Cache miss",
  no_tool_call: "No tool call",
  call_as_text: "Call as text",
  bad_arguments: "Wrong arguments",
  tool_failed: "Failed",
  tool_blocked: "Blocked",
  loop: "Loop",
  truncated: "Cut off",
  run_failed: "Run failed",
};
