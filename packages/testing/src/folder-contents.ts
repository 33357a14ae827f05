import {
  chmodSync,
  lstatSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  readlinkSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { join } from "node:path";

/** Everything in a folder by path, each with its kind, mode and bytes. It follows no link and obeys no ignore file. */
export function contentsOf(root: string): Record<string, string> {
  const contents: Record<string, string> = {};
  const pending = readdirSync(root);
  for (const path of pending) {
    const absolute = join(root, path);
    const stats = lstatSync(absolute);
    const mode = (stats.mode & 0o7777).toString(8);
    if (stats.isSymbolicLink()) contents[path] = `link ${readlinkSync(absolute)}`;
    else if (stats.isFile()) contents[path] = `file ${mode} ${readFileSync(absolute, "latin1")}`;
    else {
      contents[path] = `folder ${mode}`;
      pending.push(...readdirSync(absolute).map((name) => `${path}/${name}`));
    }
  }
  return contents;
}

export type FileEdit = { path: string } & (
  | { kind: "file"; content: string | Uint8Array; mode?: number }
  | { kind: "link"; target: string }
  | { kind: "folder"; mode?: number }
  | { kind: "delete" }
);

/** Each edit removes whatever stands in its way, so any sequence can be made. */
export function editFiles(root: string, edits: readonly FileEdit[]): void {
  const makeFolder = (path: string): void => {
    if (lstatSync(path, { throwIfNoEntry: false })?.isDirectory()) return;
    rmSync(path, { force: true });
    mkdirSync(path);
  };
  for (const edit of edits) {
    let path = root;
    for (const name of edit.path.split("/")) {
      makeFolder(path);
      path = join(path, name);
    }
    const isInPlace = edit.kind === "file" && lstatSync(path, { throwIfNoEntry: false })?.isFile();
    if (edit.kind === "folder") makeFolder(path);
    else if (!isInPlace) rmSync(path, { recursive: true, force: true });
    if (edit.kind === "file") writeFileSync(path, edit.content);
    if (edit.kind === "link") symlinkSync(edit.target, path);
    if ("mode" in edit && edit.mode !== undefined) chmodSync(path, edit.mode);
  }
}
