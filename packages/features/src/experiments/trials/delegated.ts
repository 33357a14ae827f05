import type { SessionEntry } from "@coppice/protocol";
import { hasCode, messagesOf, sessionIdOfRun } from "@coppice/protocol";
import type { Sessions } from "@coppice/runs";
import type { RunState } from "@coppice/session";

/** The runs of the sub-agents that these steps started, and of theirs. Those of a deleted session are left out. */
export async function delegatedIn(
  sessions: Sessions,
  owner: string | undefined,
  steps: readonly SessionEntry[],
): Promise<RunState[]> {
  const runs: RunState[] = [];
  for (const message of messagesOf(steps)) {
    const runId = message.role === "toolResult" ? message.details?.subagent?.childRunId : undefined;
    if (runId === undefined) continue;
    try {
      // An imported step may name any run.
      await sessions.refuseUnlessOf(owner, sessionIdOfRun(runId));
      const run = await sessions.useRun(runId, (_, found) => found);
      runs.push(run, ...(await delegatedIn(sessions, owner, run.entries)));
    } catch (error) {
      if (!hasCode(error, "not_found")) throw error;
    }
  }
  return runs;
}
