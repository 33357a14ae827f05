import { type FileHandle, open } from "node:fs/promises";
import { posix } from "node:path";
import { CoppiceError, type ResponseOf, type WorkspaceFile } from "@coppice/protocol";
import { openFile, statOf, type Workspace } from "@coppice/workspace";
import { stateAt } from "../checkpoints/checkpoints.ts";
import type { Services } from "../services.ts";

const MOST_LISTED = 20_000;

function listed(path: string, { size, mtimeMs }: { size: number; mtimeMs: number }): WorkspaceFile {
  return { path, size, modifiedAt: new Date(mtimeMs).toISOString() };
}

function byPath(a: WorkspaceFile, b: WorkspaceFile): number {
  return a.path < b.path ? -1 : 1;
}

async function fileAt(workspace: Workspace, path: string): Promise<WorkspaceFile[]> {
  const stats = await workspace
    .resolve(path, "read")
    .then((place) => statOf(place, "read"))
    .catch(() => undefined);
  return stats?.isFile() ? [listed(path, stats)] : [];
}

/** A session's files as the user reads them, within the same bounds as its tools. */
export class WorkspaceFiles {
  constructor(
    private readonly services: Services,
    private readonly defaultFolder?: string,
  ) {}

  async listStarting(): Promise<ResponseOf<"listStartingFiles">> {
    const { workspaces } = this.services;
    if (this.defaultFolder === undefined)
      return {
        files: Object.keys(workspaces.sample)
          .toSorted()
          .map((path) => ({ path })),
      };
    const workspace = await workspaces.peek(undefined, this.defaultFolder);
    const files = workspace ? (await this.#scan(workspace)).files : [];
    return { files: files.sort(byPath).map(({ path }) => ({ path })) };
  }

  list(sessionId: string, at?: string): Promise<ResponseOf<"listFiles">> {
    return this.services.cache.use(sessionId, async (session) => {
      const { workers, workspaces } = this.services;
      const { state } = session;
      if (at !== undefined) {
        const stored = await workers.run("list", { state: stateAt(session, at) });
        return { files: stored.slice(0, MOST_LISTED).sort(byPath), isComplete: stored.length <= MOST_LISTED };
      }
      const workspace = await workspaces.open(state.header);
      const { files, isComplete } = await this.#scan(workspace);
      // Data is often ignored, but whoever uploaded it expects to see it.
      const unlisted = new Set(state.files.uploads.map(({ path }) => path));
      for (const { path } of files) unlisted.delete(path);
      for (const path of unlisted) files.push(...(await fileAt(workspace, path)));
      return { files: files.sort(byPath), isComplete };
    });
  }

  /** The caller closes it. */
  open(sessionId: string, path: string, at?: string): Promise<{ handle: FileHandle; size: number }> {
    return this.services.cache.use(sessionId, async (session) => {
      if (at !== undefined) {
        const { files } = session.state;
        const { copy, node } = await this.services.workers.run("locate", {
          state: files.restores.get(at)?.before ?? (files.isOwnState(at) ? at : stateAt(session, at)),
          path: posix.normalize(path),
        });
        if (copy && node?.kind === "file") return { handle: await open(copy), size: node.size };
        const why =
          node?.kind === "left_out" ? `Checkpoints left it out (${node.cause}).` : "It came later, or had gone.";
        throw new CoppiceError("not_found", `There is no file ${path} at that entry. ${why}`);
      }
      const workspace = await this.services.workspaces.open(session.state.header);
      const place = await workspace.resolve(path, "read");
      if (await statOf(place, "read")) return openFile(place);
      throw new CoppiceError(
        "not_found",
        `There is no file ${path} in the workspace. It may have been moved or deleted.`,
      );
    });
  }

  async #scan(workspace: Workspace): Promise<ResponseOf<"listFiles">> {
    const order = { ...(await workspace.bounds()), maxEntries: MOST_LISTED };
    const { entries, isComplete } = await this.services.workers.run("scan", order);
    return {
      files: entries.filter(({ kind }) => kind === "file").map((entry) => listed(entry.path, entry)),
      isComplete,
    };
  }
}
