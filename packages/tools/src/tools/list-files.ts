import { escapeGlob, expandHome, type FolderEntry } from "@coppice/machine";
import { counted } from "@coppice/protocol";
import * as z from "zod";
import { optional, SystemText } from "../arguments.ts";
import { linesThatFit, pathIn, printablePath, withNotes } from "../result-text.ts";
import { defineWorkspaceTool } from "../workspace-tool.ts";

const MOST_LISTED = 1000;
const MOST_SCANNED = 200_000;
const MOST_FOLDERS_NAMED = 8;

export const listFiles = defineWorkspaceTool({
  name: "list_files",
  description: "List the files in a folder and its subfolders, one path a line. Leaves out what .gitignore names.",
  schema: z.strictObject({
    path: optional(SystemText).describe("The folder, relative to the workspace. Default: all of it."),
    glob: optional(SystemText).describe("Only files that match, such as *.md or src/**/*.{ts,tsx}."),
  }),
  readOnly: true,
  effects: ({ path = "." }) => ({ reads: [path] }),
  async execute({ path = ".", glob }, { workspace, signal }) {
    const folder = await workspace.resolve(path, "read");
    const walk = (flags: string[], onRecord: (record: string) => boolean): Promise<string[]> =>
      folder.ripgrep({ flags: ["--files", ...flags], separator: "\0", onRecord, signal });

    const all = new Set<string>();
    const notes = await walk([], (record) => all.add(record).size < MOST_SCANNED);
    if (all.size >= MOST_SCANNED) notes.push(`Stopped looking after ${counted(MOST_SCANNED, "file")}.`);
    if (!glob) return describe([...all].map(pathIn), folder, notes);

    // A glob overrides .gitignore in ripgrep, so it only chooses among the files of the first walk.
    const matching: string[] = [];
    const globNotes = await walk(globFlags(glob, workspace.root, folder.path), (record) => {
      if (all.has(record)) matching.push(pathIn(record));
      return matching.length < all.size;
    });
    return describe(matching, folder, [...new Set([...notes, ...globNotes])]);
  },
});

/**
 * A model may write a glob with a slash relative to the workspace, relative to the folder, or absolute, so all are
 * tried.
 */
function globFlags(glob: string, root: string, folder: string): string[] {
  const [, negation = "", given = ""] = /^(!?)(.*)$/s.exec(glob) ?? [];
  const pattern = expandHome(given);
  const bases = folder === "." ? [""] : ["", `/${escapeGlob(folder)}`];
  const patterns = pattern.startsWith(`${root}/`)
    ? [pattern.slice(root.length)]
    : pattern.includes("/")
      ? bases.map((base) => `${base}/${pattern.replace(/^\.?\//, "")}`)
      : [`**/${pattern}`];
  return [...new Set(patterns.flatMap(withLookAlikes))].map((each) => `--glob=${negation}${each}`);
}

/** A name on disk may have decomposed accents, or a space that only looks like one. */
function withLookAlikes(pattern: string): string[] {
  const anySpace = pattern.includes("[") ? pattern : pattern.replace(/(?<!\\) /g, "{ ,\u00A0,\u202F}");
  return [anySpace, anySpace.normalize("NFC"), anySpace.normalize("NFD")];
}

function describe(paths: string[], folder: FolderEntry, notes: string[]): string {
  if (paths.length === 0) return withNotes("", ["No files found.", ...notes]);
  // When not all fit, those nearest the top say most about a project.
  const byDepth: string[][] = [];
  for (const path of paths.sort()) {
    const depth = path.split("/").length;
    byDepth[depth] ??= [];
    byDepth[depth].push(path);
  }
  const ranked = byDepth.flat();
  const shown = linesThatFit(ranked.slice(0, MOST_LISTED).map(printablePath)).sort();
  if (shown.length === paths.length) return withNotes(shown.join("\n"), notes);
  return withNotes(shown.join("\n"), [
    `Showing the ${shown.length} nearest the top of ${counted(paths.length, "file")}.`,
    `Left out: ${countByFolder(ranked.slice(shown.length), folder)}.`,
    "Give a path or a glob to see them.",
    ...notes,
  ]);
}

function countByFolder(paths: string[], { path: top }: FolderEntry): string {
  const start = top === "." ? 0 : top.length + 1;
  const counts = new Map<string, number>();
  for (const path of paths) {
    const folder = path.slice(start, path.indexOf("/", start) + 1) || "./";
    counts.set(folder, (counts.get(folder) ?? 0) + 1);
  }
  const largest = [...counts].sort(([, a], [, b]) => b - a).slice(0, MOST_FOLDERS_NAMED);
  const named = largest.map(([folder, count]) => `${count} in ${printablePath(folder).slice(0, 100)}`).join(", ");
  return counts.size > largest.length ? `${named} and more` : named;
}
