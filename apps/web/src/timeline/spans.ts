import { addUsage, type OutlineEvent, type Usage } from "@coppice/protocol";

export type SpanKind = "turn" | "model" | "tool" | "message";

/** Events that belong together. A turn holds other spans too, and the rest hold only events. */
export interface Span {
  type: "span";
  kind: SpanKind;
  key: string;
  items: [first: OutlineEvent, ...rest: Item[]];
  /** When a model call was followed by a retry, a notice or an error. One that failed may have no other end. */
  givenUpAt?: number;
}

export type Item = Span | OutlineEvent;
type OutlineOf<Type> = Extract<OutlineEvent, { type: Type }>;

export function keyOf(item: Item): string {
  return item.type === "span" ? item.key : `${item.runId}:${item.seq}`;
}

/** The last event of a type that lies directly in a span. */
export function eventIn<Type extends OutlineEvent["type"]>(span: Span, type: Type): OutlineOf<Type> | undefined {
  return span.items.findLast((item): item is OutlineOf<Type> => item.type === type);
}

export function spansIn(items: readonly Item[], kind: SpanKind): Span[] {
  return items.filter((item): item is Span => item.type === "span" && item.kind === kind);
}

/** What the model calls among these items have used, if any has said. Those of sub-agents count too, unless one side is chosen. */
export function usageIn(items: readonly Item[], whose?: "own" | "subagents"): Usage | undefined {
  const counts = ({ type }: Item): boolean => !whose || (type === "subagent_usage") === (whose === "subagents");
  const parts = items.flatMap(
    (item) => (item.type === "span" ? usageIn(item.items, whose) : counts(item) && "usage" in item && item.usage) || [],
  );
  return parts.length ? parts.reduce(addUsage) : undefined;
}

/** Sorts a run's events into spans, one at a time. An event of a kind it does not know stays in its turn or run. */
class Grouping {
  readonly items: Item[] = [];
  count = 0;
  #turn: Span | undefined;
  #model: Span | undefined;
  /** Two maps, since an imported call may have the same id as its message. */
  readonly #calls = new Map<string, Span>();
  readonly #messages = new Map<string, Span>();

  add(event: OutlineEvent, callOfResult: (messageId: string) => string | undefined): void {
    this.count++;
    // What a sub-agent asks belongs to the call that started it.
    const callId = ("via" in event && event.via) || ("toolCallId" in event ? event.toolCallId : undefined);
    if (event.type === "turn_start") {
      this.#turn = undefined;
      this.#turn = this.#open("turn", event);
    } else if (event.type === "model_request") {
      this.#model = this.#open("model", event);
    } else if (event.type === "model_response" && this.#model) {
      this.#model.items.push(event);
    } else if (event.type === "retry" || event.type === "notice" || event.type === "loop_guard") {
      if (this.#model && event.type !== "loop_guard") this.#model.givenUpAt ??= event.timestamp;
      (this.#turn ?? this).items.push(event);
    } else if (event.type === "message_start") {
      const owner = event.role === "assistant" ? this.#model : this.#calls.get(callOfResult(event.messageId) ?? "");
      owner?.items.push(event);
      this.#messages.set(event.messageId, owner ?? this.#open("message", event));
    } else if (callId !== undefined && !this.#calls.has(callId)) {
      this.#calls.set(callId, this.#open("tool", event));
    } else {
      if (event.type === "error" && this.#model) this.#model.givenUpAt ??= event.timestamp;
      if (event.type === "run_done" || event.type === "error") this.#turn = undefined;
      const call = callId === undefined ? undefined : this.#calls.get(callId);
      const message = event.type === "message_end" ? this.#messages.get(event.messageId) : undefined;
      (call ?? message ?? this.#turn ?? this).items.push(event);
      if (event.type === "turn_end") this.#turn = undefined;
    }
  }

  #open(kind: SpanKind, first: OutlineEvent): Span {
    const span: Span = { type: "span", kind, key: `${keyOf(first)}:${kind}`, items: [first] };
    (this.#turn ?? this).items.push(span);
    return span;
  }
}

/** Outlines grow in place, so each is grouped once and then only extended, until `version` changes. */
const groupings = new WeakMap<readonly OutlineEvent[], { grouping: Grouping; version: unknown }>();

export function itemsOf(
  events: readonly OutlineEvent[],
  callOfResult: (messageId: string) => string | undefined,
  version: unknown,
): readonly Item[] {
  const known = groupings.get(events);
  const grouping = known && known.version === version ? known.grouping : new Grouping();
  for (const event of events.slice(grouping.count)) grouping.add(event, callOfResult);
  groupings.set(events, { grouping, version });
  return grouping.items;
}

/** The trail to the last event that matches: the spans around it, and then the event. */
export function trailTo(items: readonly Item[], matches: (event: OutlineEvent) => boolean): Item[] {
  for (const item of items.toReversed()) {
    const below = item.type === "span" ? trailTo(item.items, matches) : [];
    if (item.type === "span" ? below.length : matches(item)) return [item, ...below];
  }
  return [];
}
