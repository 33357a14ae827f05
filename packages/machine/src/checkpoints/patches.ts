import { isUtf8 } from "node:buffer";
import { createHash } from "node:crypto";
import { deflateSync } from "node:zlib";
import type { FileChange, FileDiff } from "@coppice/protocol";
import { formatPatch, type StructuredPatchHunk, structuredPatch } from "diff";
import type { ObjectStore } from "./objects.ts";
import type { Change, Content } from "./states.ts";

const DIGITS = "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz!#$%&()*+-;<=>?@^_`{|}~";
const BYTES_A_LINE = 52;

function blobId(bytes: Buffer | undefined): string {
  return bytes ? createHash("sha1").update(`blob ${bytes.length}\0`).update(bytes).digest("hex") : "0".repeat(40);
}

/** One line of a Git binary patch: a letter for the byte count, then five base-85 digits for every four bytes. */
function lineOf(bytes: Buffer): string {
  const padded = Buffer.concat([bytes], Math.ceil(bytes.length / 4) * 4);
  let line = DIGITS.charAt(9 + bytes.length);
  for (let at = 0; at < padded.length; at += 4) {
    const word = padded.readUInt32BE(at);
    for (let unit = 85 ** 4; unit >= 1; unit /= 85) line += DIGITS.charAt(Math.floor(word / unit) % 85);
  }
  return `${line}\n`;
}

/** What follows a file's header in `git diff --binary`. It holds the new bytes alone, so it applies only forwards. */
function binaryHunk(before: Buffer | undefined, after: Buffer | undefined): string {
  const packed = deflateSync(after ?? "");
  const lines: string[] = [];
  for (let at = 0; at < packed.length; at += BYTES_A_LINE) lines.push(lineOf(packed.subarray(at, at + BYTES_A_LINE)));
  return `index ${blobId(before)}..${blobId(after)}\nGIT binary patch\nliteral ${after?.length ?? 0}\n${lines.join("")}\n`;
}

const MAX_COMPARED_BYTES = 4 * 2 ** 20;
const MAX_TOTAL_CHARACTERS = 32 * 2 ** 20;
const MAX_PATCH_BYTES = 64 * 2 ** 20;
const CONTEXT_LINES = 3;
const FILE_TIME_LIMIT_MS = 1000;
const TOTAL_TIME_LIMIT_MS = 15_000;

type Leaf = Exclude<Content, { kind: "folder" }>;
interface Pair {
  old?: Leaf;
  current?: Leaf;
}

const leafOf = (node: Content | undefined): Leaf | undefined => (node?.kind === "folder" ? undefined : node);

/** Users think in files and links, so folders are not listed. */
export function fileChangeOf({ path, before, after }: Change): FileChange | [] {
  const [old, current] = [leafOf(before), leafOf(after)];
  if (!old && !current) return [];
  return { path, status: !old ? "added" : !current ? "deleted" : "modified" };
}

function gitModeOf(node: Leaf | undefined): string | undefined {
  return node && (node.kind === "link" ? "120000" : node.mode & 0o100 ? "100755" : "100644");
}

/** Undefined for what is binary or too large to compare. */
function textOf(store: ObjectStore, node: Leaf | undefined): string | undefined {
  if (node?.kind !== "file") return node?.target ?? "";
  const bytes = node.size > MAX_COMPARED_BYTES ? undefined : store.read(node.hash);
  return bytes && isUtf8(bytes) && !bytes.includes(0) ? bytes.toString() : undefined;
}

/** Git takes a file that became a link as a deletion and an addition. */
function pairsOf({ before, after }: Change): Pair[] {
  const [old, current] = [leafOf(before), leafOf(after)];
  if (!old && !current) return [];
  return old && current && old.kind !== current.kind ? [{ old }, { current }] : [{ old, current }];
}

function format(path: string, { old, current }: Pair, hunks: StructuredPatchHunk[]): string {
  const [oldMode, newMode] = [gitModeOf(old), gitModeOf(current)];
  return formatPatch({
    oldFileName: old ? `a/${path}` : "/dev/null",
    newFileName: current ? `b/${path}` : "/dev/null",
    oldHeader: undefined,
    newHeader: undefined,
    hunks,
    isGit: true,
    isCreate: !old,
    isDelete: !current,
    ...(oldMode !== newMode && { oldMode, newMode }),
  });
}

/** Undefined where lines cannot be compared. */
function textPatchOf(store: ObjectStore, path: string, pair: Pair, context = CONTEXT_LINES): string | undefined {
  const [old, current] = [textOf(store, pair.old), textOf(store, pair.current)];
  if (old === undefined || current === undefined) return undefined;
  const hunks = structuredPatch("", "", old, current, "", "", { context, timeout: FILE_TIME_LIMIT_MS })?.hunks;
  if (!hunks) return undefined;
  return hunks.length || gitModeOf(pair.old) !== gitModeOf(pair.current) ? format(path, pair, hunks) : "";
}

/** For reading. What is binary, or takes too long to compare, is only named. */
export function diffsOf(store: ObjectStore, changes: Change[]): FileDiff[] {
  const deadline = Date.now() + TOTAL_TIME_LIMIT_MS;
  let room = MAX_TOTAL_CHARACTERS;
  return changes.flatMap((change) => {
    const file = fileChangeOf(change);
    if (Array.isArray(file)) return [];
    const hasRoom = room > 0 && Date.now() < deadline;
    const parts = pairsOf(change).map((pair) => (hasRoom ? textPatchOf(store, change.path, pair) : undefined));
    if (parts.includes(undefined)) return { ...file, patch: "", isOpaque: true };
    const patch = parts.join("");
    room -= patch.length;
    return { ...file, patch };
  });
}

export interface FilePatch {
  path: string;
  patch: string;
  /** Everything that the patch reveals, as plain text, since a binary patch is compressed. */
  contents: string;
}

/** For `git apply`: every change, with `context` unchanged lines around it. Throws if they are too much to hold. */
export function patchesOf(store: ObjectStore, changes: Change[], context?: number): FilePatch[] {
  const bytesOf = (node: Leaf | undefined): Buffer | undefined =>
    node && (node.kind === "file" ? store.read(node.hash) : Buffer.from(node.target));
  const deadline = Date.now() + TOTAL_TIME_LIMIT_MS;
  let room = MAX_PATCH_BYTES;
  const patchOf = (path: string, pair: Pair): FilePatch => {
    const text = Date.now() < deadline ? textPatchOf(store, path, pair, context) : undefined;
    const bytes = text === undefined ? bytesOf(pair.current) : undefined;
    room -= text?.length ?? bytes?.length ?? 0;
    if (room < 0) throw new Error(`The changes up to ${path} are over 64 MiB, which is too much for a patch`);
    if (text !== undefined) return { path, patch: text, contents: text };
    const patch = format(path, pair, []) + binaryHunk(bytesOf(pair.old), bytes);
    return { path, patch, contents: bytes?.toString("latin1").replaceAll("\0", "") ?? "" };
  };
  return changes.flatMap((change) => pairsOf(change).map((pair) => patchOf(change.path, pair)));
}
