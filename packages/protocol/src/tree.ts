import * as z from "zod";
import type { SessionEntry } from "./entries.ts";
import { type AgentMessage, isUnfinished, type ToolCall, textOf, toolCallsOf } from "./messages.ts";
import { previewOf, prosePreviewOf } from "./wording.ts";

/** From the root down to `leafId`; with `limit`, only that many of the last. A loop, since paths get very deep. */
export function pathTo<Node extends { parentId: string | null }>(
  nodes: ReadonlyMap<string, Node>,
  leafId: string | null,
  limit = Number.POSITIVE_INFINITY,
): Node[] {
  const path: Node[] = [];
  for (let id = leafId; id !== null && path.length < limit; ) {
    const node = nodes.get(id);
    if (!node) break;
    path.push(node);
    id = node.parentId;
  }
  return path.reverse();
}

/** The node with this id, and then each of its ancestors. */
export function* upFrom<Node extends { parentId: string | null }>(
  nodes: Pick<ReadonlyMap<string, Node>, "get">,
  id: string | null,
): Generator<Node> {
  for (let node = nodes.get(id ?? ""); node; node = nodes.get(node.parentId ?? "")) yield node;
}

/** An entry reduced to what it takes to draw it in the tree. */
export const TreeNode = z.object({
  id: z.string(),
  parentId: z.string().nullable(),
  runId: z.string().optional(),
  kind: z
    .enum(["user", "answer", "toolCalls", "toolResult", "compaction", "branch_summary", "plan", "verdict"])
    .describe("An assistant message is `toolCalls` if it calls tools, else `answer`."),
  preview: z.string(),
  toolName: z.string().optional(),
  trouble: z.enum(["error", "aborted", "length", "blocked"]).optional(),
  edited: z.boolean().optional(),
  filesChanged: z.number().optional().describe("By the tool whose result this is."),
  filesProblem: z.string().optional().describe("Why it has no checkpoint."),
});
export type TreeNode = z.infer<typeof TreeNode>;

const MAIN_ARGUMENT_NAMES = [
  "command",
  "cmd",
  "sql",
  "pattern",
  "expression",
  "path",
  "subject",
  "summary",
  "description",
  "task",
  "question",
  "query",
];
const PATCHED_FILE = /(?<=^\*\*\* (?:Add|Update|Delete) File: ).+/gm;

/** A long absolute path would be cut off before the file's name. */
function endOfPath(path: string): string {
  const parts = path.split("/");
  return parts.length > 4 && !parts[0] ? `…/${parts.slice(-2).join("/")}` : path;
}

/** Where no single argument sums up the call: a command's words, a patch, a to-do list. */
function summaryOfImportedCall({ command, input, todos, plan, file_path }: ToolCall["arguments"]): unknown {
  if (typeof file_path === "string") return endOfPath(file_path);
  if (Array.isArray(command)) {
    const words = command.filter((word) => typeof word === "string");
    return words.length === 3 && /^-l?c$/.test(words[1] ?? "") ? words[2] : words.join(" ");
  }
  if (typeof input === "string" && input.startsWith("*** Begin Patch"))
    return input.match(PATCHED_FILE)?.map(endOfPath).join(", ");
  const items = todos ?? plan;
  if (!Array.isArray(items) || !items[0]?.status) return undefined;
  const current = items.find((item) => ["active", "in_progress"].includes(item?.status));
  const done = items.filter((item) => ["done", "completed"].includes(item?.status)).length;
  return current?.text ?? current?.content ?? current?.step ?? `${done} of ${items.length} done`;
}

/** The one argument that says most about a call, such as its path or expression. */
export function mainArgumentOf({
  arguments: args,
  rawArguments,
}: Pick<ToolCall, "arguments" | "rawArguments">): string {
  const candidates = [
    summaryOfImportedCall(args),
    ...MAIN_ARGUMENT_NAMES.map((name) => args[name]),
    ...Object.values(args),
  ];
  return previewOf(candidates.find((value) => typeof value === "string") ?? rawArguments ?? "");
}

type Description = Pick<TreeNode, "kind" | "preview" | "toolName" | "trouble">;

function describeMessage(message: AgentMessage): Description {
  const preview = (message.role === "assistant" ? prosePreviewOf : previewOf)(textOf(message));
  if (message.role === "user") return { kind: "user", preview: preview || "Image" };
  if (message.role === "toolResult") {
    const trouble = message.failure === "blocked" ? "blocked" : message.failure === "cancelled" ? "aborted" : "error";
    return { kind: "toolResult", preview, toolName: message.toolName, trouble: message.isError ? trouble : undefined };
  }
  const { stopReason } = message;
  const trouble = stopReason === "stop" || stopReason === "toolUse" ? undefined : stopReason;
  const calls = isUnfinished(message) ? [] : toolCallsOf(message);
  if (!calls.length) return { kind: "answer", preview, trouble };
  const summary = calls.map((call) => `${call.name} ${mainArgumentOf(call)}`.trim()).join(", ");
  return { kind: "toolCalls", preview: previewOf(summary), trouble };
}

export function treeNodeOf(entry: SessionEntry): TreeNode {
  const node = { id: entry.id, parentId: entry.parentId, runId: entry.runId };
  switch (entry.type) {
    case "message":
      return { ...node, ...describeMessage(entry.message), edited: entry.editedFrom ? true : undefined };
    case "plan":
      return { ...node, kind: "plan", preview: previewOf(entry.plan.goal) };
    case "verdict": {
      const rejection = `${entry.sentBack ? "Sent back" : "Not passed"}: ${entry.missing}`;
      return { ...node, kind: "verdict", preview: entry.passed ? "Passed" : previewOf(rejection) };
    }
    default:
      return { ...node, kind: entry.type, preview: prosePreviewOf(entry.summary) };
  }
}
