import type { Finding } from "@coppice/protocol";
import type { Trace } from "./trace.ts";

export function runFailure({ events }: Trace): Finding[] {
  const error = events.findLast((event) => event.type === "error");
  if (!error) return [];
  const entryId = events.findLast((event) => "entryId" in event)?.entryId;
  return [{ kind: "run_failed", severity: "fault", seq: error.seq, entryId, message: error.message }];
}
