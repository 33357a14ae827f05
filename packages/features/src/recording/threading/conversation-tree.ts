import { referenceIdsOf } from "@coppice/formats/wire";
import type { AgentMessage, Instructions, MessageEntry, Recorded, SessionEntry } from "@coppice/protocol";
import { addTo, isUnfinished, messageIn } from "@coppice/protocol";
import type { RunState, SessionState } from "@coppice/session";
import { isBlank, isReply } from "./steps.ts";

export type Compaction = Extract<SessionEntry, { type: "compaction" }>;

/** Marks the id of a reply that Coppice wrote itself, which no provider knows. The entry's id follows the mark. */
export const OWN_ID_MARK = "_coppice_";

const trees = new WeakMap<SessionState, ConversationTree>();

/** A session's tree, indexed for finding the messages of a request in it. Every list is oldest first. */
export class ConversationTree {
  /** The first entries of sub-agents. Each begins a conversation, though it hangs under a call. */
  readonly subagentStarts: MessageEntry[] = [];
  /** By summary. */
  readonly compactions = new Map<string, Compaction[]>();
  readonly #children = new Map<string | null, MessageEntry[]>();
  readonly #byReference = new Map<string, MessageEntry>();
  readonly #instructions = new Map<string | null, Instructions>();
  #indexed = 0;

  private constructor(readonly state: SessionState) {}

  /** Up to date with the state. */
  static of(state: SessionState): ConversationTree {
    const tree = trees.get(state) ?? new ConversationTree(state);
    trees.set(state, tree);
    for (const entry of state.entries.slice(tree.#indexed)) tree.#add(entry);
    tree.#indexed = state.entries.length;
    return tree;
  }

  /** The messages that a request could hold next. Broken replies and sub-agents are not among them. */
  childrenOf(entryId: string | null): readonly MessageEntry[] {
    return this.#children.get(entryId) ?? [];
  }

  /** The message above an entry, within its own conversation and as later requests show that. */
  messageAbove(entry: SessionEntry): MessageEntry | undefined {
    if (this.#beginsSubagent(entry)) return undefined;
    const beginning = this.#beginningOf(entry);
    if (beginning) return this.messageAbove(beginning);
    let parent = this.state.entriesById.get(entry.parentId ?? "");
    while (parent && (parent.type !== "message" || isBlank(parent.message)))
      parent = this.state.entriesById.get(parent.parentId ?? "");
    return parent;
  }

  /** A reply together with the prefill or the unfinished reply that it goes on from. */
  wholeOf(entry: MessageEntry): AgentMessage {
    const beginning = this.#beginningOf(entry);
    if (!beginning || !isReply(entry)) return entry.message;
    const before = this.wholeOf(beginning).content.filter((block) => block.type === "text");
    return { ...entry.message, content: [...before, ...entry.message.content] };
  }

  /** The reply that a request names by one of its ids. */
  replyNamed(id: string): MessageEntry | undefined {
    const own = this.state.entriesById.get(id.split(OWN_ID_MARK)[1]?.split("_")[0] ?? "");
    return this.#byReference.get(id) ?? (own?.type === "message" ? own : undefined);
  }

  /** The system prompt and tools of the last request on the path to an entry. */
  instructionsAt(entryId: string | null): Instructions {
    return this.#instructions.get(entryId) ?? {};
  }

  recordedOf(entry: SessionEntry | undefined): Recorded | undefined {
    return entry && this.state.runAt(entry.id)?.start.recorded;
  }

  /** The latest run that an agent made, of those that `accepts` takes. */
  latestRun(accepts: (recorded: Recorded) => boolean): RunState | undefined {
    return [...this.state.runs.values()].findLast(
      ({ start: { recorded } }) => recorded && !recorded.resent && accepts(recorded),
    );
  }

  #beginningOf(entry: SessionEntry): MessageEntry | undefined {
    const parent = messageIn(entry)?.role === "assistant" && this.state.entriesById.get(entry.parentId ?? "");
    return parent && parent.type === "message" && isReply(parent) ? parent : undefined;
  }

  #beginsSubagent(entry: SessionEntry): boolean {
    const callId = this.recordedOf(entry)?.toolCallId;
    const parent = this.state.entriesById.get(entry.parentId ?? "");
    return callId !== undefined && callId !== this.recordedOf(parent)?.toolCallId;
  }

  #add(entry: SessionEntry): void {
    const reply = entry.type === "message" && entry.message.role === "assistant" ? entry.message : undefined;
    const above = this.instructionsAt(entry.parentId);
    this.#instructions.set(entry.id, reply?.instructions ? { ...above, ...reply.instructions } : above);
    if (entry.type === "compaction") addTo(this.compactions, entry.summary, entry);
    if (entry.type !== "message" || isUnfinished(entry.message)) return;
    for (const id of reply ? referenceIdsOf(reply) : []) this.#byReference.set(id, entry);
    if (this.#beginsSubagent(entry)) return void this.subagentStarts.push(entry);
    addTo(this.#children, entry.parentId, entry);
    // A request shows no compaction and no blank reply, and shows a reply that came in parts as one.
    const aboveId = this.messageAbove(entry)?.id ?? null;
    if (aboveId !== entry.parentId) addTo(this.#children, aboveId, entry);
  }
}
