import * as z from "zod";
import type { Tally } from "../imports/format.ts";

/** Exports differ from year to year, so a field that is missing or has another type is dropped instead of failing. */
function lenient<Schema extends z.ZodType>(schema: Schema): z.ZodCatch<z.ZodOptional<Schema>> {
  return schema.optional().catch(undefined);
}

const text = lenient(z.string());
const seconds = lenient(z.coerce.number());

const Part = z.union([z.string(), z.object({ content_type: text, text, asset_pointer: text })]).catch("");

const Metadata = z.object({
  model_slug: text,
  is_visually_hidden_from_conversation: lenient(z.boolean()),
  finish_details: lenient(z.object({ type: text })),
  attachments: lenient(z.array(z.object({ name: text, mime_type: text }))),
  citations: lenient(
    z.array(z.object({ start_ix: z.int().min(0), end_ix: z.int().min(0), metadata: lenient(z.object({ url: text })) })),
  ),
  content_references: lenient(z.array(z.object({ matched_text: text, alt: text }))),
});

export const Message = z.object({
  author: z.object({ role: z.string(), name: text }),
  recipient: text,
  create_time: seconds,
  metadata: lenient(Metadata),
  content: z.object({
    content_type: text,
    parts: lenient(z.array(Part)),
    text,
    result: text,
    title: text,
    url: text,
    thoughts: lenient(z.array(z.object({ summary: text, content: text }))),
  }),
});
export type Message = z.infer<typeof Message>;

const Node = z
  .object({ parent: text, children: lenient(z.array(z.string())), message: z.unknown().optional() })
  .catch({});

export const Heading = z
  .object({ id: text, conversation_id: text, title: text, create_time: seconds, default_model_slug: text })
  .catch({});

export const Tree = z.object({ mapping: z.record(z.string(), Node), current_node: text });
export type Tree = z.infer<typeof Tree>;

export interface TreeNode {
  id: string;
  parentId: string | null;
  /** Absent at the root. */
  message?: Message;
  children: TreeNode[];
}

function createdAt({ message }: TreeNode): number {
  return message?.create_time ?? 0;
}

function linkedNodes({ mapping }: Tree, tally: Tally): Map<string, TreeNode> {
  const nodes = new Map<string, TreeNode>();
  for (const [id, { parent, message }] of Object.entries(mapping)) {
    const parsed = message ? Message.safeParse(message) : undefined;
    if (parsed?.error) tally.add("Damaged messages skipped");
    nodes.set(id, { id, parentId: parent ?? null, message: parsed?.data, children: [] });
  }
  // A list of children gives their order, and makes up for a parent that is not named.
  const listed = new Set<TreeNode>();
  for (const node of nodes.values()) {
    for (const childId of mapping[node.id]?.children ?? []) {
      const child = nodes.get(childId);
      if (!child || listed.has(child)) continue;
      if (child.parentId !== node.id && nodes.has(child.parentId ?? "")) continue;
      child.parentId = node.id;
      node.children.push(child);
      listed.add(child);
    }
  }
  const unlisted = [...nodes.values()].filter((node) => !listed.has(node));
  for (const node of unlisted.sort((a, b) => createdAt(a) - createdAt(b)))
    nodes.get(node.parentId ?? "")?.children.push(node);
  return nodes;
}

/** Every node once, parents first. The order of the mapping's keys means nothing. */
export function* walk(tree: Tree, tally: Tally): Generator<TreeNode> {
  const nodes = linkedNodes(tree, tally);
  const roots = [...nodes.values()].filter(({ parentId }) => !nodes.has(parentId ?? ""));
  const seen = new Set<TreeNode>();
  // Nodes that are their own ancestors hang from no root, and come last.
  const stack = [...roots.sort((a, b) => createdAt(a) - createdAt(b)), ...nodes.values()].reverse();
  for (let node = stack.pop(); node; node = stack.pop()) {
    if (seen.has(node)) continue;
    seen.add(node);
    yield node;
    for (const child of node.children.toReversed()) stack.push(child);
  }
}
