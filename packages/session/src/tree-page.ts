import { type SessionEntry, type TreePage, treeNodeOf } from "@coppice/protocol";
import type { FileHistory } from "./file-history.ts";
import type { RunState } from "./run.ts";

interface Tree {
  entries: readonly SessionEntry[];
  runEndingAt: ReadonlyMap<string | null, RunState>;
  files: FileHistory;
}

export function treePageOf({ entries: all, runEndingAt, files }: Tree, offset: number, limit: number): TreePage {
  const entries = all.slice(offset, offset + limit);
  const unfinishedRuns = entries.flatMap(({ id }) => {
    const end = runEndingAt.get(id)?.end;
    return end && end.status !== "completed" ? { runId: end.runId, leafId: id, status: end.status } : [];
  });
  const nodes = entries.map((entry) => {
    const { changed, problem } = files.ownOf(entry.id) ?? {};
    return { ...treeNodeOf(entry), filesChanged: changed || undefined, filesProblem: problem };
  });
  return { nodes, total: all.length, unfinishedRuns };
}
