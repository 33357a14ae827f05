import type { ReactNode } from "react";
import { useSession } from "../data/session-context.ts";
import { useOutlineFetch } from "../data/session-queries.ts";

/** Says so if a run that was interrupted had a question open. */
export function ExpiredApproval({ runId }: { runId: string }): ReactNode {
  useOutlineFetch(runId);
  const last = useSession(({ outlines }) =>
    outlines.current.get(runId)?.findLast((event) => event.type === "tool_permission"),
  );
  return last?.action === "ask" && ` The request to allow ${last.toolName} has expired, and the call did not run.`;
}
