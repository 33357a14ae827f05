import type { RunStreamEvent } from "@coppice/protocol";
import type { Approver } from "./approver.ts";
import type { Connection } from "./connection.ts";

interface Following {
  approver: Approver;
  show(event: RunStreamEvent): void;
  withSession?: boolean;
}

/** Shows a run to its end, across a change of server, and says whether it completed. */
export async function follow(connection: Connection, runId: string, following: Following): Promise<boolean> {
  const { approver, show, withSession } = following;
  let after = 0;
  let hasCompleted = false;
  try {
    await connection.use(async (client) => {
      for await (const event of client.follow(runId, { after, withSession, maxTries: 1 })) {
        after = event.seq;
        approver.see(event);
        show(event);
        if (event.type === "run_done") hasCompleted = event.status === "completed";
      }
    });
  } finally {
    approver.close();
  }
  return hasCompleted;
}
