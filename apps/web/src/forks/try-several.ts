import type { TreeNode } from "@coppice/protocol";
import { create } from "zustand";
import { showOverlay } from "../data/overlay.ts";

export const useOrigin = create<{ node?: TreeNode }>(() => ({}));

/** Opens the dialog: in place of a user's message, after any other node, or with no node for the draft. */
export function trySeveral(node?: TreeNode): void {
  useOrigin.setState({ node });
  showOverlay("forks");
}
