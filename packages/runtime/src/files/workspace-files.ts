import type { FileHandle } from "node:fs/promises";
import { CoppiceError, type ResponseOf, type WorkspaceFile } from "@coppice/protocol";
import { openFile, scanWorkspace, statOf, type Workspace } from "@coppice/workspace";
import type { Services } from "../services.ts";

const MOST_LISTED = 20_000;

function listed(path: string, { size, mtimeMs }: { size: number; mtimeMs: number }): WorkspaceFile {
  return { path, size, modifiedAt: new Date(mtimeMs).toISOString() };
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
  constructor(private readonly services: Services) {}

  list(sessionId: string): Promise<ResponseOf<"listFiles">> {
    return this.services.cache.use(sessionId, async ({ state }) => {
      const workspace = await this.services.workspaces.open(state.header);
      const { entries, isComplete } = await scanWorkspace(workspace, { maxEntries: MOST_LISTED });
      const files = entries.filter(({ kind }) => kind === "file").map((entry) => listed(entry.path, entry));
      // Data is often ignored, but whoever uploaded it expects to see it.
      const unlisted = new Set(state.uploads.map(({ path }) => path));
      for (const { path } of files) unlisted.delete(path);
      for (const path of unlisted) files.push(...(await fileAt(workspace, path)));
      return { files: files.sort((a, b) => (a.path < b.path ? -1 : 1)), isComplete };
    });
  }

  /** The caller closes it. */
  open(sessionId: string, path: string): Promise<{ handle: FileHandle; size: number }> {
    return this.services.cache.use(sessionId, async ({ state }) => {
      const workspace = await this.services.workspaces.open(state.header);
      const place = await workspace.resolve(path, "read");
      if (await statOf(place, "read")) return openFile(place);
      throw new CoppiceError(
        "not_found",
        `There is no file ${path} in the workspace. It may have been moved or deleted.`,
      );
    });
  }
}
