import { posix } from "node:path";
import { type Tool, type ToolOutput, withDetails } from "@coppice/agent";
import type { Workspace } from "@coppice/machine";
import { detailsIn, type SessionEntry } from "@coppice/protocol";
import { splitAtCompaction } from "@coppice/session";
import { lookAtRoot } from "@coppice/tools";

/** In each folder, the first that exists counts. */
const NAMES = ["AGENTS.md", "CLAUDE.md"];
const NAMES_AT_ROOT = [...NAMES, ".claude/CLAUDE.md"];
const MOST_BYTES_AT_ROOT = 32 * 1024;
const MOST_BYTES_IN_FOLDER = 8 * 1024;
const TAKES_A_FILE = /^(read|write|edit)_file$/;
const TAKES_A_FOLDER = /^(list|search)_files$/;
/** Instruction files in these folders were written for other projects. */
const OTHERS_CODE = /(^|\/)(node_modules|site-packages|\.git)(\/|$)/;

interface InstructionFile {
  path: string;
  text: string;
}

/** A file that tools could not read, such as a link that leads out, counts as none. */
async function readFirst(
  workspace: Workspace,
  paths: string[],
  maxBytes: number,
): Promise<InstructionFile | undefined> {
  for (const path of paths) {
    const file = await workspace
      .resolve(path, "read")
      .then((entry) => entry.open())
      .catch(() => undefined);
    if (!file) continue;
    const buffer = await file.read(0, maxBytes).finally(() => file.close());
    const { decodeText } = await import("@coppice/tools/decode-text");
    const text = decodeText(buffer).trim();
    const cut = file.size > buffer.length ? `\n[The rest of ${path} is cut here. Read the file to see it.]` : "";
    if (text) return { path, text: text + cut };
  }
  return undefined;
}

/** The workspace's own instructions, which join the system prompt. */
export async function readRootInstructions(
  workspace: Workspace,
  mayExist?: (path: string) => boolean,
): Promise<InstructionFile | undefined> {
  return readFirst(workspace, NAMES_AT_ROOT.filter(mayExist ?? (await lookAtRoot(workspace))), MOST_BYTES_AT_ROOT);
}

/** Outermost first, and without the root. */
function foldersDownTo(folder: string): string[] {
  return folder === "." ? [] : [...foldersDownTo(posix.dirname(folder)), folder];
}

function wasTold(path: readonly SessionEntry[], file: InstructionFile): boolean {
  return splitAtCompaction(path).kept.some((entry) =>
    detailsIn(entry)?.instructions?.some((told) => told.path === file.path),
  );
}

/** Wraps a run's file tools so that they return a folder's instruction file when they first work in that folder. */
export function bringingInstructions(tools: Tool[], workspace: Workspace, redact: (text: string) => string): Tool[] {
  const byFolder = new Map<string, Promise<InstructionFile | undefined>>();
  async function filesOver(given: string, isFile: boolean): Promise<InstructionFile[]> {
    const { path } = await workspace.resolve(given, "read");
    const folders = foldersDownTo(isFile ? posix.dirname(path) : path).filter((folder) => !OTHERS_CODE.test(folder));
    const reads = folders.map((folder) => {
      const paths = NAMES.map((name) => `${folder}/${name}`);
      if (!byFolder.has(folder)) byFolder.set(folder, readFirst(workspace, paths, MOST_BYTES_IN_FOLDER));
      return byFolder.get(folder);
    });
    // Skip `.claude/CLAUDE.md`, which is already in the system prompt, and the file that the call itself is about.
    return (await Promise.all(reads)).flatMap((file) =>
      file && file.path !== path && !NAMES_AT_ROOT.includes(file.path) ? file : [],
    );
  }

  const bring = (tool: Tool): Tool => ({
    ...tool,
    async execute(args, context): Promise<ToolOutput> {
      const output = await tool.execute(args, context);
      if (typeof args.path !== "string") return output;
      const files = await filesOver(args.path, TAKES_A_FILE.test(tool.name)).catch(() => []);
      const untold = files.filter((file) => !wasTold(context.run?.path ?? [], file));
      if (!untold.length) return output;
      const instructions = untold.map(({ path, text }) => ({ path, text: redact(text) }));
      return withDetails(output, { instructions });
    },
  });
  return tools.map((tool) => (TAKES_A_FILE.test(tool.name) || TAKES_A_FOLDER.test(tool.name) ? bring(tool) : tool));
}
