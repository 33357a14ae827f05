import { CoppiceError } from "@coppice/protocol";
import type { SessionState } from "@coppice/session";

/** A link or a bundle always covers a whole session with its sub-agents, never a sub-agent alone. */
export function refuseUnlessWhole({ header: { subagent }, experiment }: SessionState): void {
  if (experiment) throw new CoppiceError("invalid_request", "That is an experiment. Choose one of its trials.");
  if (!subagent) return;
  const message = `A sub-agent's work goes with the session that started it. Choose that one, ${subagent.sessionId}.`;
  throw new CoppiceError("invalid_request", message);
}
