import { type DiskStatus, firstFew, type PastRestore, type TreeNode } from "@coppice/protocol";
import { titleOf } from "../data/node-text.ts";
import { formatCount, formatMoment } from "../ui/format.ts";

const MOST_NAMED = 3;

/** The first few of `count` paths, for a sentence. */
export function namesOf(paths: readonly string[], count = paths.length): string {
  return firstFew(paths, MOST_NAMED, count);
}

export function momentOf(node: TreeNode | undefined): string {
  if (!node) return "before the first message";
  if (node.kind === "user") return `when you sent ${titleOf(node)}`;
  if (node.kind === "toolResult") return `after ${node.toolName ?? "a tool"} ran`;
  return `${node.kind === "toolCalls" ? "before" : "after"} ${titleOf(node)}`;
}

export function describeDiskFiles({ nearest, leafId }: DiskStatus, node: TreeNode | undefined): string {
  if (!nearest || nearest.entryId === leafId) return "The files on disk are only partly this node's";
  if (nearest.entryId && !node) return "The files on disk are another node's";
  return `The files on disk are ${nearest.count > nearest.byHand ? "partly " : ""}as they were ${momentOf(node)}`;
}

export function describeDifference({ count, paths }: NonNullable<DiskStatus["leaf"]>): string {
  return `${formatCount(count, "file differs", "files differ")} from this node's: ${namesOf(paths, count)}`;
}

export function describeNearest({ count, byHand, paths }: NonNullable<DiskStatus["nearest"]>): string {
  const but = count ? `, but for ${count === byHand ? "your changes to " : ""}${namesOf(paths, count)}` : "";
  return `The files on disk are this node's${but}`;
}

export function kindOf(restore: PastRestore | undefined): string {
  if (restore?.byTool) return "tool run";
  return restore?.replacedByUpload ? "upload" : "restore";
}

export function describeRestore({ changed, timestamp, replacedByUpload, byTool }: PastRestore): string {
  const moment = `(${formatMoment(timestamp)})`;
  if (byTool) return `You ran ${byTool} by hand, and it changed files ${moment}`;
  if (replacedByUpload) return `An upload replaced ${replacedByUpload} ${moment}`;
  return `${changed === undefined ? "A restore was cut short" : `Restored ${formatCount(changed, "file")}`} ${moment}`;
}
