import type { CheckpointStore, Machine, OpenFile, Workspace } from "@coppice/machine";
import type { ResponseOf, Table, WorkspaceFile } from "@coppice/protocol";
import { CoppiceError } from "@coppice/protocol";
import type { Sessions } from "@coppice/runs";
import { stateAt } from "@coppice/runs";
import type { TableQuery } from "@coppice/tools";
import { previewStoredTable, previewTable } from "@coppice/tools";

export const MOST_LISTED = 20_000;

function listed(path: string, { size, mtimeMs }: { size: number; mtimeMs: number }): WorkspaceFile {
  return { path, size, modifiedAt: new Date(mtimeMs).toISOString() };
}

function byPath(a: WorkspaceFile, b: WorkspaceFile): number {
  return a.path < b.path ? -1 : 1;
}

async function fileAt(workspace: Workspace, path: string): Promise<WorkspaceFile[]> {
  const stats = await workspace
    .resolve(path, "read")
    .then((file) => file.stat())
    .catch(() => undefined);
  return stats?.kind === "file" ? [listed(path, stats)] : [];
}

async function scan(workspace: Workspace): Promise<ResponseOf<"listFiles">> {
  const { entries, isComplete } = await workspace.list(MOST_LISTED);
  return { files: entries.filter(({ kind }) => kind === "file").map((entry) => listed(entry.path, entry)), isComplete };
}

/** A session's files as the user reads them, within the same bounds as its tools. */
export class WorkspaceFiles {
  constructor(
    private readonly sessions: Sessions,
    private readonly machine: Machine,
    private readonly states: CheckpointStore,
    private readonly tableCache: string,
    /** What a managed workspace starts with. */
    private readonly startingFiles: () => Record<string, string>,
  ) {}

  async listStarting(owner?: string): Promise<ResponseOf<"listStartingFiles">> {
    const isManaged = owner !== undefined || this.machine.defaultFolder === undefined;
    const workspace = isManaged ? undefined : await this.machine.find();
    const own = workspace ? (await scan(workspace)).files.map(({ path }) => path) : [];
    const paths = isManaged ? Object.keys(this.startingFiles()) : own;
    return { files: paths.sort().map((path) => ({ path })) };
  }

  list(sessionId: string, at?: string): Promise<ResponseOf<"listFiles">> {
    return this.sessions.use(sessionId, async (session) => {
      const { state } = session;
      if (at !== undefined) {
        const stored = await this.states.run("list", { state: stateAt(session, at) });
        return { files: stored.slice(0, MOST_LISTED).sort(byPath), isComplete: stored.length <= MOST_LISTED };
      }
      const workspace = await this.machine.open(state.header);
      const { files, isComplete } = await scan(workspace);
      // Data is often ignored, but whoever uploaded it expects to see it.
      const unlisted = new Set(state.files.uploads.map(({ path }) => path));
      for (const { path } of files) unlisted.delete(path);
      for (const path of unlisted) files.push(...(await fileAt(workspace, path)));
      return { files: files.sort(byPath), isComplete };
    });
  }

  /** The caller closes it. */
  open(sessionId: string, path: string, at?: string): Promise<OpenFile> {
    return this.sessions.use(sessionId, async (session) => {
      if (at !== undefined) {
        const { files } = session.state;
        const state = files.restores.get(at)?.before ?? (files.isOwnState(at) ? at : stateAt(session, at));
        return this.states.openFile(state, path);
      }
      const workspace = await this.machine.open(session.state.header);
      const file = await workspace.resolve(path, "read");
      if (await file.stat()) return file.open();
      throw new CoppiceError(
        "not_found",
        `There is no file ${path} in the workspace. It may have been moved or deleted.`,
      );
    });
  }

  /** A table, read as the model's queries read it. */
  async previewTable(
    sessionId: string,
    { at, ...query }: TableQuery & { at?: string },
    signal: AbortSignal,
  ): Promise<Table> {
    if (at !== undefined) return previewStoredTable(await this.open(sessionId, query.path, at), query, signal);
    const workspace = await this.sessions.use(sessionId, ({ state }) => this.machine.open(state.header));
    return previewTable({ workspace, tableCache: this.tableCache }, query, signal);
  }
}
