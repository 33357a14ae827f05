import { isUtf8 } from "node:buffer";
import type { FileChange, FileDiff } from "@coppice/protocol";
import { formatPatch, structuredPatch } from "diff";
import type { ObjectStore } from "./objects.ts";
import type { Change, Content } from "./states.ts";

const MAX_COMPARED_BYTES = 4 * 2 ** 20;
const MAX_TOTAL_CHARACTERS = 32 * 2 ** 20;
const FILE_TIME_LIMIT_MS = 1000;
const TOTAL_TIME_LIMIT_MS = 15_000;

type Leaf = Exclude<Content, { kind: "folder" }>;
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

function patchOf(
  store: ObjectStore,
  path: string,
  before: Leaf | undefined,
  after: Leaf | undefined,
): string | undefined {
  if (before && after && before.kind !== after.kind) {
    const parts = [patchOf(store, path, before, undefined), patchOf(store, path, undefined, after)];
    return parts.includes(undefined) ? undefined : parts.join("");
  }
  const [old, current] = [textOf(store, before), textOf(store, after)];
  if (old === undefined || current === undefined) return undefined;
  const names = [before ? `a/${path}` : "/dev/null", after ? `b/${path}` : "/dev/null"] as const;
  const patch = structuredPatch(...names, old, current, undefined, undefined, {
    context: 3,
    timeout: FILE_TIME_LIMIT_MS,
  });
  const [oldMode, newMode] = [gitModeOf(before), gitModeOf(after)];
  if (oldMode === newMode && !patch?.hunks.length) return patch && "";
  return (
    patch &&
    formatPatch({
      ...patch,
      isGit: true,
      isCreate: !before,
      isDelete: !after,
      ...(oldMode !== newMode && { oldMode, newMode }),
    })
  );
}

/** Each patch is one that `git apply` takes. */
export function diffsOf(store: ObjectStore, changes: Change[]): FileDiff[] {
  const deadline = Date.now() + TOTAL_TIME_LIMIT_MS;
  let room = MAX_TOTAL_CHARACTERS;
  return changes.flatMap((change) => {
    const file = fileChangeOf(change);
    if (Array.isArray(file)) return [];
    const patch =
      room > 0 && Date.now() < deadline
        ? patchOf(store, change.path, leafOf(change.before), leafOf(change.after))
        : undefined;
    room -= patch?.length ?? 0;
    return patch === undefined ? { ...file, patch: "", isOpaque: true } : { ...file, patch };
  });
}
