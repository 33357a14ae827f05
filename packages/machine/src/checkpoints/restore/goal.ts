import { addTo } from "@coppice/protocol";
import { folderOf } from "../../system/paths.ts";
import type { FileNode, Node, ObjectStore } from "../objects.ts";
import { IgnoreRules } from "../scan/ignore-rules.ts";
import { isLarge } from "../size-limits.ts";
import { type Change, changesBetween, nodesOf, State, versionOf } from "../states.ts";
import { applyChanges, changesIn, changesOf, type OtherWrite, type Write } from "../writes.ts";

export type StoredFile = Pick<FileNode, "hash" | "size" | "mode">;

/** A state to go to, with all that has been written to the folder since it was taken. */
export interface Goal {
  state: string;
  /** Of a fork's state, what the folder held when the fork began. */
  base?: string;
  own?: Write[];
  others?: OtherWrite[];
  /** An upload with no `copy` was too large to keep. */
  uploads?: { at: number; path: string; copy?: StoredFile }[];
  /** Restore ignored files too, like any other. */
  isExact?: boolean;
}

/** What a workspace held when it was last seen, and what was uploaded after that. */
export interface LastFiles {
  state?: string;
  uploads: { path: string; copy: StoredFile }[];
}

/** The large files that a fork wrote. Only a fork's state holds any: the workspace's own states leave them out. */
export function largeFilesOf(store: ObjectStore, { state, base }: Goal): string[] {
  return base ? [...nodesOf(store, state)].flatMap(([path, node]) => (isLarge(node) ? path : [])) : [];
}

/**
 * The files that a restore is to bring: the goal's state, with newer uploads and other sessions' writes laid over it. An
 * ignored file counts only if this session changed it, and gets the version that it had just before that.
 */
export class WantedFiles {
  readonly state: string;
  /** The paths where another session's write is kept, each with that session's id. */
  readonly kept = new Map<string, string>();
  readonly #atGoal: State;
  readonly #wanted: State;
  readonly #present: State;
  readonly #rules = new Map<string, IgnoreRules>();
  /** The paths that this session has changed, which are restored even if they are ignored. */
  readonly #claimed = new Set<string>();
  /** By path, the versions that the session wrote, in order. */
  readonly #ownVersions = new Map<string, string[]>();

  constructor(
    private readonly store: ObjectStore,
    root: string,
    present: string | undefined,
    private readonly goal: Goal,
  ) {
    const { state, base, own = [], others = [], uploads = [] } = goal;
    this.#atGoal = new State(store, state);
    this.#wanted = new State(store, state);
    this.#present = new State(store, present);
    for (const { path } of base ? changesBetween(store, base, state) : []) this.#claimed.add(path);
    for (const path of largeFilesOf(store, goal)) this.#claimed.add(path);
    const events = [
      ...own.map((write) => ({ at: write.at, apply: () => this.#takeBack(write) })),
      ...others.map((write) => ({ at: write.at, apply: () => this.#keep(changesIn(store, root, write), write) })),
      ...uploads.map(({ at, path, copy }) => ({ at, apply: () => this.#keepUpload(path, copy) })),
    ];
    for (const { apply } of events.sort((a, b) => a.at - b.at)) apply();
    this.state = this.#wanted.save();
  }

  /** Whether to skip a change: it is to an ignored file, and would undo none of the session's work. */
  leavesAlone(change: Change): boolean {
    if (this.goal.isExact || !this.#isIgnored(change)) return false;
    const { path, before, after } = change;
    if (!this.#claimed.has(path)) return true;
    const own = this.#ownVersions.get(path);
    if (!own || own.includes(versionOf(before))) return false;
    // Someone else has changed the file since. Leave it if the session created it, or has already put it right.
    return !after || own.at(-1) === versionOf(after);
  }

  #takeBack(write: Write): void {
    for (const change of changesOf(this.store, write, { countsLost: true })) {
      const { path, before, after } = change;
      // A file that was uploaded during a call is not the call's work.
      if (after?.kind === "file" && this.goal.uploads?.some((it) => it.path === path && it.copy?.hash === after.hash))
        continue;
      addTo(this.#ownVersions, path, versionOf(after));
      if (this.#claimed.has(path) || !this.#isIgnored(change)) continue;
      this.#claimed.add(path);
      // The rest of what the state left out is unknown, and so stays as it is.
      const unknown = this.#wanted.leftOutAt(path);
      if (unknown) this.#wanted.graft(unknown, this.#present.nodeAt(unknown));
      this.#wanted.set(path, before);
    }
  }

  #keep(changes: Change[], { sessionId }: OtherWrite): void {
    for (const { path } of changes) this.kept.set(path, sessionId);
    for (const path of applyChanges(this.store, this.#wanted, changes)) {
      this.kept.set(path, sessionId);
      this.#wanted.set(path, { kind: "left_out", cause: "shared" });
    }
  }

  #keepUpload(path: string, copy: StoredFile | undefined): void {
    if (this.#wanted.leftOutAt(path)) return;
    const isStored = copy && this.store.has(copy.hash, copy.size);
    const ignored = this.#present.nodeAt(path)?.ignored;
    const node: Node = isStored
      ? { kind: "file", mode: copy.mode, hash: copy.hash, size: copy.size, ignored }
      : { kind: "left_out", cause: "not_stored" };
    this.#wanted.set(path, node);
    // Forget the session's earlier writes, so that a later write to an ignored file is undone only to the version that
    // it replaced, which may be the user's edit of the upload.
    this.#claimed.delete(path);
    this.#ownVersions.delete(path);
  }

  /** Whether the path is ignored now, or in the goal's state. */
  #isIgnored({ path, before, after }: Change): boolean {
    const then = this.#atGoal.nodeAt(path);
    if (before?.ignored || after?.ignored || then?.ignored || this.#present.nodeAt(path)?.ignored) return true;
    return !then && this.#rulesThen(folderOf(path)).ignores(path, (before ?? after)?.kind === "folder");
  }

  #rulesThen(folder: string): IgnoreRules {
    const known = this.#rules.get(folder);
    if (known) return known;
    const outer = folder ? this.#rulesThen(folderOf(folder)) : new IgnoreRules();
    const node = this.#atGoal.nodeAt(folder ? `${folder}/.gitignore` : ".gitignore");
    const stored = node?.kind === "file" ? new TextDecoder().decode(this.store.read(node.hash)) : undefined;
    const text = node?.kind === "left_out" ? node.rules : stored;
    const rules = text === undefined ? outer : outer.with(folder, text);
    this.#rules.set(folder, rules);
    return rules;
  }
}
