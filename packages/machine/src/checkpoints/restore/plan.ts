import { readdirSync } from "node:fs";
import { join, resolve } from "node:path";
import type { ServerFolder } from "../../folder.ts";
import { attempt } from "../../system/errors.ts";
import { folderOf, mayBeWithin, relativePath, withFolders } from "../../system/paths.ts";
import type { ObjectStore } from "../objects.ts";
import { type Cause, type Change, changesBetween, State, versionOf } from "../states.ts";
import { type Goal, WantedFiles } from "./goal.ts";

export interface RestoreInput extends ServerFolder {
  /** The state that the workspace has now. */
  from: string;
  goal: Goal;
  /** Only these, what lies below them, and the folders that they need. */
  paths?: string[];
  /** For a workspace on another machine: the names in its folders, used instead of reading the disk. */
  listings?: Map<string, string[]>;
}

export interface Plan {
  /** The state that the workspace will have. */
  target: string;
  skipped: { path: string; reason: string }[];
  /** Files that differ from the goal's state because another session's work in them stays. */
  kept: { path: string; sessionId: string }[];
  /** The folders that `listings` lacked, and that were taken to hold nothing else. */
  unlisted: string[];
}

const WHY_LEFT_ALONE: Record<Cause, string> = {
  ignored: "It holds dependencies or a cache, or the state being brought has no copy of it.",
  too_large: "It is over 100 MiB or did not fit into a checkpoint, now or in the state being brought.",
  name: "Its name, or its link's target, is not UTF-8.",
  special: "It is a pipe, socket or device, now or in the state being brought.",
  unreadable: "It cannot be read, now or in the state being brought.",
  not_stored: "It is a newer upload.",
  shared: "Another session has changed it too, and the two changes cannot be told apart.",
};
const IGNORED = "It is ignored, and the change to it is not this session's.";
export const OCCUPIED = "A folder with files that are left alone stands in its place.";

/** Works out what a restore leads to. A preview shows this state, and the restore then puts this very state in place. */
export function planRestore(store: ObjectStore, input: RestoreInput): Plan {
  const { root, hidden, from, goal, paths = ["."], listings } = input;
  const wantedFiles = new WantedFiles(store, root, from, goal);
  const chosen = new Set(paths.map((path) => relativePath(root, resolve(root, path)).replace(/^\.$/, "")));
  const onTheWay = new Set([...chosen].flatMap(withFolders));
  const isChosen = (path: string): boolean => withFolders(path).some((outer) => chosen.has(outer));
  const taken = new State(store, goal.state);
  // An ignored file that the user names is restored whoever changed it, since a background process writes outside any
  // call.
  const isAskedBack = ({ path, after }: Change): boolean =>
    !!after && withFolders(path).some((outer) => chosen.has(outer) && taken.nodeAt(outer)?.ignored);
  const reasons = new Map<string, string>();
  const leaveAlone = (path: string, reason: string): void => {
    if (!withFolders(path).some((outer) => reasons.has(outer))) reasons.set(path, reason);
  };

  const changes = changesBetween(store, from, wantedFiles.state, {
    wants: ({ path }) =>
      (isChosen(path) || onTheWay.has(path)) && !hidden.some((own) => mayBeWithin(own, join(root, path))),
    onUnknown: (path, cause) => (isChosen(path) || onTheWay.has(path)) && leaveAlone(path, WHY_LEFT_ALONE[cause]),
  }).filter((change) => {
    // A folder above a chosen path is made or removed with it, but keeps its mode if it stays.
    if (!isChosen(change.path) && change.before?.kind === change.after?.kind) return false;
    if (isAskedBack(change) || !wantedFiles.leavesAlone(change)) return true;
    if (change.before?.kind !== "folder" && change.after?.kind !== "folder") leaveAlone(change.path, IGNORED);
    return false;
  });

  const [present, wanted, target] = [
    new State(store, from),
    new State(store, wantedFiles.state),
    new State(store, from),
  ];
  const unlisted: string[] = [];
  const isOccupied = (path: string): boolean => {
    if (target.namesIn(path).length > 0) return true;
    // No state lists a `.git` or the home's own files, so the disk is asked.
    const onDisk = listings ? listings.get(path) : attempt(() => readdirSync(join(root, path)));
    if (listings && !onDisk) unlisted.push(path);
    const known = new Set(present.namesIn(path));
    return onDisk?.some((name) => !known.has(name)) ?? false;
  };
  const removeFolder = ({ path, after }: Change): void => {
    if (!isOccupied(path)) target.set(path, undefined);
    else if (after) reasons.set(path, OCCUPIED);
  };
  for (const change of changes.toReversed()) {
    if (change.before?.kind === "folder" && change.after?.kind !== "folder") removeFolder(change);
    else if (!change.after) target.set(change.path, undefined);
  }
  for (const { path, after } of changes) {
    if (!after || reasons.get(path) === OCCUPIED) continue;
    const folders = withFolders(folderOf(path)).slice(0, -1).reverse();
    if (folders.some((folder) => (target.nodeAt(folder)?.kind ?? "folder") !== "folder")) {
      leaveAlone(path, "A file that is left alone stands in its folder's place.");
      continue;
    }
    for (const folder of folders) if (!target.nodeAt(folder)) target.set(folder, wanted.nodeAt(folder));
    target.set(path, after);
  }

  const kept = [...wantedFiles.kept].flatMap(([path, sessionId]) => {
    const [then, now] = [taken.nodeAt(path), target.nodeAt(path)];
    const isFolder = (then ?? now)?.kind === "folder";
    return isChosen(path) && !isFolder && versionOf(then) !== versionOf(now) ? { path, sessionId } : [];
  });
  return { target: target.save(), skipped: [...reasons].map(([path, reason]) => ({ path, reason })), kept, unlisted };
}
