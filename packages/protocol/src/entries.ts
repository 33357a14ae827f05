import * as z from "zod";
import { AgentMessage, ToolDetails } from "./messages.ts";
import type { Todo } from "./todos.ts";

export const Plan = z.object({
  goal: z.string(),
  steps: z.array(z.object({ title: z.string(), purpose: z.string() })),
});
export type Plan = z.infer<typeof Plan>;

export function stepLinesOf({ steps }: Plan): string[] {
  return steps.map(({ title, purpose }, index) => `${index + 1}. ${title}: ${purpose}`);
}

export const verdictFields = {
  messageId: z.string().describe("The draft that was judged."),
  passed: z.boolean(),
  missing: z.string(),
  retryCount: z.number().describe("How many drafts were rejected before this one."),
  sentBack: z.boolean().describe("The model was asked for another draft. If not, this one is the answer."),
};

/** The state that a compaction carries over unchanged from the entries that it drops. */
export const Carried = ToolDetails.pick({ todos: true, foundTools: true });
export type Carried = z.infer<typeof Carried>;

export const compactionFields = {
  summary: z.string(),
  firstKeptEntryId: z.string(),
  tokensBefore: z.number(),
  carried: Carried.optional(),
};

const node = {
  id: z.string().min(1),
  parentId: z.string().nullable(),
  timestamp: z.string(),
  runId: z.string().optional(),
};

export const MessageEntry = z.object({
  type: z.literal("message"),
  ...node,
  message: AgentMessage,
  editedFrom: z.string().optional().describe("The entry of which this is the user's edited version."),
});
export type MessageEntry = z.infer<typeof MessageEntry>;

export const SessionEntry = z.discriminatedUnion("type", [
  MessageEntry,
  z.object({ type: z.literal("compaction"), ...node, ...compactionFields }),
  z.object({ type: z.literal("branch_summary"), ...node, summary: z.string(), fromId: z.string() }),
  z.object({ type: z.literal("plan"), ...node, plan: Plan }),
  z.object({ type: z.literal("verdict"), ...node, ...verdictFields }),
]);
export type SessionEntry = z.infer<typeof SessionEntry>;

export function messagesOf(entries: readonly SessionEntry[]): AgentMessage[] {
  return entries.filter((entry) => entry.type === "message").map((entry) => entry.message);
}

export function messageIn(entry: SessionEntry | undefined): AgentMessage | undefined {
  return entry?.type === "message" ? entry.message : undefined;
}

export function detailsIn(entry: SessionEntry): ToolDetails | undefined {
  const message = messageIn(entry);
  return message?.role === "toolResult" ? message.details : undefined;
}

/** The to-do list that an entry sets, if it does. */
export function todosIn(entry: SessionEntry): Todo[] | undefined {
  if (entry.type !== "plan") return detailsIn(entry)?.todos;
  return entry.plan.steps.map(({ title }) => ({ text: title, status: "pending" }));
}

/** Whether this is a user's message that begins a run. */
export function isPrompt(entry: SessionEntry | undefined): boolean {
  const message = messageIn(entry);
  return message?.role === "user" && !message.steering;
}
