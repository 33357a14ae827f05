import { mkdir, writeFile } from "node:fs/promises";
import { basename, dirname, resolve } from "node:path";
import type { Rights } from "../isolation.ts";

/** Creates an empty file or folder where one of the home's own is missing, so that a command cannot create it. */
export async function reserve(path: string): Promise<void> {
  const isFile = basename(path).includes(".");
  await mkdir(isFile ? dirname(path) : path, { recursive: true });
  if (isFile) await writeFile(path, "", { flag: "a", mode: 0o600 });
}

/** The paths to make read-only: those that no checkpoint can bring back, unless these rights allow changing them. */
export function readOnlyPaths(root: string, { uncopied = [], git, irreversible }: Rights): string[] {
  return uncopied.filter(({ isGit }) => !(isGit ? git : irreversible)).map(({ path }) => resolve(root, path));
}
