import type { TreeNode } from "@coppice/protocol";
import fc from "fast-check";
import { expect, test } from "vitest";
import { TreeIndex } from "../data/tree-index.ts";
import { treeRowsOf } from "./tree-rows.ts";

function nodesWith(parents: (number | null)[]): TreeNode[] {
  return parents.map((parent, id) => ({
    id: `${id}`,
    parentId: parent?.toString() ?? null,
    kind: "user",
    preview: "",
  }));
}

function indexOf(nodes: TreeNode[], live: TreeNode[] = []) {
  const tree = new TreeIndex();
  for (const node of live) tree.add(node);
  tree.addPage({ nodes, total: nodes.length, unfinishedRuns: [] }, 0);
  return tree;
}

const anyNodes = fc
  .array(fc.nat())
  .map((picks) => nodesWith(picks.map((pick, id) => (pick % (id + 1) === id ? null : pick % (id + 1)))));

test("a straight history stays in the first lane, however deep", () => {
  const rows = treeRowsOf(indexOf(nodesWith(Array.from({ length: 100_000 }, (_, id) => (id ? id - 1 : null)))));
  expect(rows).toHaveLength(100_000);
  expect(rows.every((row) => row.lane === 0)).toBe(true);
});

test("each node is drawn once, and its connector leads up to its parent", () => {
  fc.assert(
    fc.property(anyNodes, (nodes) => {
      const rows = treeRowsOf(indexOf(nodes));
      expect(rows.map((row) => row.key).sort()).toEqual(nodes.map((node) => node.id).sort());
      for (const [index, { node, lane, startsLane }] of rows.entries()) {
        const above = rows.slice(0, index).findLast((row) => row.lane === (startsLane ? lane - 1 : lane));
        expect(above?.key ?? null).toBe(node.parentId);
      }
    }),
  );
});

test("nodes that came live before their page are drawn as after a reload", () => {
  fc.assert(
    fc.property(anyNodes, fc.nat(10), (nodes, from) => {
      expect(treeRowsOf(indexOf(nodes, nodes.slice(from)))).toEqual(treeRowsOf(indexOf(nodes)));
    }),
  );
});
