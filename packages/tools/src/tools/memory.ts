import {
  type Memory,
  type MemoryChange,
  MemoryText,
  messageIn,
  type PastMessage,
  type ToolResult,
} from "@coppice/protocol";
import * as z from "zod";
import { defineWorkspaceTool, type Effects, type MemoryAccess, type ToolEnvironment } from "../workspace-tool.ts";

const CHANGES_MEMORY: Effects = { writes: [], changesMemory: true, reason: "Changes only memory." };

function memoryIn({ memory }: ToolEnvironment): MemoryAccess {
  if (!memory) throw new Error("There is no memory here.");
  return memory;
}

function resultOf(done: string, change: MemoryChange): ToolResult {
  const text = change.waits ? `${done} That counts once the user picks this branch.` : done;
  return { content: [{ type: "text", text }], details: { memory: change } };
}

const dayOf = (timestamp: string): string => timestamp.slice(0, "2000-01-01".length);

/** Texts are quoted, so that none can pass for another line. */
function describeFound(memories: Memory[], messages: PastMessage[]): string {
  const quote = JSON.stringify;
  const kept = memories.map(({ id, updatedAt, text }) => `- ${id} (${dayOf(updatedAt)}): ${quote(text)}`);
  const said = messages.map(
    ({ title, timestamp, role, excerpt }) => `- ${role} in ${quote(title)} (${dayOf(timestamp)}): ${quote(excerpt)}`,
  );
  const lines = [...(kept.length ? ["Memories:", ...kept] : []), ...(said.length ? ["Past sessions:", ...said] : [])];
  return lines.join("\n") || "[Nothing matches. The search goes by words, so try others.]";
}

export const remember = defineWorkspaceTool({
  name: "remember",
  description: "Keep one lasting fact, decision or preference for later sessions.",
  schema: z.strictObject({ text: MemoryText }),
  needsRun: true,
  readOnly: false,
  effects: () => CHANGES_MEMORY,
  async execute({ text }, context) {
    const reply = context.run?.path.findLast((entry) => messageIn(entry)?.role === "assistant");
    return resultOf("Remembered.", await memoryIn(context).remember(text, reply?.id));
  },
});

export const recall = defineWorkspaceTool({
  name: "recall",
  description: "Search memories and past sessions by keywords.",
  schema: z.strictObject({ query: z.string() }),
  readOnly: true,
  effects: () => ({}),
  async execute({ query }, context) {
    const { memories, messages } = await memoryIn(context).recall(query, context.signal);
    return describeFound(memories, messages);
  },
});

export const forget = defineWorkspaceTool({
  name: "forget",
  description: "Delete a memory that is wrong or out of date.",
  schema: z.strictObject({ id: z.string() }),
  needsRun: true,
  readOnly: false,
  effects: () => CHANGES_MEMORY,
  async execute({ id }, context) {
    const change = await memoryIn(context).forget(id);
    return resultOf(`Forgot ${JSON.stringify(change.text)}.`, change);
  },
});
