import {
  type AgentEvent,
  isOver,
  leavesLeafAlone,
  type OutlineEvent,
  outlineOf,
  type PathPage,
  type RunSummary,
  type SessionEntry,
  type Todo,
  type TreePage,
  treeNodeOf,
} from "@coppice/protocol";
import { entryOf } from "@coppice/session";
import { createStore, type StoreApi } from "zustand/vanilla";
import { advanceRun, beforeFirstEvent, type LiveRun } from "./live-run.ts";
import { TreeIndex } from "./tree-index.ts";

/** A collection that grows in place, so that adding never copies it. Each change gives a new wrapper, for React. */
export interface Growing<Collection> {
  readonly current: Collection;
}

export interface SessionState {
  /** Undefined until the server has said. */
  leafId: string | null | undefined;
  /** A run has put the leaf where it is, and may have moved on before the page hears of it. */
  isLeafPassing: boolean;
  /** Those that were fetched or came live, on any branch. */
  entries: Growing<ReadonlyMap<string, SessionEntry>>;
  runs: Growing<ReadonlyMap<string, RunSummary>>;
  outlines: Growing<ReadonlyMap<string, readonly OutlineEvent[]>>;
  tree: Growing<TreeIndex>;
  /** The runs going on: one, several forks, or a recorded agent's. A token changes nothing but this. */
  live: readonly LiveRun[];
}

/** A fork or side request that wrote nothing. Its `leafId` is where it started, and its status says nothing about that branch. */
export function isEmptyFork(run: RunSummary): boolean {
  return leavesLeafAlone(run) && run.leafId === run.parentId;
}

/** A recorded agent may have several runs at once. The page's leaf stays with the one that it is on, until that ends. */
function runAtLeaf(live: Iterable<LiveRun>, leafId: SessionState["leafId"]): LiveRun | undefined {
  return [...live].find((run) => run.recorded && !leavesLeafAlone(run) && leafId && run.tipId === leafId);
}

function lateCopyOf<State>(store: StoreApi<State>): StoreApi<State> {
  const copy = createStore<State>(() => store.getState());
  store.subscribe((_state, before) => {
    // If the copy is already behind, an update is already scheduled.
    if (copy.getState() === before) setTimeout(() => copy.setState(store.getState(), true));
  });
  return copy;
}

/** What the page knows of the open session: fetched pages and live events, merged by id. */
export class SessionStore {
  readonly #entries = new Map<string, SessionEntry>();
  readonly #runs = new Map<string, RunSummary>();
  readonly #outlines = new Map<string, OutlineEvent[]>();
  readonly #tree = new TreeIndex();
  #leafMoves = 0;

  /** The to-do list at the last entry of each fetched page. */
  readonly todosAt = new Map<string | undefined, Todo[]>();
  readonly state: StoreApi<SessionState>;
  /** A copy of `state` that lags by one task. The side panes read it, so that no single task has to draw every pane. */
  readonly lateState: StoreApi<SessionState>;

  constructor(readonly sessionId: string | undefined) {
    this.state = createStore<SessionState>(() => ({
      leafId: sessionId ? undefined : null,
      isLeafPassing: false,
      entries: { current: this.#entries },
      runs: { current: this.#runs },
      outlines: { current: this.#outlines },
      tree: { current: this.#tree },
      live: [],
    }));
    this.lateState = lateCopyOf(this.state);
  }

  /** Call it before asking the server for the leaf. The answer is then dropped if an event has overtaken it. */
  expectLeaf(): (leafId: string | null, isLeafPassing?: boolean) => void {
    const movesBefore = this.#leafMoves;
    return (leafId, isLeafPassing = false) => {
      const { live, leafId: shownId } = this.state.getState();
      if (this.#leafMoves === movesBefore && !runAtLeaf(live, shownId)) this.state.setState({ leafId, isLeafPassing });
    };
  }

  addRuns(runs: readonly RunSummary[]): void {
    if (!runs.length) return;
    for (const run of runs) {
      const known = this.#runs.get(run.runId);
      if (known && isOver(known.status)) {
        // Only a run that was made from spans can grow after its end.
        if (!run.recorded || !isOver(run.status) || run.leafId === known.leafId) continue;
        this.#outlines.delete(run.runId);
        this.state.setState({ outlines: { current: this.#outlines } });
      }
      this.#runs.set(run.runId, run);
      if (run.queuedText !== undefined) this.#noteQueued(run);
      // A run may end early at a node whose page was fetched long ago.
      if (isOver(run.status) && run.status !== "completed" && !isEmptyFork(run)) {
        this.#tree.unfinished.set(run.leafId, run.status);
        this.state.setState({ tree: { current: this.#tree } });
      }
    }
    this.state.setState({ runs: { current: this.#runs } });
  }

  addPathPage({ entries, runs, todos }: PathPage): void {
    this.todosAt.set(entries.at(-1)?.id, todos);
    for (const entry of entries) this.#addEntry(entry);
    this.addRuns(runs);
    this.state.setState({ entries: { current: this.#entries } });
  }

  addTreePage(page: TreePage, offset: number): void {
    this.#tree.addPage(page, offset);
    this.state.setState({ tree: { current: this.#tree } });
  }

  addOutline(runId: string, events: OutlineEvent[]): void {
    this.state.setState({ outlines: { current: this.#outlines.set(runId, events) } });
  }

  /** Takes a frame's worth of events as one change. */
  addEvents(events: readonly AgentEvent[]): void {
    const next = { ...this.state.getState() };
    const live = new Map(next.live.map((run) => [run.runId, run]));
    for (const event of events) {
      const { runId } = event;
      const followedId = runAtLeaf(live.values(), next.leafId)?.runId ?? runId;
      const run = advanceRun(live.get(runId), event);
      if (event.type === "run_done") live.delete(runId);
      else live.set(runId, run);
      this.#record(event, next, followedId === runId && !leavesLeafAlone(run));
    }
    this.state.setState({ ...next, live: [...live.values()] });
  }

  /** A queued run has no event yet, and is going on all the same. */
  #noteQueued({ runId, status, forkId, queuedText }: RunSummary): void {
    if (this.#outlines.get(runId)?.length) return;
    const { live } = this.state.getState();
    if (isOver(status)) this.state.setState({ live: live.filter((run) => run.runId !== runId) });
    else if (!live.some((run) => run.runId === runId))
      this.state.setState({ live: [...live, { ...beforeFirstEvent(runId), forkId, queuedText }] });
  }

  #record(event: AgentEvent, next: SessionState, movesLeaf: boolean): void {
    if (event.type === "checkpoint") {
      this.#tree.noteFiles(event.at, { filesChanged: event.filesChanged, filesProblem: event.problem });
      next.tree = { current: this.#tree };
    }
    const outlined = outlineOf(event);
    if (!outlined) return;
    const outline = this.#outlines.get(event.runId) ?? [];
    if (event.seq > (outline.at(-1)?.seq ?? 0)) outline.push(outlined);
    next.outlines = { current: this.#outlines.set(event.runId, outline) };

    const entry = entryOf(event);
    if (!entry) return;
    this.#addEntry(entry);
    this.#tree.add(treeNodeOf(entry));
    if (movesLeaf) {
      this.#leafMoves++;
      next.leafId = entry.id;
      next.isLeafPassing = true;
    }
    next.entries = { current: this.#entries };
    next.tree = { current: this.#tree };
  }

  /** Entries never change, so the first copy stays and what was drawn from it need not be drawn again. */
  #addEntry(entry: SessionEntry): void {
    if (!this.#entries.has(entry.id)) this.#entries.set(entry.id, entry);
  }
}
