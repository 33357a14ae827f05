import type { TreeNode } from "@coppice/protocol";
import { expect, test } from "vitest";
import { countToolUse } from "./tool-use.ts";

const result = (id: string, parentId: string | null, trouble?: string) =>
  [id, { id, parentId, kind: "toolResult", toolName: "bash", trouble } as TreeNode] as const;
const NODES = [result("a", null, "error"), result("b", "a"), result("c", "b", "aborted"), result("d", "a", "error")];

test("a count that builds on an earlier one equals a fresh one, whichever way the leaf moved", () => {
  const nodes = new Map(NODES);
  for (const from of [null, ...nodes.keys()]) {
    const before = countToolUse(nodes, from);
    for (const to of [null, ...nodes.keys()]) expect(countToolUse(nodes, to, before)).toEqual(countToolUse(nodes, to));
  }
  expect(countToolUse(nodes, "c").byTool.get("bash")).toEqual({ calls: 3, failures: [nodes.get("a")] });
});

test("a count of a path that was loaded in part is made again", () => {
  const partial = countToolUse(new Map(NODES.slice(1)), "c");
  expect(countToolUse(new Map(NODES), "c", partial).byTool.get("bash")?.calls).toBe(3);
});
