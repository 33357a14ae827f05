import { type Tool, withDetails } from "@coppice/agent";
import { type Follower, MAX_FILE_BYTES, type ScanEntry } from "@coppice/machine";
import { type Artifact, artifactKindOf, fileUrlOf } from "@coppice/protocol";
import type { SessionState } from "@coppice/session";
import type { Toolbox } from "@coppice/tools";
import type { RunCheckpoints } from "./run-checkpoints.ts";

const MOST_ARTIFACTS = 50;
/** Some file systems keep times in steps of two seconds. */
const CLOCK_STEP_MS = 2000;

function isSame(old: ScanEntry | undefined, { mtimeMs, size, inode }: ScanEntry): boolean {
  return old?.mtimeMs === mtimeMs && old.size === size && old.inode === inode;
}

function artifactOf(sessionId: string, state: string | undefined, { path, size }: ScanEntry): Artifact {
  // The result's entry has no id yet, so the URL names the checkpoint's state instead.
  return { name: path, size, url: fileUrlOf(sessionId, path, size <= MAX_FILE_BYTES ? state : undefined) };
}

/**
 * With several servers: brings in files uploaded through another one, and notes what a change of server left behind.
 */
function following(tool: Tool, follower: Follower): Tool {
  return {
    ...tool,
    async execute(args, context) {
      await follower.bringUploads();
      const output = await tool.execute(args, context);
      const note = follower.takeNote();
      if (!note) return output;
      const text = `\n[${note}]`;
      return typeof output === "string"
        ? output + text
        : { ...output, content: [...output.content, { type: "text", text }] };
    },
  };
}

/** Makes one run's tools with effects take a checkpoint, and report the artifacts that they wrote by whatever means. */
export function watchingFiles(toolbox: Toolbox, session: SessionState, checkpoints: RunCheckpoints): Tool[] {
  function wasUploaded({ path, ctimeMs }: ScanEntry): boolean {
    const upload = session.files.uploads.findLast((upload) => upload.path === path);
    return upload !== undefined && Date.parse(upload.timestamp) >= Math.floor(ctimeMs);
  }

  function written(earlier: ScanEntry[], after: ScanEntry[], startedAt: number): Artifact[] {
    const before = new Map(earlier.map((entry) => [entry.path, entry]));
    const isReport = ({ path }: ScanEntry): number => Number(artifactKindOf(path) === "report");
    // An old file can be new to the scan: its folder was renamed, or it is no longer ignored.
    const isFresh = ({ ctimeMs }: ScanEntry): boolean => ctimeMs > startedAt - CLOCK_STEP_MS;
    return after
      .filter((entry) => !isSame(before.get(entry.path), entry) && isFresh(entry) && !wasUploaded(entry))
      .sort((a, b) => isReport(b) - isReport(a))
      .slice(0, MOST_ARTIFACTS)
      .map((entry) => artifactOf(session.id, checkpoints.state, entry));
  }

  const watch = (tool: Tool): Tool => ({
    ...tool,
    async execute(args, context) {
      if (tool.runsBeside?.(args)) return tool.execute(args, context);
      const call = { text: JSON.stringify(args), only: await toolbox.writesOf(tool.name, args) };
      const { before, startedAt, output } = await checkpoints.around(call, async () => {
        context.signal.throwIfAborted();
        return { before: checkpoints.reported, startedAt: Date.now(), output: await tool.execute(args, context) };
      });
      const artifacts = written(before, checkpoints.reported, startedAt);
      return artifacts.length ? withDetails(output, { artifacts }) : output;
    },
  });
  const { follower } = checkpoints;
  const tools = toolbox.tools.map((tool) => (tool.readOnly ? tool : watch(tool)));
  return follower ? tools.map((tool) => following(tool, follower)) : tools;
}
