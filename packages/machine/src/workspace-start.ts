import type { FileCheckpointStore } from "./checkpoints/checkpoint-store.ts";
import type { LastFiles } from "./checkpoints/restore/goal.ts";

/** Where the files of a managed workspace come from when it is made, for the first time or after it was lost. */
export interface WorkspaceSource {
  /** By path, for a session that has no checkpoint yet. */
  startingFiles(): Record<string, string>;
  /** What the session's log says that it held. */
  lastFiles?(sessionId: string): Promise<LastFiles | undefined>;
}

export interface WorkspaceStart {
  state?: string;
  /** Starting files by path, for paths where the state has nothing. */
  files: Record<string, string>;
  /** The workspace existed before, and is being rebuilt. */
  wasLost?: boolean;
}

export async function startOf(
  store: FileCheckpointStore,
  source: WorkspaceSource,
  sessionId: string,
): Promise<WorkspaceStart> {
  const { state: seen, uploads = [] } = (await source.lastFiles?.(sessionId)) ?? {};
  // A session's file may have been copied here without its checkpoints.
  const last = seen && (await store.has(seen)) ? seen : undefined;
  const state = uploads.length ? await store.run("withUploads", { state: last, uploads }) : last;
  return { state, files: last ? {} : source.startingFiles(), wasLost: !!state };
}
