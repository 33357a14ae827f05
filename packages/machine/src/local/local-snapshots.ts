import { ARTIFACT_NAME, messageOf } from "@coppice/protocol";
import type { FileCheckpointStore } from "../checkpoints/checkpoint-store.ts";
import type { Snapshot } from "../checkpoints/operations.ts";
import type { Restored } from "../checkpoints/restore/apply.ts";
import type { Goal, StoredFile } from "../checkpoints/restore/goal.ts";
import type { LookInsideInput } from "../checkpoints/restore/look-inside.ts";
import type { Preview, PreviewInput } from "../checkpoints/restore/preview.ts";
import type { WalkOptions } from "../checkpoints/scan/walk.ts";
import type { Exempt } from "../checkpoints/size-limits.ts";
import type { ServerFolder } from "../folder.ts";
import type { Snapshots, StepSnapshot, TimedSnapshot, Workspace, WritingCall } from "../machine.ts";
import { overlap } from "../system/paths.ts";
import type { LocalFolder } from "./local-folder.ts";

let lastTime = 0;

/** The time in ms, and never the same twice, so that it puts all states and writes in order. */
function nextTime(): number {
  lastTime = Math.max(Date.now(), lastTime + 1);
  return lastTime;
}

/** How a copy is scanned differently from a workspace. */
export type CopyScan = Pick<WalkOptions, "ownFolder" | "sharedPaths"> & { exempt?: Exempt };

export class LocalSnapshots implements Snapshots {
  readonly #held: Set<string>;

  constructor(
    readonly workspace: Workspace & LocalFolder,
    readonly store: FileCheckpointStore,
    private readonly sessionId: string,
    private readonly copy?: CopyScan,
  ) {
    this.#held = store.hold();
  }

  async take(exempt?: Exempt): Promise<TimedSnapshot> {
    const input = { ...(await this.workspace.bounds()), exempt, ...this.copy, report: ARTIFACT_NAME };
    const takenAt = nextTime();
    const snapshot = await this.store
      .run("snapshot", input, ({ state }) => state && this.hold(state))
      .catch((error: unknown): Snapshot => {
        return { problem: messageOf(error), uncopied: [{ path: "", why: "has no checkpoint" }], reported: [] };
      });
    return { ...snapshot, takenAt };
  }

  beginStep(before: TimedSnapshot, { text, only: stated }: WritingCall): ReturnType<Snapshots["beginStep"]> {
    const { sessionId, store } = this;
    const { root, isManaged } = this.workspace;
    const call = { sessionId, root, text };
    if (!isManaged) store.writes.calls.add(call);
    const end = async (parts?: readonly StepSnapshot[]): Promise<StepSnapshot> => {
      const after = await this.take();
      const to = after.state;
      if (!before.state || !to || before.state === to) return { ...after, from: before.state, changed: 0 };
      const atWork = [...store.writes.calls].filter((it) => it.sessionId !== sessionId && overlap(it.root, root));
      const others = isManaged ? [] : await store.writes.between(sessionId, root, before.takenAt);
      const only = parts ? await this.#changedBy(parts).catch(() => undefined) : stated;
      const step = { root, from: before.state, to, only, text, otherTexts: atWork.map((it) => it.text), others };
      const { from, changed } = await store
        .run("step", step, ({ from }) => this.hold(from))
        .catch(() => ({ from: step.from, changed: 0 }));
      await this.#tellOthers(from, to, after.takenAt);
      return { ...after, from, changed };
    };
    return (parts) => end(parts).finally(() => store.writes.calls.delete(call));
  }

  async lookInside(input: Omit<LookInsideInput, keyof ServerFolder>): Promise<string> {
    return this.store.run("lookInside", { ...(await this.workspace.bounds()), ...input }, (state) => this.hold(state));
  }

  async plan(from: string, goal: Goal, paths?: string[]): Promise<string> {
    const input = { ...(await this.workspace.bounds()), from, goal, paths };
    return (await this.store.run("plan", input, ({ target }) => this.hold(target))).target;
  }

  async preview(input: Omit<PreviewInput, keyof ServerFolder>): Promise<Preview> {
    return this.store.run("preview", { ...(await this.workspace.bounds()), ...input }, (it) => this.hold(it.target));
  }

  async restore(from: string, to: string): Promise<Restored> {
    await this.#tellOthers(from, to);
    return this.store.run("restore", { root: this.workspace.root, from, to });
  }

  tidy(): Promise<void> {
    return this.store.run("tidy", { root: this.workspace.root }).catch(() => undefined);
  }

  secureFile(path: string): Promise<string> {
    return this.store.run("secureFile", { root: this.workspace.root, path }, (state) => this.hold(state));
  }

  async keepUpload(path: string, replaced: string | undefined): Promise<StoredFile | undefined> {
    const { root, isManaged } = this.workspace;
    try {
      const copy = await this.store.run("keepFile", { root, path }, (copy) => copy && this.hold(copy.hash));
      if (copy && !isManaged)
        await this.#tellOthers(replaced, await this.store.run("stateOfFile", { path, copy }, (it) => this.hold(it)));
      return copy;
    } catch {
      return undefined;
    }
  }

  hold(hash: string): void {
    this.#held.add(hash);
  }

  close(): void {
    this.store.release(this.#held);
  }

  /** Undefined if a step has no checkpoint. */
  async #changedBy(steps: readonly StepSnapshot[]): Promise<string[] | undefined> {
    const paths: string[][] = [];
    for (const { from, state: to } of steps) {
      if (!from || !to) return undefined;
      if (from !== to) paths.push(await this.store.run("changedPaths", { from, to }));
    }
    return paths.flat();
  }

  /** Lets the other sessions in this folder know of a write. Never rejects: where that fails, so have the checkpoints. */
  async #tellOthers(from: string | undefined, to: string, at = nextTime()): Promise<void> {
    const { root, isManaged } = this.workspace;
    if (isManaged || from === to) return;
    await this.store.writes.add({ at, sessionId: this.sessionId, root, from, to }).catch(() => undefined);
  }
}
