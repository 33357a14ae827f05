import { homedir } from "node:os";
import { join } from "node:path";
import type { Folder } from "@coppice/machine";
import { type MarkdownCommand, previewOf } from "@coppice/protocol";
import { type FoundFile, readMarkdownFolder } from "./files/markdown-folder.ts";

const CLAUDE_FOLDER = ".claude/commands";
/** Claude Code runs this, and puts its output in the prompt. */
const SHELL_LINE = /!`[^`]+`|^```!/m;

function define(found: FoundFile): MarkdownCommand {
  const about = { name: found.name.replaceAll("/", ":").replace(/\s+/g, "-"), file: found.file };
  if ("error" in found) return { ...about, body: "", error: found.error };
  const { body } = found;
  if (!body) return { ...about, body, error: "It has no prompt." };
  const fields = new Map(Object.entries(found.fields ?? {}).map(([key, text]) => [key.toLowerCase(), text]));
  return {
    ...about,
    description: fields.get("description") || previewOf(body),
    argumentHint: fields.get("argument-hint") || undefined,
    body,
    warnings: SHELL_LINE.test(body) ? ["Its ! commands are sent as text, and not run."] : undefined,
  };
}

/** Sorted by name. Of two with one name, the home's counts, then the workspace's. With no home, only those. */
export async function findCommands(homeFolder: string | undefined, workspace?: Folder): Promise<MarkdownCommand[]> {
  const found = await Promise.all([
    homeFolder ? readMarkdownFolder({ path: homeFolder }) : [],
    workspace ? readMarkdownFolder({ path: CLAUDE_FOLDER, workspace }) : [],
    homeFolder ? readMarkdownFolder({ path: join(homedir(), CLAUDE_FOLDER) }) : [],
  ]);
  const commands = found.flat().map(define);
  return commands
    .filter((command) => command === commands.find(({ name }) => name === command.name))
    .sort((a, b) => (a.name < b.name ? -1 : 1));
}
