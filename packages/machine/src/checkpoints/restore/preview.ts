import { addTo, type FileDiff } from "@coppice/protocol";
import { hashOf, type ObjectStore } from "../objects.ts";
import { diffsOf, fileChangeOf } from "../patches.ts";
import { type Change, changesBetween, isIgnoredChange, State, versionOf } from "../states.ts";
import { changesIn, changesOf } from "../writes.ts";
import { changesToMake } from "./apply.ts";
import { type Plan, planRestore, type RestoreInput } from "./plan.ts";

export interface PreviewInput extends RestoreInput {
  lineage: Lineage;
  /** `list` only names the files. `check` also makes sure that their copies are whole, and `patches` adds those. */
  depth: "list" | "check" | "patches";
}

export interface Preview extends Plan {
  files: (Omit<FileDiff, "patch"> & Authorship & { patch?: string; isIgnored?: true; version: string })[];
}

/** What a restore would do to each file. A file's `version` differs from an earlier preview's if either side does. */
export function previewRestore(store: ObjectStore, { lineage, depth, ...input }: PreviewInput): Preview {
  const { root, from, goal } = input;
  const plan = planRestore(store, input);
  const all = (depth === "list" ? changesBetween : changesToMake)(store, from, plan.target);
  const changes = all.filter((change) => !Array.isArray(fileChangeOf(change)));
  const others = changes.length ? (goal.others ?? []).flatMap((write) => changesIn(store, root, write)) : [];
  const authors = authorsOf(store, changes, goal.state, lineage, others);
  // Ignored files come last, so that a build's output does not use up the room for patches.
  const inOrder = changes.toSorted((a, b) => Number(isIgnoredChange(a)) - Number(isIgnoredChange(b)));
  const diffs = new Map(depth === "patches" ? diffsOf(store, inOrder).map((diff) => [diff.path, diff]) : []);
  const files = changes.flatMap((change, index) => {
    const [file, author] = [fileChangeOf(change), authors[index]];
    if (Array.isArray(file) || !author) return [];
    const version = hashOf(`${change.path}\0${versionOf(change.before)}\0${versionOf(change.after)}`).slice(0, 16);
    const isIgnored = isIgnoredChange(change) || undefined;
    return { ...file, ...diffs.get(file.path), ...author, ...(isIgnored && { isIgnored }), version };
  });
  return { ...plan, files };
}

type StatePair = [from: string, to: string];

/** How the versions of a session's files came about. */
export interface Lineage {
  /** The agent's calls, on every branch. */
  steps: StatePair[];
  /** Those on the path to the state being brought. */
  stepsToGoal: StatePair[];
  /** What changed on disk between the calls. */
  edits: StatePair[];
}

interface Authorship {
  changedBy: "agent" | "user";
  /** `forward`: the version being restored descends from the one on disk, so nothing is lost. */
  direction: "back" | "forward";
  /** The version on disk differs from the one being restored only by edits made by hand. */
  isByHandOnly: boolean;
}

/** By path and version, the versions that it was made from. */
class Sources extends Map<string, string[]> {
  constructor(changes: Change[]) {
    super();
    for (const { path, before, after } of changes) {
      const key = `${path}\0${versionOf(after)}`;
      addTo(this, key, versionOf(before));
    }
  }
}

/** A version, and all that it descends from. The search does not go behind any of `ends`. */
function ancestorsOf(path: string, version: string, all: Sources[], ends?: Set<string>): Set<string> {
  const found = new Set([version]);
  for (const each of found) {
    if (ends?.has(each)) continue;
    for (const sources of all) for (const source of sources.get(`${path}\0${each}`) ?? []) found.add(source);
  }
  return found;
}

/** For each version of a file that is not empty, the paths to which these changes wrote it. */
function pathsByVersion(changes: Change[]): Map<string, Set<string>> {
  const paths = new Map<string, Set<string>>();
  for (const { path, after } of changes)
    if (after?.kind === "file" && after.size)
      paths.set(versionOf(after), (paths.get(versionOf(after)) ?? new Set<string>()).add(path));
  return paths;
}

/**
 * Says whose work each change of a restore undoes. It is the agent's only if tool calls alone lead from a common
 * version to both sides, so the user's edit still counts after the agent has edited the same file.
 */
function authorsOf(
  store: ObjectStore,
  changes: Change[],
  goalState: string,
  { steps, stepsToGoal, edits }: Lineage,
  otherSessions: Change[],
): Authorship[] {
  if (!changes.length) return [];
  const changesOver = (pairs: StatePair[]): Change[] => pairs.flatMap(([from, to]) => changesOf(store, { from, to }));
  const handEdits = changesOver(edits);
  const relevant = new Set([...changes, ...handEdits].map(({ path }) => path));
  const sourcesOf = (calls: StatePair[]): Sources =>
    new Sources([...changesOver(calls), ...otherSessions].filter(({ path }) => relevant.has(path)));
  const [byCalls, toGoal] = [sourcesOf(steps), sourcesOf(stepsToGoal)];
  const byHand = new Sources(handEdits);
  // Other sessions' writes show among the edits too.
  const byOthers = pathsByVersion(otherSessions);
  const writtenByHand = pathsByVersion(
    handEdits.filter(({ path, after }) => !byOthers.get(versionOf(after))?.has(path)),
  );
  const shared = new Set(otherSessions.map(({ path }) => path));
  const goal = new State(store, goalState);
  /** The user wrote this version, under any name, and the goal does not build on it. */
  const isNewUserWork = (version: string): boolean =>
    [...(writtenByHand.get(version) ?? [])].some(
      (path) => !ancestorsOf(path, versionOf(goal.nodeAt(path)), [toGoal, byHand]).has(version),
    );

  return changes.map(({ path, before, after }) => {
    const [now, wanted] = [versionOf(before), versionOf(after)];
    const isEarlier = ancestorsOf(path, now, [byCalls, byHand]).has(wanted);
    const isLater = (...sources: Sources[]): boolean => !isEarlier && ancestorsOf(path, wanted, sources).has(now);
    // For a file merged with another session's work, also start from the goal's own version, which the merge descends
    // from.
    const sides = shared.has(path) ? [wanted, versionOf(goal.nodeAt(path))] : [wanted];
    const behindGoal = new Set(sides.flatMap((side) => [...ancestorsOf(path, side, [toGoal])]));
    const behindNow = [...ancestorsOf(path, now, [byCalls], behindGoal)];
    const hasCommonStart = behindNow.some((version) => behindGoal.has(version));
    // A call may merely have moved the user's work here, as `mv` and `git stash pop` do.
    const isCarried = behindNow.some((version) => !behindGoal.has(version) && isNewUserWork(version));
    return {
      changedBy: (hasCommonStart && !isCarried) || isLater(byCalls) ? "agent" : "user",
      direction: isLater(byCalls, byHand) ? "forward" : "back",
      isByHandOnly: ancestorsOf(path, now, [byHand]).has(wanted),
    };
  });
}
