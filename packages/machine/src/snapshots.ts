import { messageOf } from "@coppice/protocol";
import type { FileCheckpointStore } from "./checkpoints/checkpoint-store.ts";
import type { Snapshot } from "./checkpoints/operations.ts";
import type { Restored } from "./checkpoints/restore/apply.ts";
import type { Goal, StoredFile } from "./checkpoints/restore/goal.ts";
import type { LookInsideInput } from "./checkpoints/restore/look-inside.ts";
import type { Preview, PreviewInput } from "./checkpoints/restore/preview.ts";
import { type Exempt, MAX_TOTAL_BYTES } from "./checkpoints/size-limits.ts";
import { isNearby } from "./checkpoints/write-log.ts";
import type { Disk, Hold } from "./disk.ts";
import type { ServerFolder } from "./folder.ts";
import type { Snapshots, StepSnapshot, TimedSnapshot, Workspace, WritingCall } from "./machine.ts";

let lastTime = 0;

/** The time in ms, and never the same twice, so that it puts all states and writes in order. */
function nextTime(): number {
  lastTime = Math.max(Date.now(), lastTime + 1);
  return lastTime;
}

/** The snapshots of a workspace on any machine. */
export class WorkspaceSnapshots implements Snapshots {
  readonly #held: Set<string>;
  readonly #disk: Disk;

  constructor(
    readonly workspace: Workspace,
    readonly store: FileCheckpointStore,
    private readonly sessionId: string,
    openDisk: (hold: Hold) => Disk,
  ) {
    this.#held = store.hold();
    this.#disk = openDisk((hash) => this.hold(hash));
  }

  async take(exempt?: Exempt): Promise<TimedSnapshot> {
    const { follower } = this.workspace;
    const takenAt = follower?.timeFor(Date.now()) ?? nextTime();
    // Only a checkpoint can bring a large upload to another server.
    const wanted = follower ? { ...exempt, uploads: follower.uploadedPaths } : exempt;
    const snapshot = await this.#disk.snapshot(wanted).catch((error: unknown): Snapshot => {
      return { problem: messageOf(error), uncopied: [{ path: "", why: "has no checkpoint" }], reported: [] };
    });
    return { ...snapshot, takenAt };
  }

  beginStep(before: TimedSnapshot, { text, only: stated }: WritingCall): ReturnType<Snapshots["beginStep"]> {
    const { sessionId, store, workspace } = this;
    const { root, machine, isManaged } = workspace;
    const call = { sessionId, root, machine, text };
    if (!isManaged) store.writes.calls.add(call);
    const end = async (parts?: readonly StepSnapshot[]): Promise<StepSnapshot> => {
      const after = await this.take();
      const to = after.state;
      if (!before.state || !to || before.state === to) return { ...after, from: before.state, changed: 0 };
      const atWork = [...store.writes.calls].filter((it) => it.sessionId !== sessionId && isNearby(it, workspace));
      const others = isManaged ? [] : await store.writes.between(sessionId, workspace, before.takenAt);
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

  async lookInside(input: LookInsideInput): Promise<string> {
    return this.#disk.lookInside(await this.store.run("pathsToLookAt", { ...input, root: this.workspace.root }));
  }

  async plan(from: string, goal: Goal, paths?: string[]): Promise<string> {
    return (await this.#disk.plan({ from, goal, paths })).target;
  }

  preview(input: Omit<PreviewInput, keyof ServerFolder>): Promise<Preview> {
    return this.#disk.preview(input);
  }

  async restore(from: string, to: string): Promise<Restored> {
    await this.#tellOthers(from, to);
    return this.#disk.restore(from, to);
  }

  tidy(): Promise<void> {
    return this.#disk.tidy().catch(() => undefined);
  }

  secureFile(path: string): Promise<string> {
    return this.#disk.secureFile(path);
  }

  async keepUpload(path: string, replaced: string | undefined): Promise<StoredFile | undefined> {
    const { isManaged, follower } = this.workspace;
    if (follower) return this.#disk.keepFile(path, MAX_TOTAL_BYTES);
    try {
      const copy = await this.#disk.keepFile(path);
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
    this.#disk.close?.();
    this.workspace.follower?.endWork();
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

  /** Tells the other sessions in this folder of a write. Never rejects: if this fails, checkpoints are failing too. */
  async #tellOthers(from: string | undefined, to: string, at = nextTime()): Promise<void> {
    const { root, machine, isManaged } = this.workspace;
    if (isManaged || from === to) return;
    await this.store.writes.add({ at, sessionId: this.sessionId, root, machine, from, to }).catch(() => undefined);
  }
}
