import type { RunContext, ToolOutput } from "@coppice/agent";
import type { Workspace } from "@coppice/machine";
import type { OpenModel } from "@coppice/models/providers";
import type { RunSettings } from "@coppice/protocol";
import type { MemoryAccess, SubagentTask } from "@coppice/tools";
import type { RunCheckpoints } from "../checkpoints/run-checkpoints.ts";
import type { OpenSession } from "../sessions/open-session.ts";
import type { Inbox } from "../worker/inbox.ts";

/** What a run in the user's conversation shares with all the sub-agents below it. */
export interface Family {
  /** Its mode and rules hold for all. */
  session: OpenSession;
  runId: string;
  /**
   * Reserves a tool call id, and says whether it was already in use. Ids must be unique across the family, since all
   * its approvals are asked on the top run's stream.
   */
  takeCallId(id: string): boolean;
  subagentCount: number;
  memory: MemoryAccess;
}

/** A run of Coppice's own agent, as its sub-agents need to know it. */
export interface Parent {
  family: Family;
  /** The calls of `delegate` that led to it, outermost first. */
  callIds: readonly string[];
  workspace: Workspace;
  model: OpenModel;
  settings: RunSettings;
  /** Its own and those of the runs above it. Empty if no one can be asked. */
  inboxes: Inbox[];
  /** Absent if the run may only read. */
  checkpoints?: RunCheckpoints;
}

/** What makes a run a sub-agent's. */
export interface AsSubagent extends Pick<SubagentTask, "agent"> {
  parent: Parent;
  call: RunContext;
}

export type Delegate = (
  parent: Parent,
  task: SubagentTask,
  call: RunContext,
  signal: AbortSignal,
) => Promise<ToolOutput>;

export function newFamily(session: OpenSession, runId: string, parentId: string | null, memory: MemoryAccess): Family {
  const ids = new Set<string>();
  const takeCallId = (id: string): boolean => {
    const wasTaken = ids.has(id) || session.state.hasCallOnPath(parentId, id);
    ids.add(id);
    return wasTaken;
  };
  return { session, runId, takeCallId, subagentCount: 0, memory };
}
