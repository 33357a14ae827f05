import { existsSync } from "node:fs";
import { join } from "node:path";
import { type Folder, LocalFolder } from "@coppice/machine";
import { messageOf } from "@coppice/protocol";
import { type MarkdownFile, parseMarkdownFile } from "./front-matter.ts";

const MOST_BYTES = 256 * 1024;
const MOST_FILES = 200;
const MOST_FOLDERS = 50;
const MARKDOWN = /\.md$/i;

/** A folder in the workspace, or else one of the server's. */
export interface Place {
  path: string;
  workspace?: Folder;
}

/** `name` is the file's path in its place, without `.md`. */
export type FoundFile = { name: string; file: string } & (MarkdownFile | { error: string });

/** Users link their own files in from elsewhere, so such a link is followed. One in a workspace must stay in it. */
async function bytesOf({ path, workspace }: Place, name: string): Promise<Uint8Array | undefined> {
  if (workspace) return (await workspace.resolveExactly(join(path, name), "read")).read(MOST_BYTES);
  const root = await LocalFolder.open({ root: "/", hidden: [], isManaged: false });
  return (await root.resolveExactly(join(path, name), "read")).read(MOST_BYTES);
}

async function itemsIn({ path, workspace }: Place, folder: string): Promise<{ name: string; isFile: boolean }[]> {
  if (!workspace && !existsSync(path)) return [];
  const root = workspace ?? (await LocalFolder.open({ root: "/", hidden: [], isManaged: false }));
  return (await root.resolveExactly(join(path, folder), "read")).list();
}

async function read(place: Place, path: string): Promise<FoundFile> {
  const about = { name: path.replace(MARKDOWN, ""), file: join(place.path, path) };
  try {
    const bytes = await bytesOf(place, path);
    return { ...about, ...(bytes ? await parseMarkdownFile(bytes) : { error: "It is over 256 KB." }) };
  } catch (error) {
    return { ...about, error: messageOf(error) };
  }
}

/** The Markdown files in a folder and its subfolders, nearest first and then by name. */
export async function readMarkdownFolder(place: Place): Promise<FoundFile[]> {
  const [folders, paths]: [string[], string[]] = [["."], []];
  for (const folder of folders) {
    const items = await itemsIn(place, folder).catch(() => []);
    for (const { name, isFile } of items.sort((a, b) => (a.name < b.name ? -1 : 1))) {
      if (name.startsWith(".") || /^readme\.md$/i.test(name)) continue;
      if (MARKDOWN.test(name)) paths.push(join(folder, name));
      else if (!isFile && folders.length < MOST_FOLDERS) folders.push(join(folder, name));
    }
  }
  return Promise.all(paths.slice(0, MOST_FILES).map((path) => read(place, path)));
}
