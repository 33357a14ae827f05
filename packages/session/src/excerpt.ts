import type { SessionEntry, TreePage } from "@coppice/protocol";
import type { FileHistory } from "./file-history.ts";
import type { RunState } from "./run.ts";
import { SessionState } from "./session-state.ts";

export interface ExcerptSize {
  /** How many nodes the first page of the tree has. */
  first: number;
  /** How many entries to keep from the end of the path to the leaf. */
  last: number;
}

/** What the page asks of the tree, and more than the longest page of the path. */
const USUAL_SIZE: ExcerptSize = { first: 2000, last: 1024 };
/** The largest share of all entries that an excerpt may hold. A larger excerpt would save too little. */
const LARGEST_SHARE = 1 / 4;

const COPIED = [
  "header",
  "digest",
  "unfinished",
  "labels",
  "explanations",
  "warnings",
  "leafId",
  "usage",
  "hasTodos",
  "permissions",
  "allowRules",
  "recording",
  "grading",
  "forks",
] as const;

/** What a long session's first screen shows of its state, as plain data. */
export interface Excerpt {
  copied: Pick<SessionState, (typeof COPIED)[number]>;
  runCount: number;
  tree: TreePage;
  entries: Map<string, SessionEntry | undefined>;
  runs: Map<string, RunState | undefined>;
  runEndingAt: Map<string | null, RunState | undefined>;
  files: Pick<FileHistory, "standsAt" | "last" | "pastRestores" | "unendedRestore">;
}

function mapOf<Key, Value>(keys: readonly Key[], find: (key: Key) => Value): Map<Key, Value> {
  return new Map(keys.map((key) => [key, find(key)]));
}

/** Undefined for a session that is quick to open anyway, and for one whose runs may yet have to be ended. */
export function excerptOf(state: SessionState, size: ExcerptSize = USUAL_SIZE): Excerpt | undefined {
  const most = state.entries.length * LARGEST_SHARE;
  if (size.first + size.last > most || state.unfinished.size || state.experiment) return undefined;
  const shown = state.pathTo(state.leafId, size.last);
  const runEndingAt = mapOf([null, ...shown.map(({ id }) => id)], (id) => state.runEndingAt.get(id));
  const runIds = [...shown.map(({ runId }) => runId), ...[...runEndingAt.values()].map((run) => run?.start.id)];
  const runs = mapOf(
    runIds.filter((id) => id !== undefined),
    (id) => state.runs.get(id),
  );
  const copied = Object.fromEntries(COPIED.map((name) => [name, state[name]])) as Excerpt["copied"];
  // An included run needs all of its entries.
  const held = new Set([...shown, ...[...runs.values(), ...copied.forks].flatMap((run) => run?.entries ?? [])]);
  if (held.size > most) return undefined;
  const { standsAt, last, pastRestores, unendedRestore } = state.files;
  return {
    ...{ copied, runs, runEndingAt, runCount: state.runs.size, tree: state.treePage(0, size.first) },
    // The empty id is included because a walk up the tree looks it up as the parent of a root.
    entries: mapOf(["", ...[...held].map(({ id }) => id)], (id) => state.entriesById.get(id)),
    files: { standsAt, last, pastRestores, unendedRestore },
  };
}

function lacking(what: unknown): never {
  throw new Error(`The excerpt lacks ${String(what)}.`);
}

/** Makes a partial object stand in for the whole. Reading a member that it lacks throws. */
export function partOf<Whole extends object>(part: { [Name in keyof Whole & string]?: Whole[Name] }): Whole {
  return new Proxy(part, { get: (_, name) => (name in part ? Reflect.get(part, name) : lacking(name)) }) as Whole;
}

function lookUp<Key, Value>(known: Map<Key, Value>): (key: Key) => Value | undefined {
  return (key) => known.get(key) ?? (known.has(key) ? undefined : lacking(key));
}

/** A read-only state that either gives the same answer as the full state, or throws. */
export function stateOfExcerpt(excerpt: Excerpt): SessionState {
  const { copied, tree, runCount } = excerpt;
  const entryOf = lookUp(excerpt.entries);
  const { pathTo, runOf, runAt, recordedAt } = SessionState.prototype;
  return partOf<SessionState>({
    ...{ ...copied, id: copied.header.id, experiment: undefined, pathTo, runOf, runAt, recordedAt },
    treePage: (offset, limit) => (offset === 0 && limit === tree.nodes.length ? tree : lacking("that page")),
    entries: partOf<SessionEntry[]>({ length: tree.total }),
    entriesById: partOf<SessionState["entriesById"]>({ get: entryOf, has: (id) => entryOf(id) !== undefined }),
    runs: partOf<SessionState["runs"]>({ get: lookUp(excerpt.runs), size: runCount }),
    runEndingAt: partOf<SessionState["runEndingAt"]>({ get: lookUp(excerpt.runEndingAt) }),
    files: partOf<FileHistory>(excerpt.files),
  });
}
