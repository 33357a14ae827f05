import { LRUCache } from "lru-cache";
import * as z from "zod";
import type { Bookmark } from "./platform.ts";

/** How far a run has been shown in its chat. */
const Progress = z.object({
  chatId: z.string(),
  /** Of the last event that was taken in. */
  seq: z.number(),
  /** For each part, its messages. Null for one that could not be sent. */
  messageIds: z.array(z.array(z.string().nullable())),
});
export type Progress = z.infer<typeof Progress>;

const Stored = z.object({
  /**
   * The ids of messages that were acted on. The server detects a repeated prompt, but not a repeated command or file.
   */
  messages: z.array(z.string()),
  /** Those that were about to be given to the agent. If a crash came then, their answer is still due. */
  begun: z.array(z.string()).default([]),
  /** Sessions that a chat has left for a new one. The chat must not return to one of them if the new one is deleted. */
  leftSessions: z.array(z.string()),
  bookmark: z.string().regex(/^\d+$/).optional().catch(undefined),
  /** By run, for those that are not yet shown whole. */
  deliveries: z.record(z.string(), Progress).default({}),
});
type Stored = z.infer<typeof Stored>;
type List = "messages" | "begun" | "leftSessions";

/** Keeps the last thousand. `ids` are oldest first. */
export function recentIds(ids: string[] = []): LRUCache<string, true> {
  const recent = new LRUCache<string, true>({ max: 1000 });
  for (const id of ids) recent.set(id, true);
  return recent;
}

/** What a platform's chats remember across a restart, or a move to another server. Without it, they work all the same. */
export class Memory {
  readonly #lists: Record<List, LRUCache<string, true>>;
  readonly #deliveries: Map<string, Progress>;
  readonly bookmark: Bookmark;

  constructor(
    value: unknown,
    /** Never rejects, so no method of this class does either. */
    private readonly store: (value: Stored) => Promise<void>,
  ) {
    const stored = Stored.safeParse(value).data;
    const { messages, begun, leftSessions, deliveries = {} } = stored ?? {};
    this.#lists = { messages: recentIds(messages), begun: recentIds(begun), leftSessions: recentIds(leftSessions) };
    this.#deliveries = new Map(Object.entries(deliveries));
    const bookmark = {
      value: stored?.bookmark,
      set: (value: string): Promise<void> => {
        bookmark.value = value;
        return this.#save();
      },
    };
    this.bookmark = bookmark;
  }

  get deliveries(): ReadonlyMap<string, Progress> {
    return this.#deliveries;
  }

  has(list: List, id: string): boolean {
    return this.#lists[list].has(id);
  }

  add(list: List, id: string): Promise<void> {
    this.#lists[list].set(id, true);
    if (list === "messages") this.#lists.begun.delete(id);
    return this.#save();
  }

  /** Without `progress`, all of the run has been shown. */
  noteDelivery(runId: string, progress?: Progress): Promise<void> {
    if (progress) this.#deliveries.set(runId, progress);
    else this.#deliveries.delete(runId);
    return this.#save();
  }

  #save(): Promise<void> {
    const { messages, begun, leftSessions } = this.#lists;
    return this.store({
      messages: [...messages.rkeys()],
      begun: [...begun.rkeys()],
      leftSessions: [...leftSessions.rkeys()],
      bookmark: this.bookmark.value,
      deliveries: Object.fromEntries(this.#deliveries),
    });
  }
}
