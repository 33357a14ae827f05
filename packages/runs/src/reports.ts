import type { Finding, FindingFilter, OutlineEvent, RunSummary, SentRequest } from "@coppice/protocol";
import { isToolOn, messageIn } from "@coppice/protocol";
import type { RunState, SessionState } from "@coppice/session";
import { answerOf, summarizeRun } from "@coppice/session";
import type { Background } from "@coppice/session/findings";
import type { SessionTest, Store } from "@coppice/store";
import { builtInTools } from "@coppice/tools";
import type { RunQueue } from "./queue/queue.ts";
import { whenOver } from "./queue/queue.ts";
import { readOutline } from "./sessions/journal.ts";
import type { OpenSession } from "./sessions/open-session.ts";
import type { Sessions } from "./sessions/sessions.ts";

const MOST_ENTRIES_TO_REPLY = 200;

/** Says what became of runs, and why. */
export class RunReports {
  /** Findings are worked out when they are asked for, and never stored, so that old sessions get new kinds too. */
  readonly #findings = new WeakMap<RunState, { length: number; end: RunState["end"]; findings: Finding[] }>();
  /** The kinds of finding in each session, by session id. */
  readonly #foundIn = new Map<string, { updatedAt: string; found: Set<FindingFilter> }>();

  constructor(
    private readonly store: Store,
    private readonly queue: RunQueue,
    private readonly sessions: Sessions,
  ) {}

  summary(runId: string): Promise<RunSummary> {
    return this.sessions.useRun(runId, async (session, run) => (await session.summarizer())(run), "look");
  }

  /** Waits for the run's end. */
  async outcome(runId: string): Promise<RunSummary & { answer: string }> {
    await whenOver(this.queue, runId);
    return this.sessions.useRun(runId, ({ id }, run) => ({ ...summarizeRun(id, run), answer: answerOf(run) }));
  }

  outline(runId: string): Promise<OutlineEvent[]> {
    return this.sessions.useRun(runId, (session, run) => readOutline(this.store, session, run), "look");
  }

  findings(runId: string): Promise<Finding[]> {
    return this.sessions.useRun(runId, (session, run) => this.findingsOf(session, run), "look");
  }

  /** Tells whether any run of a session has such a finding. One that cannot be opened has none. */
  having(wanted: FindingFilter): SessionTest {
    return async ({ id, updatedAt }) => {
      const known = this.#foundIn.get(id);
      if (known?.updatedAt === updatedAt) return known.found.has(wanted);
      const found = await this.sessions.use(id, (session) => this.#findIn(session)).catch(() => undefined);
      return found?.has(wanted) ?? false;
    };
  }

  async #findIn(session: OpenSession): Promise<Set<FindingFilter>> {
    const { updatedAt } = session.state.digest;
    const runs = [...session.state.runs.values()];
    // A run's end does not change `updatedAt`, so the result is cached only once all runs have ended.
    const isSettled = runs.every(({ end }) => end);
    const found = new Set<FindingFilter>();
    for (const run of runs) {
      for (const { kind, severity } of await this.findingsOf(session, run)) {
        found.add(kind);
        if (severity === "fault") found.add(severity);
      }
    }
    if (isSettled) this.#foundIn.set(session.id, { updatedAt, found });
    return found;
  }

  async findingsOf(session: OpenSession, run: RunState): Promise<Finding[]> {
    const { length } = run.entries;
    const known = this.#findings.get(run);
    // A later import or trace may lengthen a run that had ended.
    if (known?.length === length && known.end === run.end) return known.findings;
    const { findingsOf } = await import("@coppice/session/findings");
    const events = await readOutline(this.store, session, run);
    const hasRequests = events.some(({ type }) => type === "model_request");
    const background = hasRequests ? await this.#backgroundOf(session.state, run) : {};
    const findings = findingsOf(events, session.state.entriesById, background);
    if (events.at(-1)?.type === "run_done") this.#findings.set(run, { length, end: run.end, findings });
    return findings;
  }

  async #backgroundOf(state: SessionState, { start }: RunState): Promise<Background> {
    const turnsOf = async (runId: string): Promise<SentRequest[]> =>
      (await this.store.readRequests(state.id, runId)).filter(({ purpose }) => purpose === "turn");
    const { settings } = start;
    const names = new Set([...builtInTools.map(({ definition }) => definition.name), ...(settings.toolsOff ?? [])]);
    const toolsOff = start.recorded ? [] : [...names].filter((name) => !isToolOn(settings, name));
    const background = { settings, toolsOff, requests: await turnsOf(start.id) };

    const above = state.pathTo(start.parentId, MOST_ENTRIES_TO_REPLY);
    const last = above.findLast((entry) => entry.type === "compaction" || messageIn(entry)?.role === "assistant");
    const reply = messageIn(last);
    if (!last?.runId || reply?.role !== "assistant") return background;
    // A sub-agent, or Coppice taking over from another agent, begins a conversation of its own.
    if (state.runOf(last)?.start.recorded?.role !== start.recorded?.role) return background;
    const request = (await turnsOf(last.runId)).findLast(({ timestamp }) => timestamp <= last.timestamp);
    return { ...background, before: request && { request, reply } };
  }

  requests(runId: string, requestId?: string): Promise<SentRequest[]> {
    return this.sessions.useRun(runId, ({ id }) => this.store.readRequests(id, runId, requestId));
  }
}
