import type {
  EntryMatch,
  MarkdownCommand,
  OutlineEvent,
  PathPage,
  SessionEntry,
  SessionOverview,
  SessionRef,
  SessionResponse,
  SessionSummary,
  ToolList,
  TreePage,
} from "@coppice/protocol";
import { messagesOf } from "@coppice/protocol";
import type { OpenSession, RunQueue, Sessions, SettingsResolver } from "@coppice/runs";
import { readOutline, readRootInstructions } from "@coppice/runs";
import type { RunState, SessionDigest, SessionState } from "@coppice/session";
import { carriedOn, instructionsAt, lastEntryIdOf, pathInReach, titleOf } from "@coppice/session";
import type { ListQuery, SessionTest, Store } from "@coppice/store";
import type { Policy, ToolCatalog } from "@coppice/tools";
import type { Machines } from "../machines/machines.ts";
import { searchEntries } from "./search.ts";

/** Damage to the session's file, and a restore that was cut short. */
function warningsOf({ state: { warnings, files }, isRestoring }: OpenSession): string[] {
  const last = isRestoring ? undefined : files.unendedRestore;
  if (!last) return warnings;
  return [
    ...warnings,
    `A restore of files was cut short, so the workspace may be half changed. Nothing is lost. Restore again to finish it, or undo it (its id is ${last.id}).`,
  ];
}

function summaryOf(
  digest: SessionDigest,
  runs: readonly { status: string }[],
  machines: Pick<Machines, "statusOf">,
): SessionSummary {
  const { id, createdAt, updatedAt, workspace, key } = digest;
  const waiting = runs.some(({ status }) => status === "waiting") || undefined;
  const machine = machines.statusOf(digest);
  return { id, title: titleOf(digest), createdAt, updatedAt, workspace, machine, key, busy: runs.length > 0, waiting };
}

/** A run that is still starting is not in the log yet, and is left out. */
async function activeRunsOf(session: OpenSession): Promise<RunState[]> {
  return (await session.activeRuns()).flatMap(({ runId }) => session.state.runs.get(runId) ?? []);
}

/** The runs that wrote a path, and the last one that started from its end without writing anything. */
function runsOn(state: SessionState, active: RunState[], path: SessionEntry[], lastId: string | null): RunState[] {
  const atEnd =
    active.find((run) => lastEntryIdOf(run) === lastId && (run.entries.length || !run.start.fork)) ??
    state.runEndingAt.get(lastId);
  return [...new Set([...path.map((entry) => state.runOf(entry)), atEnd])].filter((run) => run !== undefined);
}

/** Reads sessions, whole or in pages. */
export class SessionViews {
  constructor(
    private readonly store: Store,
    private readonly queue: RunQueue,
    private readonly sessions: Sessions,
    private readonly settings: SettingsResolver,
    private readonly catalog: Pick<ToolCatalog, "list" | "commands"> & {
      policyOf(state: SessionState): Pick<Policy, "mode">;
    },
    private readonly machine: Pick<Machines, "find" | "folderOf" | "statusOf">,
  ) {}

  tools(sessionId?: string, owner?: string): Promise<ToolList> {
    const { sessions, catalog } = this;
    return sessionId === undefined
      ? catalog.list(undefined, owner)
      : sessions.look(sessionId, ({ state }) => catalog.list(state.header));
  }

  commands(sessionId?: string, owner?: string): Promise<MarkdownCommand[]> {
    const { sessions, catalog } = this;
    return sessionId === undefined
      ? catalog.commands(undefined, owner)
      : sessions.look(sessionId, ({ state }) => catalog.commands(state.header));
  }

  async list(
    query: ListQuery,
    accepts?: SessionTest,
  ): Promise<{ sessions: SessionSummary[]; nextCursor: string | null }> {
    const { sessions, nextCursor } = await this.store.list(query, accepts);
    const active = await this.queue.active();
    const runsIn = ({ id }: SessionDigest): typeof active => active.filter(({ sessionId }) => sessionId === id);
    return { sessions: sessions.map((digest) => summaryOf(digest, runsIn(digest), this.machine)), nextCursor };
  }

  ref(sessionId: string): Promise<SessionRef> {
    return this.sessions.use(sessionId, ({ state }) => ({ sessionId, leafId: state.leafId }));
  }

  /** The one view whose cost grows with the session. */
  whole(sessionId: string): Promise<SessionResponse> {
    return this.sessions.use(sessionId, async (session) => {
      const active = await activeRunsOf(session);
      const { state } = session;
      const { leafId } = state;
      const warnings = warningsOf(session);
      const path = state.pathTo(leafId);
      const entries = [...state.entries];
      const outlines: OutlineEvent[][] = [];
      for (const run of runsOn(state, active, path, leafId)) outlines.push(await readOutline(this.store, session, run));
      return {
        sessionId,
        leafId,
        title: titleOf(state.digest),
        messages: messagesOf(path),
        events: outlines.flat(),
        tools: state.recordedAt(leafId)
          ? instructionsAt(state, leafId).tools
          : (await this.catalog.list(state.header)).tools,
        entries,
        ...(warnings.length > 0 && { warnings }),
      };
    });
  }

  overview(sessionId: string): Promise<SessionOverview> {
    return this.sessions.look(sessionId, async (session) => {
      const { state } = session;
      const workspace = await this.machine.find(state.header);
      const hasAgentsFile = Boolean(workspace && (await readRootInstructions(workspace)));
      const { partOf, subagent } = state.header;
      const [active, summarize] = await Promise.all([activeRunsOf(session), session.summarizer()]);
      const { standsAt, last } = state.files;
      return {
        ...summaryOf(state.digest, active.map(summarize), this.machine),
        leafId: state.leafId,
        entryCount: state.entries.length,
        files: { standsAt, problem: last?.problem, lastRestore: state.files.pastRestores[0] },
        usage: state.usage,
        folder: state.header.owner === undefined ? this.machine.folderOf(state.header) : "",
        hasAgentsFile,
        permissions: this.catalog.policyOf(state).mode,
        allowRules: state.allowRules,
        labels: Object.fromEntries(state.labels),
        explanations: [...state.explanations.values()],
        activeRuns: active.map(summarize),
        recording: state.recording,
        trial:
          partOf === undefined || subagent || state.experiment
            ? undefined
            : { experimentId: partOf, grading: state.grading },
        subagent,
        warnings: warningsOf(session),
      };
    });
  }

  path(sessionId: string, { to, limit }: { to?: string; limit: number }): Promise<PathPage> {
    return this.sessions.look(sessionId, async (session) => {
      const [active, summarize] = await Promise.all([activeRunsOf(session), session.summarizer()]);
      const { state } = session;
      const lastId = session.parentFor(to);
      const entries = state.pathTo(lastId, limit);
      const runs = runsOn(state, active, entries, lastId).map(summarize);
      const settings = await this.settings.after(state.runAt(lastId));
      const { todos = [] } = state.hasTodos ? carriedOn(pathInReach(state.entriesById, lastId)) : {};
      return { entries, runs, settings, todos, isRecorded: state.recordedAt(lastId) !== undefined };
    });
  }

  search(sessionId: string, query: string, isBestOnly: boolean): Promise<EntryMatch[]> {
    return this.sessions.use(sessionId, ({ state }) => searchEntries(state, query, isBestOnly));
  }

  tree(sessionId: string, { offset, limit }: { offset: number; limit: number }): Promise<TreePage> {
    return this.sessions.look(sessionId, ({ state }) => state.treePage(offset, limit));
  }
}
