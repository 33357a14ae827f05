import type { Finding } from "@coppice/protocol";
import type { Trace } from "./trace.ts";

export function truncatedReplies({ replies, answer }: Trace): Finding[] {
  const isAnsweredWhole = answer && answer.message.stopReason !== "length";
  return replies
    .filter(({ message }) => message.stopReason === "length")
    .map(({ seq, entryId }) => ({
      kind: "truncated",
      severity: isAnsweredWhole ? "note" : "fault",
      seq,
      entryId,
      message: `The reply was cut off by the output limit. ${isAnsweredWhole ? "A later one was whole." : "Raise the limit, or ask for less at a time."}`,
    }));
}
