import type { Folder } from "@coppice/machine";
import { type MarkdownCommand, previewOf } from "@coppice/protocol";
import { byName, type FoundFile, readDefinitions } from "./files/markdown-folder.ts";

const CLAUDE_FOLDER = ".claude/commands";
/** Claude Code runs this, and puts its output in the prompt. */
const SHELL_LINE = /!`[^`]+`|^```!/m;

function define(found: FoundFile): MarkdownCommand {
  const about = { name: found.name.replaceAll("/", ":").replace(/\s+/g, "-"), file: found.file };
  if ("error" in found) return { ...about, body: "", error: found.error };
  const { body, fields } = found;
  if (!body) return { ...about, body, error: "It has no prompt." };
  return {
    ...about,
    description: fields.get("description") || previewOf(body),
    argumentHint: fields.get("argument-hint") || undefined,
    body,
    warnings: SHELL_LINE.test(body) ? ["Its ! commands are sent as text, and not run."] : undefined,
  };
}

/**
 * Sorted by name. On a name clash the home's command wins, then the workspace's. With no home, only the workspace's are
 * read.
 */
export async function findCommands(homeFolder: string | undefined, workspace?: Folder): Promise<MarkdownCommand[]> {
  const { own, forClaude } = await readDefinitions(homeFolder, CLAUDE_FOLDER, workspace);
  const commands = [...own, ...forClaude].map(define);
  return commands.filter((command) => command === commands.find(({ name }) => name === command.name)).sort(byName);
}
