import type { Tool } from "@coppice/agent";
import { ARTIFACT_NAME, type Artifact, artifactKindOf, routes } from "@coppice/protocol";
import type { SessionState } from "@coppice/store";
import { type ScanEntry, scanWorkspace, type Workspace } from "@coppice/workspace";

const MOST_ARTIFACTS = 50;
/** Some file systems keep times in steps of two seconds. */
const CLOCK_STEP_MS = 2000;

type Candidates = Map<string, ScanEntry>;

/** Undefined if the scan failed, which must not cost a tool its result. */
async function findCandidates(workspace: Workspace): Promise<Candidates | undefined> {
  const scan = await scanWorkspace(workspace, { only: ARTIFACT_NAME }).catch(console.error);
  if (!scan) return undefined;
  return new Map(scan.entries.filter(({ kind }) => kind === "file").map((entry) => [entry.path, entry]));
}

function isSame(old: ScanEntry | undefined, { mtimeMs, size, inode }: ScanEntry): boolean {
  return old?.mtimeMs === mtimeMs && old.size === size && old.inode === inode;
}

function artifactOf(sessionId: string, { path, size }: ScanEntry): Artifact {
  const encoded = path.split("/").map(encodeURIComponent).join("/");
  return { name: path, size, url: routes.readFile.path.replace(":id", sessionId).replace("*path", encoded) };
}

/** Makes one run's tools with effects report the artifacts that they wrote, by whatever means. */
export function reportingArtifacts(tools: Tool[], session: SessionState, workspace: Workspace): Tool[] {
  if (tools.every(({ readOnly }) => readOnly)) return tools;
  // The first scan runs while the model thinks.
  let lastSeen: Promise<Candidates | undefined> | undefined = findCandidates(workspace);

  function wasUploaded({ path, ctimeMs }: ScanEntry): boolean {
    const upload = session.uploads.findLast((upload) => upload.path === path);
    return upload !== undefined && Date.parse(upload.timestamp) >= Math.floor(ctimeMs);
  }

  function written(before: Candidates, after: Candidates, startedAt: number): Artifact[] {
    const isReport = ({ path }: ScanEntry): number => Number(artifactKindOf(path) === "report");
    // An old file can be new to the scan: its folder was renamed, or it is no longer ignored.
    const isFresh = ({ ctimeMs }: ScanEntry): boolean => ctimeMs > startedAt - CLOCK_STEP_MS;
    return [...after.values()]
      .filter((entry) => !isSame(before.get(entry.path), entry) && isFresh(entry) && !wasUploaded(entry))
      .sort((a, b) => isReport(b) - isReport(a))
      .slice(0, MOST_ARTIFACTS)
      .map((entry) => artifactOf(session.id, entry));
  }

  const watch = (tool: Tool): Tool => ({
    ...tool,
    async execute(args, context) {
      const before = await (lastSeen ?? findCandidates(workspace));
      // If the tool throws, the next one is not credited with what it left.
      lastSeen = undefined;
      context.signal.throwIfAborted();
      const startedAt = Date.now();
      const output = await tool.execute(args, context);
      lastSeen = findCandidates(workspace);
      const after = await lastSeen;
      const artifacts = before && after ? written(before, after, startedAt) : [];
      if (!artifacts.length) return output;
      if (typeof output === "string") return { content: [{ type: "text", text: output }], details: { artifacts } };
      return { ...output, details: { ...output.details, artifacts } };
    },
  });
  return tools.map((tool) => (tool.readOnly ? tool : watch(tool)));
}
