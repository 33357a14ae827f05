import type { BranchRequest, EditRequest, SessionChange } from "@coppice/protocol";
import { CoppiceError } from "@coppice/protocol";
import type { OpenSession, RunMemory, RunReports, Runs, Sessions } from "@coppice/runs";
import type { LogRecord } from "@coppice/session";
import { editedEntries, now } from "@coppice/session";

/** The user's changes to a session: its leaf, entries, labels and settings, and its deletion. */
export class SessionChanges {
  constructor(
    private readonly sessions: Sessions,
    private readonly runs: Runs,
    private readonly reports: RunReports,
    private readonly memory: RunMemory,
    /** Frees what only a deleted session needed. */
    private readonly cleanUp: () => Promise<unknown>,
  ) {}

  /** Moves the leaf, and gives the session's id. With `summarize`, it waits for a summary of the branch that it leaves. */
  async branch({ sessionId, leafId, summarize }: BranchRequest, owner?: string): Promise<string> {
    const id = await this.sessions.resolve(owner, sessionId, leafId);
    const branchEnd =
      summarize &&
      (await this.sessions.use(id, (session) =>
        session.state.branchOff(session.state.leafId, session.parentFor(leafId)).at(-1),
      ));
    if (!branchEnd) {
      await this.#changeWhenFree(id, (session) => [
        { type: "leaf", timestamp: now(), leafId: session.parentFor(leafId) },
      ]);
      return id;
    }
    const { status, error } = await this.reports.outcome((await this.runs.summarize(id, branchEnd.id, leafId)).runId);
    if (status === "completed")
      return this.sessions.use(id, (session) => this.memory.keepPicked(session, leafId)).then(() => id);
    const message = error?.message ?? `The summary was ${status}, so the leaf stays where it was.`;
    throw new CoppiceError("provider_error", message);
  }

  edit(sessionId: string, entryId: string, request: EditRequest): Promise<void> {
    return this.#changeWhenFree(sessionId, (session) =>
      editedEntries(session.state, session.entry(entryId), request, now()),
    );
  }

  label(sessionId: string, entryId: string, label: string | null): Promise<void> {
    return this.#change(sessionId, (session) => [
      { type: "label", timestamp: now(), entryId: session.entry(entryId).id, label },
    ]);
  }

  change(sessionId: string, { title, permissions: mode, allowRules: rules }: SessionChange): Promise<void> {
    const timestamp = now();
    const records: LogRecord[] = title ? [{ type: "title", timestamp, title }] : [];
    if (mode || rules) records.push({ type: "permissions", timestamp, mode, rules });
    return this.#change(sessionId, () => records);
  }

  async delete(sessionId: string): Promise<void> {
    await this.sessions.use(sessionId, (session) =>
      session.whenFree(async () => {
        if (session.state.header.partOf)
          throw new CoppiceError("invalid_request", "That is part of an experiment. Delete the experiment.");
        await this.sessions.delete(session);
      }),
    );
    // The session is deleted either way, and the next clean-up frees whatever this one missed.
    await this.cleanUp().catch(() => undefined);
  }

  #change(sessionId: string, decide: (session: OpenSession) => LogRecord[]): Promise<void> {
    return this.sessions.use(sessionId, async (session) => {
      await session.update(() => decide(session));
      session.announceChange();
    });
  }

  #changeWhenFree(sessionId: string, decide: (session: OpenSession) => LogRecord[]): Promise<void> {
    return this.sessions.use(sessionId, (session) =>
      session.whenFree(async () => {
        await this.#change(sessionId, decide);
        await this.memory.keepPicked(session, session.state.leafId);
      }),
    );
  }
}
