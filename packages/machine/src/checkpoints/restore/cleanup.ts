import { randomUUID } from "node:crypto";
import { appendFileSync, chmodSync, existsSync, lstatSync, readFileSync, realpathSync, rmSync } from "node:fs";
import { dirname, join } from "node:path";
import * as z from "zod";
import { attempt } from "../../system/errors.ts";
import { hashOf, type ObjectStore } from "../objects.ts";

const Task = z.union([z.object({ draft: z.string() }), z.object({ folder: z.string(), mode: z.number() })]);
type Task = z.infer<typeof Task>;

/** A folder that no link leads to. */
export function isRealFolder(path: string): boolean {
  return existsSync(path) && lstatSync(path).isDirectory() && realpathSync.native(path) === path;
}

/**
 * What a restore must do at its end: remove its drafts, and set the modes of folders that it kept writable.
 * Each is noted in the store beforehand, so that another process can do it after a crash.
 */
export class RestoreCleanup {
  readonly #notes: string;
  readonly #draftName = `.coppice-restore-${randomUUID()}`;
  readonly #drafts = new Set<string>();
  readonly #modes = new Map<string, number>();

  constructor(store: ObjectStore, root: string) {
    this.#notes = join(store.root, `restoring-${hashOf(root)}`);
    const lines = existsSync(this.#notes) ? readFileSync(this.#notes, "utf8").split("\n") : [];
    // Skip a line that a crash cut short: its step was never taken.
    for (const line of lines) attempt(() => this.#remember(Task.parse(JSON.parse(line))));
  }

  draftIn(folder: string): string {
    const draft = join(folder, this.#draftName);
    if (!this.#drafts.has(draft)) this.#note({ draft });
    return draft;
  }

  setModeLater(folder: string, mode: number): void {
    this.#note({ folder, mode });
  }

  /** Notes a folder's mode to put back at the end, unless another mode is already due for it. */
  keepMode(folder: string, mode: number): void {
    if (!this.#modes.has(folder)) this.#note({ folder, mode });
  }

  /** Gives the paths for which it failed, with the error. */
  finish(): [path: string, error: unknown][] {
    const failures: [string, unknown][] = [];
    const tryStep = (path: string, step: () => void): void => {
      try {
        step();
      } catch (error) {
        failures.push([path, error]);
      }
    };
    for (const draft of this.#drafts)
      tryStep(draft, () => isRealFolder(dirname(draft)) && rmSync(draft, { force: true }));
    for (const [folder, mode] of [...this.#modes].sort(([a], [b]) => b.length - a.length))
      tryStep(folder, () => isRealFolder(folder) && chmodSync(folder, mode));
    if (existsSync(this.#notes)) rmSync(this.#notes);
    return failures;
  }

  #note(task: Task): void {
    appendFileSync(this.#notes, `\n${JSON.stringify(task)}`, { mode: 0o600 });
    this.#remember(task);
  }

  #remember(task: Task): void {
    if ("draft" in task) this.#drafts.add(task.draft);
    else this.#modes.set(task.folder, task.mode);
  }
}
