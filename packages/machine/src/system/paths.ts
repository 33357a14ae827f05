import { randomUUID } from "node:crypto";
import { lstatSync, realpathSync } from "node:fs";
import { readlink, realpath } from "node:fs/promises";
import { homedir } from "node:os";
import { basename, dirname, isAbsolute, join, parse, relative, sep } from "node:path";
import { systemCodeOf } from "@coppice/protocol";
import { attempt } from "./errors.ts";

const MOST_LINKS = 40;
const SEPARATOR = sep === "/" ? "/" : /[\\/]/;

export function expandHome(path: string): string {
  return path.replace(/^~(?=$|[/\\])/, () => homedir());
}

/** Whether `path` is `folder` or lies below it. Both are absolute and normalised. */
export function isWithin(folder: string, path: string): boolean {
  return path === folder || path.startsWith(folder.endsWith(sep) ? folder : folder + sep);
}

/** Two workspaces overlap if one lies in the other. */
export function overlap(a: string, b: string): boolean {
  return isWithin(a, b) || isWithin(b, a);
}

/** Like `isWithin`, but also true of another spelling that this system's disks usually take for the same name. */
export function mayBeWithin(folder: string, path: string): boolean {
  const fold = (name: string): string => (process.platform === "linux" ? name : name.normalize().toLowerCase());
  return isWithin(fold(folder), fold(path));
}

export function relativePath(root: string, path: string): string {
  return relative(root, path).split(sep).join("/") || ".";
}

/** The folder of a relative path. That of a name at the top is "". */
export function folderOf(path: string): string {
  return path.slice(0, Math.max(0, path.lastIndexOf("/")));
}

export function nameOf(path: string): string {
  return path.slice(path.lastIndexOf("/") + 1);
}

/** A relative path, and then the folders that it lies in, up to "". */
export function withFolders(path: string): string[] {
  const all = [path];
  for (let inner = path; inner; inner = folderOf(inner)) all.push(folderOf(inner));
  return all;
}

/** Where a file is written before it takes its name. */
export function draftBeside(path: string): string {
  return join(dirname(path), `.coppice-${randomUUID()}.tmp`);
}

export function isDraft(path: string): boolean {
  return path.endsWith(".tmp") && /(^|\/)\.coppice-[0-9a-f-]{36}\.tmp$/.test(path);
}

/** A name that is not UTF-8, as a string that `bytesOfPath` turns back. Each high byte becomes a lone surrogate. */
export function escapeName(name: Buffer): string {
  return String.fromCharCode(...[...name].map((byte) => (byte < 0x80 ? byte : 0xdc00 + byte)));
}

export function bytesOfPath(path: string): Buffer {
  const parts = path.split(/([\udc80-\udcff])/u);
  return Buffer.concat(parts.map((part, index) => Buffer.from(part, index % 2 ? "latin1" : "utf8")));
}

/**
 * Where `path` leads from the real folder `from`, with every link followed. Unlike `realpath` it also answers for
 * what does not exist yet, a dangling link's target included. Undefined if the links go round in a circle.
 */
export async function followLinks(from: string, path: string): Promise<string | undefined> {
  const pending: string[] = [];
  let current = from;
  let links = 0;
  const enter = (next: string): void => {
    const start = isAbsolute(next) ? parse(next).root : "";
    current = start || current;
    pending.push(...next.slice(start.length).split(SEPARATOR).reverse());
  };

  enter(path);
  for (let name = pending.pop(); name !== undefined; name = pending.pop()) {
    const next = name === ".." ? dirname(current) : join(current, name);
    const target = await readlink(next).catch((error: unknown) =>
      systemCodeOf(error) === "ENOENT" ? null : undefined,
    );
    if (target === null) current = next;
    // For what is no link, realpath still gives the disk's own spelling where case is ignored.
    else if (target === undefined) current = await realpath(next).catch(() => next);
    else if (++links > MOST_LINKS) return undefined;
    else enter(target);
  }
  return current;
}

/** Checks synchronously first: it runs at every use of a path, and trips to the thread pool would dominate its cost. */
async function realPathOf(path: string): Promise<string> {
  const exists = attempt(() => lstatSync(path, { throwIfNoEntry: false }));
  const real = exists && attempt(() => realpathSync.native(path));
  if (real || dirname(path) === path) return real ?? path;
  const folder = await realPathOf(dirname(path));
  return exists ? ((await followLinks(folder, basename(path))) ?? path) : join(folder, basename(path));
}

/** Where each of these absolute paths leads, whether or not it exists. */
export function realPathsOf(paths: readonly string[]): Promise<string[]> {
  return Promise.all(paths.map(realPathOf));
}

/** An absolute path or glob under `root`, made relative. Any other stays as it is. */
export function withoutRoot(path: string, root: string | undefined): string {
  return root && path.startsWith(`${root}/`) ? path.slice(root.length + 1) : path;
}
