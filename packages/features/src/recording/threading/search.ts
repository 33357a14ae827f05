import type { AgentMessage, MessageEntry, SessionEntry } from "@coppice/protocol";
import { isUnfinished, textOf, toolCallsOf } from "@coppice/protocol";
import { closenessOf, imagesOf } from "./closeness.ts";
import type { ConversationTree } from "./conversation-tree.ts";
import type { Step } from "./steps.ts";
import { isBlank, isReply } from "./steps.ts";

/** Where a request attaches to the tree. */
export interface Place {
  at: string | null;
  /**
   * The entries that the request's first steps match. Undefined for a step that only stands for history. Later steps
   * are new.
   */
  entries: (MessageEntry | undefined)[];
  /** Set if it is the first request since its history was compacted. */
  summary?: string;
}

export interface Preferences {
  closeness?(sent: AgentMessage, entry: MessageEntry): number;
  /** A run waits at this entry for the agent's next request. */
  isAwaited?(entry: MessageEntry): boolean;
}

/** How far back a conversation that was trimmed is looked for. */
const MOST_ENTRIES_SEARCHED = 2000;
const SHORTEST_DISTINCT_REPLY = 80;
const LEFT_OUT = /clear|truncat|omit|remov|prun|compact|elid|trim|summar|…|\.{3}/i;

/** Whether a reply, such as "Yes", is too common to identify a conversation. */
function isCommonplace(reply: AgentMessage): boolean {
  return !toolCallsOf(reply).length && textOf(reply).length < SHORTEST_DISTINCT_REPLY;
}

/** Whether a result looks like the stored one, cleared or cut. Any other change makes it another conversation. */
function isShortened(sent: AgentMessage, stored: AgentMessage): boolean {
  if (sent.role !== "toolResult" || stored.role !== "toolResult") return false;
  const [text, storedText] = [textOf(sent), textOf(stored)];
  const hasLostImages = imagesOf(sent).length < imagesOf(stored).length;
  const isCut = text.length * 2 <= storedText.length || (text !== storedText && storedText.startsWith(text));
  return hasLostImages || isCut || LEFT_OUT.test(text);
}

/** Looks for the steps of one request in a tree. */
export class Search {
  readonly #lastReply: number;

  constructor(
    private readonly tree: ConversationTree,
    private readonly steps: readonly Step[],
    private readonly preferences: Preferences = {},
  ) {
    // A reply at the very end is a prefill, which is no part of the history.
    this.#lastReply = steps.slice(0, -1).findLastIndex(isReply);
  }

  /** Whether all of the request's history is known, so that only what follows its last reply can be new. */
  coversHistory({ entries }: Place): boolean {
    return entries.length > this.#lastReply;
  }

  /** The longest path below `at` that the steps form, after those that are `known`. It begins with one of `first`. */
  below(at: string | null, known: Place["entries"] = [], first = this.tree.childrenOf(at)): Place {
    let best: MessageEntry | undefined;
    let count = known.length;
    for (let candidates = first; count < this.steps.length; count++) {
      const fitting = this.#closest(count, candidates);
      if (!fitting.length) break;
      best = fitting.at(-1);
      const only = fitting.length === 1 && best;
      candidates = only ? this.tree.childrenOf(only.id) : fitting.flatMap(({ id }) => this.tree.childrenOf(id));
    }
    const found: MessageEntry[] = [];
    for (let entry = best; entry && known.length + found.length < count; entry = this.tree.messageAbove(entry))
      found.push(entry);
    const goesOn = this.steps[count]?.message.role === "user" && best;
    const blank = goesOn ? this.tree.childrenOf(goesOn.id).findLast(({ message }) => isBlank(message)) : undefined;
    return { at: (blank ?? best)?.id ?? at, entries: [...known, ...found.reverse()] };
  }

  /** For a request that holds the summary of a compaction which is on the tree. */
  afterCompaction(): Place | undefined {
    const { tree, steps } = this;
    for (const [index, { message }] of tree.compactions.size ? steps.entries() : []) {
      const compactions = message.role === "user" ? (tree.compactions.get(textOf(message)) ?? []) : [];
      const places = compactions.flatMap((compaction) => {
        const kept = this.#keptBy(compaction, compaction.firstKeptEntryId);
        const fits = kept.every((entry, offset) => this.#fitsTrimmed(index + 1 + offset, entry));
        return fits ? this.below(compaction.id, [...Array(index + 1).fill(undefined), ...kept]) : [];
      });
      const place = places.findLast((each) => this.coversHistory(each));
      if (place) return place;
    }
    return undefined;
  }

  /** Places a request that has dropped its oldest messages or cleared old results, by looking for its last reply. */
  afterTrimming(): Place | undefined {
    const replies = this.tree.state.entries
      .slice(-MOST_ENTRIES_SEARCHED)
      .filter((entry): entry is MessageEntry => entry.type === "message" && !isUnfinished(entry.message));
    for (const reply of this.#lastReply < 0 ? [] : this.#closest(this.#lastReply, replies).reverse()) {
      const kept: MessageEntry[] = [];
      let entry: MessageEntry | undefined = reply;
      for (; entry && this.#fitsTrimmed(this.#lastReply - kept.length, entry); entry = this.tree.messageAbove(entry))
        kept.push(entry);
      const unmatched = this.#lastReply + 1 - kept.length;
      // Where nothing was dropped, a message that differs makes it another conversation.
      for (let count = 0; entry && count < unmatched; count++) entry = this.tree.messageAbove(entry);
      if (unmatched && !entry) continue;
      const tellsOfGap = this.steps.slice(0, unmatched).some(({ message }) => LEFT_OUT.test(textOf(message)));
      if (unmatched && kept.length === 1 && isCommonplace(reply.message) && !tellsOfGap) continue;
      return this.below(reply.id, [...Array(unmatched).fill(undefined), ...kept.reverse()]);
    }
    return undefined;
  }

  #closeness(message: AgentMessage, entry: MessageEntry): number {
    const closeness = this.preferences.closeness?.(message, entry) ?? closenessOf(message, entry.message);
    return closeness || (isReply(entry) ? closenessOf(message, this.tree.wholeOf(entry)) : 0);
  }

  #closest(index: number, candidates: readonly MessageEntry[]): MessageEntry[] {
    const message = this.steps[index]?.message;
    let closest: MessageEntry[] = [];
    let best = 1;
    for (const entry of candidates) {
      const score = message ? this.#closeness(message, entry) : 0;
      if (score > best) [best, closest] = [score, [entry]];
      else if (score === best) closest.push(entry);
    }
    const awaited = index < this.#lastReply ? [] : closest.filter((entry) => this.preferences.isAwaited?.(entry));
    return awaited.length ? awaited : closest;
  }

  #fitsTrimmed(index: number, entry: MessageEntry): boolean {
    const message = this.steps[index]?.message;
    return message !== undefined && (isShortened(message, entry.message) || this.#closeness(message, entry) > 0);
  }

  #keptBy(compaction: SessionEntry, firstKeptId: string): MessageEntry[] {
    const kept: MessageEntry[] = [];
    for (let entry: SessionEntry | undefined = compaction; entry && entry.id !== firstKeptId; ) {
      entry = this.tree.messageAbove(entry);
      if (entry) kept.push(entry);
    }
    return kept.reverse();
  }
}
