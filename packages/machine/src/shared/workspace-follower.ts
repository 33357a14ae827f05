import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { rename, rm, writeFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import { messageOf, writing } from "@coppice/protocol";
import pLimit from "p-limit";
import * as z from "zod";
import type { FileCheckpointStore } from "../checkpoints/checkpoint-store.ts";
import type { LocalWorkspace } from "../local/local-machine.ts";
import { removeTree } from "../local/sandbox/local-sandbox.ts";
import type { Follower } from "../machine.ts";
import { attempt } from "../system/errors.ts";
import type { FileLog, Seen } from "./file-log.ts";

const MOST_NAMED = 8;
/** Lies beside the workspace. */
const MARK_FILE = "mark.json";

/** How far the files here have followed the log. */
const Mark = z.object({
  /** The time of the sighting that they are in step with. */
  at: z.number(),
  uploadCount: z.number(),
  /** That sighting was of this server's own copy, which may therefore hold more than the checkpoint does. */
  isOwn: z.boolean(),
  /** What the model has yet to be told. */
  note: z.string().optional(),
});
type Mark = z.infer<typeof Mark>;

export function markIn(folder: string): Mark | undefined {
  return attempt(() => Mark.parse(JSON.parse(readFileSync(join(folder, MARK_FILE), "utf8"))));
}

interface Parts {
  root: string;
  store: FileCheckpointStore;
  /** Creates the workspace from this state if it does not exist. */
  open(state?: string): Promise<LocalWorkspace>;
  endProcesses(): Promise<void>;
}

/** Keeps this server's copy of one managed workspace in step with its session's log. */
export class WorkspaceFollower implements Follower {
  readonly inTurn = pLimit(1);
  uploadedPaths: string[] = [];
  #mark: Mark;
  #saved: string;
  /** The times of the snapshots that were taken here, and may yet appear in the log. */
  readonly #taken = new Set<number>();
  #lastTime = 0;
  #log?: FileLog;

  constructor(private readonly parts: Parts) {
    this.#mark = markIn(dirname(parts.root)) ?? { at: 0, uploadCount: 0, isOwn: false };
    this.#saved = JSON.stringify(this.#mark);
  }

  get uploadCount(): number {
    return this.#mark.uploadCount;
  }

  catchUp(log: FileLog): Promise<void> {
    this.#log = log;
    return this.inTurn(() => this.#catchUp(log));
  }

  async bringUploads(): Promise<void> {
    const log = this.#log;
    await log?.refresh();
    if (log && log.uploads.length > this.uploadCount) await this.inTurn(() => this.#bringUploads(log));
  }

  receiveUpload<Result>(work: () => Promise<Result>): Promise<Result> {
    return this.inTurn(async () => {
      const log = this.#log;
      if (log) await this.#catchUp(log);
      const result = await work().catch((error: unknown) => {
        // The file may be on disk but not in the log.
        if (!this.#mark.isOwn) this.#mark.at = 0;
        throw error;
      });
      if (log) this.#count(log, log.uploads.length);
      this.#save();
      return result;
    });
  }

  takeNote(): string | undefined {
    const { note } = this.#mark;
    this.#mark.note = undefined;
    return note;
  }

  /** Later than all in the log, whatever the clocks say. The fraction tells it from another server's in the same ms. */
  timeFor(clock: number): number {
    this.#lastTime = Math.max(clock, Math.floor(this.#lastTime) + 1) + Math.ceil(Math.random() * 1000) / 2048;
    this.#taken.add(this.#lastTime);
    return this.#lastTime;
  }

  /** Only now is the mark written, so after a crash in mid-command the files go back to the last checkpoint. */
  endWork(): void {
    void this.inTurn(() => this.#isOwn(this.#log?.seen) && this.#save());
  }

  async #catchUp(log: FileLog): Promise<void> {
    const isThere = existsSync(this.parts.root);
    this.#count(log, this.uploadCount);
    if (!isThere || !this.#isOwn(log.seen)) {
      const seen = (await log.findLater()) ?? log.seen;
      if (!isThere || (seen && seen.at !== this.#mark.at)) await this.#follow(log, seen, isThere);
    }
    this.#lastTime = Math.max(this.#lastTime, this.#mark.at);
    if (log.uploads.length > this.uploadCount) await this.#bringUploads(log);
  }

  #isOwn(seen: Seen | undefined): boolean {
    if (!seen) return false;
    const { at } = seen;
    // A restore is dated half a ms after its snapshot.
    if (this.#taken.has(at) || this.#taken.has(at - 0.5)) Object.assign(this.#mark, { at, isOwn: true });
    for (const time of this.#taken) if (time < at - 0.5) this.#taken.delete(time);
    return this.#mark.isOwn && this.#mark.at === at;
  }

  async #follow(log: FileLog, seen: Seen | undefined, isThere: boolean): Promise<void> {
    const { store, open } = this.parts;
    // A log may have come without its checkpoints.
    const last = seen && (await store.has(seen.state)) ? seen : undefined;
    if (last && isThere) await this.#update(last.state);
    await open(last?.state);
    const uploadCount = last?.uploadCount ?? (isThere ? this.uploadCount : 0);
    const note = last && (await this.#noteOn(log, last.state));
    this.#mark = { at: seen?.at ?? 0, uploadCount, isOwn: false, note };
    this.#save();
  }

  /**
   * Updates in place, so that files which checkpoints leave out survive. If that fails, the old files are moved aside.
   */
  async #update(to: string): Promise<void> {
    const { root, endProcesses } = this.parts;
    if (await this.#updateInPlace(to)) return;
    await endProcesses();
    if (await this.#updateInPlace(to)) return;
    await writing(root, () => removeTree(`${root}.old`).then(() => rename(root, `${root}.old`)));
  }

  async #updateInPlace(to: string): Promise<boolean> {
    const { root, store, open } = this.parts;
    const held = store.hold();
    try {
      const disk = (await open()).disk((hash) => held.add(hash));
      await disk.tidy();
      const { state: from } = await disk.snapshot({ uploads: this.uploadedPaths });
      return !!from && (from === to || !(await store.run("bringUpToDate", { root, from, to })).skipped.length);
    } finally {
      store.release(held);
    }
  }

  async #noteOn(log: FileLog, state: string): Promise<string | undefined> {
    const paths = (await this.parts.store.run("leftOut", { state })).map(({ path }) => path);
    if (log.mayHaveGit()) paths.unshift(".git");
    if (!paths.length) return undefined;
    const more = paths.length > MOST_NAMED ? `, and ${paths.length - MOST_NAMED} more` : "";
    return `The workspace was brought to this server from its last checkpoint. What checkpoints leave out is gone or out of date, so make it again if you need it: ${paths.slice(0, MOST_NAMED).join(", ")}${more}.`;
  }

  async #bringUploads(log: FileLog): Promise<void> {
    const { root, store, open } = this.parts;
    const [workspace, draft] = [await open(), `${root}.upload`];
    for (const { path, copy } of log.uploads.slice(this.uploadCount)) {
      if (copy && (await store.has(copy.hash))) {
        await rm(draft, { force: true });
        await writing(draft, () => writeFile(draft, store.readObject(copy.hash), { mode: copy.mode }));
        try {
          await (await workspace.resolveExactly(path, "write")).moveIn(draft);
        } catch (error) {
          // A command has put something else at that path, such as a folder.
          const note = `The upload ${path} could not be put in place. ${messageOf(error)}`;
          this.#mark.note = [this.#mark.note ?? [], note].flat().join(" ");
        }
      }
      this.#count(log, this.uploadCount + 1);
    }
    this.#save();
  }

  #count({ uploads }: FileLog, uploadCount: number): void {
    this.#mark.uploadCount = uploadCount;
    if (this.uploadedPaths.length !== uploads.length) this.uploadedPaths = uploads.map(({ path }) => path);
  }

  /** Never throws: with an older mark, the files are only brought to the last checkpoint again. */
  #save(): void {
    const text = JSON.stringify(this.#mark);
    if (text === this.#saved) return;
    this.#saved = text;
    attempt(() => writeFileSync(join(dirname(this.parts.root), MARK_FILE), text));
  }
}
