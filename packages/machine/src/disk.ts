import type { Snapshot } from "./checkpoints/operations.ts";
import type { Restored } from "./checkpoints/restore/apply.ts";
import type { StoredFile } from "./checkpoints/restore/goal.ts";
import type { Inside } from "./checkpoints/restore/look-inside.ts";
import type { Plan, RestoreInput } from "./checkpoints/restore/plan.ts";
import type { Preview, PreviewInput } from "./checkpoints/restore/preview.ts";
import type { Exempt } from "./checkpoints/size-limits.ts";
import type { ServerFolder } from "./folder.ts";

/** Keeps a state or a file from being collected. */
export type Hold = (hash: string) => void;

/**
 * The part of snapshots that needs the files themselves. Its results are in the server's store, safe from collection.
 */
export interface Disk {
  snapshot(exempt?: Exempt): Promise<Snapshot>;
  lookInside(inside: Inside): Promise<string>;
  plan(input: Omit<RestoreInput, keyof ServerFolder>): Promise<Plan>;
  preview(input: Omit<PreviewInput, keyof ServerFolder>): Promise<Preview>;
  restore(from: string, to: string): Promise<Restored>;
  tidy(): Promise<void>;
  secureFile(path: string): Promise<string>;
  keepFile(path: string, maxBytes?: number): Promise<StoredFile | undefined>;
  close?(): void;
}
