import { existsSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { type Folder, type FolderEntry, LocalFolder } from "@coppice/machine";
import { messageOf } from "@coppice/protocol";
import { parseMarkdownFile } from "./front-matter.ts";

const MOST_BYTES = 256 * 1024;
const MOST_FILES = 200;
const MOST_FOLDERS = 50;
const MARKDOWN = /\.md$/i;

/** A folder in the workspace, or else one of the server's. */
export interface Place {
  path: string;
  workspace?: Folder;
}

/** `name` is the file's path in its place, without `.md`. The names of its fields are in lower case. */
export type FoundFile = { name: string; file: string } & (
  | { fields: Map<string, string | undefined>; body: string }
  | { error: string }
);

/** Users link their own files in from elsewhere, so such a link is followed. One in a workspace must stay in it. */
async function entryIn({ path, workspace }: Place, name: string): Promise<FolderEntry> {
  const root = workspace ?? (await LocalFolder.open({ root: "/", hidden: [], isManaged: false }));
  return root.resolveExactly(join(path, name), "read");
}

export function byName(a: { name: string }, b: { name: string }): number {
  return a.name < b.name ? -1 : 1;
}

function aboutFile(place: Place, path: string): { name: string; file: string } {
  return { name: path.replace(MARKDOWN, ""), file: join(place.path, path) };
}

async function read(place: Place, path: string): Promise<FoundFile> {
  const about = aboutFile(place, path);
  try {
    const bytes = await (await entryIn(place, path)).read(MOST_BYTES);
    if (!bytes) return { ...about, error: "It is over 256 KB." };
    const { fields = {}, body } = await parseMarkdownFile(bytes);
    return { ...about, body, fields: new Map(Object.entries(fields).map(([key, text]) => [key.toLowerCase(), text])) };
  } catch (error) {
    return { ...about, error: messageOf(error) };
  }
}

/** The Markdown files in a folder and its subfolders, nearest first and then by name. */
async function readMarkdownFolder(place: Place): Promise<FoundFile[]> {
  if (!place.workspace && !existsSync(place.path)) return [];
  const [folders, paths]: [string[], string[]] = [["."], []];
  for (const folder of folders) {
    const items = await entryIn(place, folder)
      .then((entry) => entry.list())
      .catch(() => []);
    for (const { name, isFile } of items.sort(byName)) {
      if (name.startsWith(".") || /^readme\.md$/i.test(name)) continue;
      if (MARKDOWN.test(name)) paths.push(join(folder, name));
      else if (!isFile && folders.length < MOST_FOLDERS) folders.push(join(folder, name));
    }
  }
  const error = `Only the first ${MOST_FILES} files of ${place.path} are read.`;
  const skipped = paths.slice(MOST_FILES, MOST_FILES + 1).map((path) => ({ ...aboutFile(place, path), error }));
  return [...(await Promise.all(paths.slice(0, MOST_FILES).map((path) => read(place, path)))), ...skipped];
}

/** The home's files, and those in Claude Code's folder: the workspace's, then the user's. With no home, only the workspace's. */
export async function readDefinitions(
  homeFolder: string | undefined,
  claudeFolder: string,
  workspace: Folder | undefined,
): Promise<{ own: FoundFile[]; forClaude: FoundFile[] }> {
  const [own, ofWorkspace, ofUser] = await Promise.all([
    homeFolder ? readMarkdownFolder({ path: homeFolder }) : [],
    workspace ? readMarkdownFolder({ path: claudeFolder, workspace }) : [],
    homeFolder ? readMarkdownFolder({ path: join(homedir(), claudeFolder) }) : [],
  ]);
  return { own, forClaude: [...ofWorkspace, ...ofUser] };
}
