import { dirname, join, resolve } from "node:path";
import { messageOf, systemCodeOf } from "@coppice/protocol";
import { mayBeWithin, relativePath } from "../paths.ts";
import { plainCauseOf } from "../system-errors.ts";
import { LooseEnds } from "./loose-ends.ts";
import { type ObjectStore, syncToDisk } from "./objects.ts";
import { Restorer } from "./restorer.ts";
import { type Cause, type Change, changesBetween, nodesOf, StateReader } from "./states.ts";

export interface RestoreOrder {
  root: string;
  hidden: string[];
  /** The state that the workspace has now. Without one it is empty. */
  from?: string;
  to: string;
  /** Only these, what lies below them, and the folders that they need. */
  paths?: string[];
}

export interface Outcome {
  done: Change[];
  skipped: { path: string; reason: string }[];
}

const WHY_LEFT_ALONE: Record<Cause, string> = {
  ignored: "It is ignored, now or in the state being brought.",
  too_large: "It is over 100 MiB, now or in the state being brought.",
  name: "Its name, or its link's target, is not UTF-8.",
  special: "It is a pipe, socket or device, now or in the state being brought.",
  unreadable: "It cannot be read, now or in the state being brought.",
  not_stored: "It is a newer upload.",
};

/** The path, and the folders that it lies in, up to ".". */
function withFolders(path: string): string[] {
  const all = [path];
  for (let inner = path; inner !== dirname(inner); inner = dirname(inner)) all.push(dirname(inner));
  return all;
}

/** What a restore would do. It throws if a copy that it needs is not whole, so that none starts which cannot end. */
export function planRestore(store: ObjectStore, { root, hidden, from, to, paths = ["."] }: RestoreOrder): Outcome {
  const states = [from, to].flatMap((state) => (state ? new StateReader(store, state) : []));
  const chosen = new Set(paths.map((path) => relativePath(root, resolve(root, path))));
  const onTheWay = new Set([...chosen].flatMap(withFolders));
  const isChosen = (path: string): boolean => withFolders(path).some((outer) => chosen.has(outer));
  const plan: Outcome = { done: [], skipped: [] };
  const leaveAlone = (path: string, cause: Cause): void =>
    void plan.skipped.push({ path, reason: WHY_LEFT_ALONE[cause] });

  const changes = changesBetween(store, from, to, (path, cause) => {
    if (isChosen(path) || onTheWay.has(path)) leaveAlone(path, cause);
  });
  for (const change of changes) {
    const { path, before, after } = change;
    // A folder above a chosen path is made or removed with it, but keeps its mode if it stays.
    const isNeeded = onTheWay.has(path) && (before?.kind === "folder") !== (after?.kind === "folder");
    if (!(isNeeded || isChosen(path)) || hidden.some((own) => mayBeWithin(own, join(root, path)))) continue;
    const isIgnored = [before, after].some(
      (node) => node && states.some((state) => state.ignores(path, node.kind === "folder")),
    );
    if (isIgnored) leaveAlone(path, "ignored");
    else if (after?.kind !== "file" || store.isWhole(after.hash)) plan.done.push(change);
    else throw new Error(`The stored copy of ${path} is missing or damaged. Other files can be restored by path`);
  }
  return plan;
}

/** The trees that name the files about to be destroyed must outlast a power cut, as their copies will. */
export function secureTrees(store: ObjectStore, state: string, changes: Change[]): void {
  const reader = new StateReader(store, state);
  const folders = new Set(changes.flatMap(({ path }) => withFolders(dirname(path))));
  for (const folder of folders) {
    const node = folder === "." ? { kind: "folder", hash: state } : reader.nodeAt(folder);
    if (node?.kind === "folder") syncToDisk(store.pathOf(node.hash));
  }
}

const reasonOf = (error: unknown): string => plainCauseOf(error) ?? messageOf(error);

/** One path that cannot be changed is reported, and stops no other. */
export function applyRestore(store: ObjectStore, order: RestoreOrder): Outcome {
  const { done: changes, skipped } = planRestore(store, order);
  if (order.from) secureTrees(store, order.from, changes);
  const looseEnds = new LooseEnds(store, order.root);
  const restorer = new Restorer(store, order.root, looseEnds);
  const failed = new Set<Change>();
  const attempt = (change: Change, step: "remove" | "put"): void => {
    try {
      if (!failed.has(change)) restorer[step](change);
    } catch (error) {
      failed.add(change);
      const isOccupied = systemCodeOf(error) === "ENOTEMPTY";
      // A folder that only stays for what is left alone in it is no news.
      if (isOccupied && !change.after) return;
      const reason = isOccupied ? "A folder with files that are left alone stands in its place." : reasonOf(error);
      skipped.push({ path: change.path, reason });
    }
  };
  const mustGo = ({ before, after }: Change): boolean =>
    !!before && (!after || (before.kind === "folder") !== (after.kind === "folder"));
  for (const change of changes.filter(mustGo).reverse()) attempt(change, "remove");
  for (const change of changes) if (change.after) attempt(change, "put");
  for (const [path, error] of looseEnds.tieUp())
    skipped.push({ path: relativePath(order.root, path), reason: reasonOf(error) });
  return { done: changes.filter((change) => !failed.has(change)), skipped };
}

/** What a state lists as left out, and why. */
export function leftOutOf(store: ObjectStore, state: string): { path: string; cause: string }[] {
  return [...nodesOf(store, state)].flatMap(([path, node]) =>
    node.kind === "left_out" ? { path, cause: node.cause } : [],
  );
}
