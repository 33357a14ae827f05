import type { Sessions } from "@coppice/runs";
import type { SessionState } from "@coppice/session";
import { type Defaults, type Scope, scopeOf, scopeOfNew } from "./scope.ts";

/** Whose memory a session reads. */
export interface Reader {
  scope: Scope;
  /** The session that `recall` passes over: its own, or the one whose task a trial repeats. */
  except?: string;
}

/**
 * A trial reads the memory of its case's session, or else that of a new session. `caseId` is for a trial not yet run.
 */
export async function readerOf(
  sessions: Sessions,
  machine: Defaults,
  state: SessionState,
  caseId?: string,
): Promise<Reader> {
  const { header } = state;
  if (header.subagent)
    return sessions.use(header.subagent.sessionId, (root) => readerOf(sessions, machine, root.state));
  if (header.partOf === undefined) return { scope: scopeOf(header), except: header.id };
  const experiment = await sessions.use(header.partOf, (session) => session.state.experiment);
  const ownCaseId = caseId ?? [...state.runs.values()].find(({ start }) => start.trial)?.start.trial?.caseId;
  const source = experiment?.plan.sources[experiment.casesById.get(ownCaseId ?? "")?.from?.source ?? -1];
  const { owner } = header;
  return {
    scope: source ? scopeOf({ ...source, owner }) : scopeOfNew(owner, machine),
    except: source?.sessionId,
  };
}
