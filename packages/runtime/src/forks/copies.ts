import { existsSync } from "node:fs";
import { join } from "node:path";
import { CoppiceError } from "@coppice/protocol";
import { type Mount, removeTree, type Workspace } from "@coppice/workspace";
import { FileKeeper, stateOf } from "../checkpoints/file-keeper.ts";
import { laterState } from "../checkpoints/restore.ts";
import { RunCheckpoints } from "../checkpoints/run-checkpoints.ts";
import type { Site } from "../runs/begin.ts";
import type { Services } from "../services.ts";
import type { OpenSession } from "../sessions/open-session.ts";

/** What each copy is made from. */
export interface Pattern {
  original: Workspace;
  /** Without one, the copy is empty. */
  state?: string;
  /** What the original has, and checkpoints leave out. */
  ignored: string[];
  tooLarge: string[];
  /** Uploads after these reach no copy. */
  uploadCount: number;
}

/** The files at `parentId`. Where the workspace stands at that entry, or this home has none for it, those are the present ones. */
export async function patternAt(
  { workers }: Services,
  session: OpenSession,
  keeper: FileKeeper,
  parentId: string | null,
): Promise<Required<Pattern>> {
  const { files } = session.state;
  const snapshot = await keeper.snapshot();
  const present = stateOf(snapshot, "Forks need a copy of the files, and the workspace");
  const later = laterState(files, snapshot);
  if (later.length) await session.append(...later);
  const checkpoint = files.latestAt(parentId);
  const state =
    checkpoint && (await keeper.has(stateOf(checkpoint)))
      ? await keeper.withNewerUploads(files, stateOf(checkpoint), checkpoint.uploadCount)
      : present;
  const leftOut = await workers.run("leftOut", { state: present });
  const pathsOf = (wanted: string): string[] => leftOut.filter(({ cause }) => cause === wanted).map(({ path }) => path);
  return {
    original: keeper.workspace,
    state,
    ignored: pathsOf("ignored"),
    tooLarge: pathsOf("too_large"),
    uploadCount: files.uploads.length,
  };
}

/** The original's `.git` can be read, and its own path leads to the copy, since tools such as venv write it into files. */
function withOriginal(original: Workspace, root: string, mounts: Mount[]): Mount[] {
  const git = join(original.root, ".git");
  const inside = existsSync(join(git, "HEAD")) ? [...mounts, { path: git, at: join(root, ".git") }] : mounts;
  if (root.startsWith(`${original.root}/`)) return inside;
  const again = inside.map(({ path, at = path }) => ({ path, at: original.root + at.slice(root.length) }));
  return [...inside, { path: root, at: original.root, writable: true }, ...again];
}

/** A folder and a sandbox for one fork. Closing the site removes both; the fork's files live on in its checkpoints. */
export async function makeCopy(
  services: Services,
  sessionId: string,
  { original, state, ignored, tooLarge, uploadCount }: Pattern,
): Promise<Site> {
  const { workspaces, workers, sandboxes } = services;
  const workspace = await workspaces.makeEmpty(sessionId);
  const keeper = new FileKeeper(workers, workspace);
  const { root } = workspace;
  const close = async (): Promise<void> => {
    keeper.close();
    await sandboxes.release(sessionId, workspace);
    // What cannot be removed now goes when the session is next opened, or deleted.
    await removeTree(root).catch(() => undefined);
  };
  try {
    if (state) await workers.run("fill", { root, state });
    const { hidden } = await original.bounds();
    const canMount = (await sandboxes.status()).works;
    const { mounts, missing } = await workers.run("furnish", {
      root,
      original: original.root,
      hidden,
      ignored,
      tooLarge,
      canMount,
    });
    const [fault] = missing;
    if (fault)
      throw new CoppiceError(
        "storage_failed",
        `${fault} could not be copied for a fork. Check that it can be read, and the disk's free space.`,
      );
    await sandboxes.of(sessionId, workspace, withOriginal(original, root, mounts));
    return {
      workspace: workspace.borrowing(
        original,
        mounts.flatMap(({ at }) => at ?? []),
      ),
      checkpoints: new RunCheckpoints(keeper, await keeper.snapshot(), () => uploadCount),
      close,
    };
  } catch (error) {
    await close();
    throw error;
  }
}
