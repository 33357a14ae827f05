import {
  type AgentMessage,
  messageIn,
  type OutlineEvent,
  type SessionEntry,
  type ToolCall,
  toolCallsOf,
} from "@coppice/protocol";
import type { Selection } from "../data/navigation.ts";
import { eventIn, type Item, itemsOf, type Span, trailTo } from "./spans.ts";

type Entries = ReadonlyMap<string, SessionEntry>;

/** A run as far as it is loaded. Outlines hold no messages, so the entries come along. */
export interface RunView {
  runId: string;
  events: readonly OutlineEvent[];
  items: readonly Item[];
  entries: Entries;
  /** The run went on beyond the path shown, and those events are left out. */
  isCut: boolean;
}

export function messageAt(entries: Entries, id = ""): AgentMessage | undefined {
  return messageIn(entries.get(id));
}

/** A run's events as far as one of its entries. The same array, if it wrote no later one. */
function eventsUpTo(
  lastId: string | undefined,
  events: readonly OutlineEvent[],
  entries: Entries,
): readonly OutlineEvent[] {
  const last = events.findLastIndex((event) => "entryId" in event && event.entryId === lastId);
  if (last < 0 || last === events.findLastIndex((event) => "entryId" in event)) return events;

  const next = events.findIndex(
    (event, index) => index > last && event.type !== "checkpoint" && event.type !== "turn_end",
  );
  const kept = events.slice(0, next);
  // Calls run side by side, so some in the last turn may have begun whose results lie beyond the path.
  const turnStart = kept.findLastIndex(({ type }) => type === "turn_start");
  const answered = kept.slice(turnStart).map((event) => {
    const message = event.type === "message_end" ? messageAt(entries, event.entryId) : undefined;
    return message?.role === "toolResult" ? message.toolCallId : undefined;
  });
  return kept.filter(
    (event, index) => index < turnStart || !("toolCallId" in event) || answered.includes(event.toolCallId),
  );
}

/** `lastId` is the run's last entry on the path shown. */
export function runViewOf(
  runId: string,
  outline: readonly OutlineEvent[] = [],
  entries: Entries,
  lastId?: string,
): RunView {
  const events = eventsUpTo(lastId, outline, entries);
  const callOfResult = (messageId: string): string | undefined => {
    const message = messageAt(entries, messageId);
    return message?.role === "toolResult" ? message.toolCallId : undefined;
  };
  // A result joins its call once its entry is known, which may be after its first event.
  const missing = events.filter((event) => {
    return event.type === "message_start" && event.role === "toolResult" && !entries.has(event.messageId);
  });
  return { runId, events, entries, items: itemsOf(events, callOfResult, missing.length), isCut: events !== outline };
}

/** A call that never started has its arguments only in the message that made it. */
export function callOf(span: Span, { entries }: RunView): ToolCall | undefined {
  const toolCallId = eventIn(span, "tool_execution_end")?.toolCallId;
  let id = eventIn(span, "message_end")?.parentId ?? "";
  while (messageAt(entries, id)?.role === "toolResult") id = entries.get(id)?.parentId ?? "";
  const message = messageAt(entries, id);
  return message && toolCallsOf(message).find((call) => call.id === toolCallId);
}

/** The selection for the last item of a trail, with every id by which another pane may know it. */
export function selectionOf(runId: string, trail: readonly Item[]): Selection {
  const item = trail.at(-1);
  const span = trail.findLast((step) => step.type === "span");
  const owner = span?.kind === "turn" ? span.items.find((step) => step.type === "span") : span;
  const first = owner?.items[0];
  return {
    from: "timeline",
    runId,
    seq: item?.type === "span" ? undefined : item?.seq,
    entryId: item && "entryId" in item ? item.entryId : owner && eventIn(owner, "message_start")?.messageId,
    toolCallId: first && "toolCallId" in first ? first.toolCallId : undefined,
  };
}

/** A selection with no `seq` means a whole call or message, so its trail ends at that span. */
export function trailOf({ items }: RunView, { seq, toolCallId, entryId }: Omit<Selection, "from">): Item[] {
  const trail = trailTo(items, (event) => {
    if (seq) return event.seq === seq;
    if (toolCallId) return "toolCallId" in event && event.toolCallId === toolCallId;
    return "entryId" in event && event.entryId === entryId;
  });
  const around = trail.at(-2);
  return !seq && around?.type === "span" && around.kind !== "turn" ? trail.slice(0, -1) : trail;
}

/** The request that an event answers or follows. */
export function requestBefore({ events }: RunView, seq = Number.POSITIVE_INFINITY): string | undefined {
  const event = events.findLast((event) => event.type === "model_request" && event.seq <= seq);
  return event?.type === "model_request" ? event.requestId : undefined;
}
