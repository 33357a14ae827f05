import { isDeepStrictEqual } from "node:util";
import type { ModelFinish } from "@coppice/agent";
import { parseJson, type Usage } from "@coppice/protocol";
import type { EventSourceMessage } from "eventsource-parser";
import * as z from "zod";
import { BlockWriter } from "../block-writer.ts";
import { Failure } from "../failure.ts";
import { typedEvents } from "../parse-event.ts";
import type { Replays } from "../replays.ts";
import type { Decoder } from "../wire-model.ts";
import { keptItemsOf } from "./kept-items.ts";

const text = z.string().nullish();
const count = z.number().nullish();
const Parts = z.array(z.looseObject({ text, refusal: text })).nullish();

/** Loose, since a reasoning item goes back with all that it came with. */
const Item = z.looseObject({
  type: z.string(),
  id: text,
  call_id: text,
  name: text,
  arguments: z.unknown().optional(),
  phase: text,
  content: Parts,
  summary: Parts,
});
type Item = z.infer<typeof Item>;

const Ending = z.object({
  id: text,
  status: text,
  output: z.array(Item).nullish(),
  error: z.unknown().optional(),
  incomplete_details: z.object({ reason: text }).nullish(),
  usage: z
    .object({
      input_tokens: count,
      output_tokens: count,
      total_tokens: count,
      input_tokens_details: z.object({ cached_tokens: count, cache_write_tokens: count }).nullish(),
    })
    .nullish(),
});
type Ending = z.infer<typeof Ending>;

/** Which item an event is about. llama.cpp gives no index. */
const Address = z.object({ output_index: count, item_id: text });
type Address = z.infer<typeof Address>;

const ResponseEvent = z.discriminatedUnion("type", [
  Address.extend({ type: z.literal("response.output_item.added"), item: Item }),
  Address.extend({ type: z.literal("response.output_item.done"), item: Item }),
  Address.extend({ type: z.literal(["response.output_text.delta", "response.refusal.delta"]), delta: z.string() }),
  Address.extend({
    type: z.literal(["response.reasoning_summary_text.delta", "response.reasoning_text.delta"]),
    delta: z.string(),
    summary_index: count,
  }),
  Address.extend({ type: z.literal("response.function_call_arguments.delta"), delta: z.string() }),
  Address.extend({ type: z.literal("response.function_call_arguments.done"), arguments: z.string() }),
  z.object({ type: z.literal(["response.completed", "response.incomplete", "response.failed"]), response: Ending }),
]);

interface Slot {
  item: Item;
  outputIndex: Address["output_index"];
  /** Its block's index in the message. There is none while prose is empty, or a call has no name. */
  index?: number;
  text: string;
}

function joined(parts: Item["content"], separator: string): string {
  return (parts ?? []).map(({ text, refusal }) => text ?? refusal ?? "").join(separator);
}

function argumentsOf({ arguments: args }: Item): string {
  return typeof args === "string" ? args : args ? JSON.stringify(args) : "";
}

/** The items of one response, each written to a block of its own. */
class Output {
  readonly slots: Slot[] = [];

  constructor(private readonly blocks: BlockWriter) {}

  open(item: Item, outputIndex: Address["output_index"]): Slot {
    const slot: Slot = { item, outputIndex, text: "" };
    this.slots.push(slot);
    this.grow(slot, "");
    return slot;
  }

  /** By id, else by index, since some proxies change the id with each event. An item not yet seen is opened. */
  at(type: string, { item_id: id, output_index: index }: Address): Slot {
    const slots = this.slots.filter(({ item }) => item.type === type);
    const isAtIndex = typeof index === "number" ? ({ outputIndex }: Slot) => outputIndex === index : () => !id;
    return (
      slots.findLast(({ item }) => id && (item.id === id || item.call_id === id)) ??
      slots.findLast(isAtIndex) ??
      this.open({ type, id }, index)
    );
  }

  grow(slot: Slot, delta: string): void {
    const { type, name, call_id: callId } = slot.item;
    slot.text += delta;
    if (type === "reasoning") slot.index = this.blocks.addToProse("thinking", slot.index, delta);
    else if (type === "message") {
      // Commentary and the answer are separate messages, and must not run together.
      const followsText = delta && slot.index === undefined && this.#hasTextBefore(slot);
      slot.index = this.blocks.addToProse("text", slot.index, followsText ? `\n\n${delta}` : delta);
    } else if (slot.index !== undefined) this.blocks.addArguments(slot.index, delta);
    else if (type === "function_call" && name) {
      slot.index = this.blocks.openCall(name, callId || undefined);
      this.blocks.addArguments(slot.index, slot.text);
    }
  }

  /** The finished item may add to what was streamed: some servers send nothing else. */
  complete(slot: Slot, item: Item): void {
    slot.item = { ...slot.item, ...item };
    if (item.type === "function_call") this.completeArguments(slot, argumentsOf(item));
    else {
      const whole = joined(item.summary, "\n\n") || joined(item.content, "");
      if (whole.startsWith(slot.text)) this.grow(slot, whole.slice(slot.text.length));
    }
  }

  completeArguments(slot: Slot, whole: string): void {
    const isContinuation = whole.startsWith(slot.text);
    if (whole && !isContinuation && !isDeepStrictEqual(parseJson(whole), parseJson(slot.text))) {
      throw new Failure("malformed", "a call's arguments differ from those that were streamed");
    }
    this.grow(slot, isContinuation ? whole.slice(slot.text.length) : "");
  }

  #hasTextBefore(slot: Slot): boolean {
    return this.slots.some((other) => other !== slot && other.item.type === "message" && other.text);
  }
}

const parse = typedEvents(ResponseEvent);

function usageOf({ usage }: Ending): Usage | undefined {
  if (!usage?.input_tokens && !usage?.output_tokens) return undefined;
  const { cached_tokens: cached, cache_write_tokens: cacheWritten } = usage.input_tokens_details ?? {};
  const input = usage.input_tokens ?? 0;
  // Some servers count reasoning only in the total.
  const output = Math.max(usage.output_tokens ?? 0, (usage.total_tokens ?? 0) - input);
  return { input, output, ...(cached && { cached }), ...(cacheWritten && { cacheWritten }) };
}

export class ResponseDecoder implements Decoder {
  readonly blocks = new BlockWriter();
  readonly #output = new Output(this.blocks);
  #summaryIndex = 0;
  /** The provider's, for the whole reply. */
  id?: string;

  constructor(
    private readonly maxTokens: number | undefined,
    private readonly replays: Replays,
  ) {}

  read(message: EventSourceMessage): ModelFinish | undefined {
    const event = parse(message);
    const output = this.#output;
    switch (event?.type) {
      case "response.output_item.added":
        output.open(event.item, event.output_index);
        break;
      case "response.output_item.done":
        this.#complete(event.item, event.output_index);
        break;
      case "response.output_text.delta":
      case "response.refusal.delta":
        output.grow(output.at("message", event), event.delta);
        break;
      case "response.reasoning_summary_text.delta":
      case "response.reasoning_text.delta": {
        const slot = output.at("reasoning", event);
        const summaryIndex = event.summary_index ?? 0;
        output.grow(slot, slot.text && summaryIndex > this.#summaryIndex ? `\n\n${event.delta}` : event.delta);
        this.#summaryIndex = summaryIndex;
        break;
      }
      case "response.function_call_arguments.delta":
        output.grow(output.at("function_call", event), event.delta);
        break;
      case "response.function_call_arguments.done":
        output.completeArguments(output.at("function_call", event), event.arguments);
        break;
      case "response.failed":
        throw new Failure("reported", event.response.error);
      case "response.completed":
      case "response.incomplete":
        return this.#finish(event.response, event.type === "response.incomplete");
    }
    return undefined;
  }

  /** The output as a reply that is not streamed would have it. */
  get items(): Record<string, unknown>[] {
    return this.#output.slots.map(({ item, text }) => {
      if (item.type === "function_call") return { ...item, arguments: text };
      const isUnsaid = item.type === "message" && !joined(item.content, "");
      return isUnsaid
        ? { role: "assistant", ...item, content: [{ type: "output_text", text, annotations: [] }] }
        : item;
    });
  }

  #complete(item: Item, outputIndex: number | null | undefined): void {
    const hasCallId = this.#output.slots.some((slot) => item.call_id && slot.item.call_id === item.call_id);
    const isKnownById = this.#output.slots.some((slot) => item.id && slot.item.id === item.id);
    const id = hasCallId && !isKnownById ? item.call_id : (item.id ?? item.call_id);
    this.#output.complete(this.#output.at(item.type, { item_id: id, output_index: outputIndex }), item);
  }

  #finish(response: Ending, isIncomplete: boolean): ModelFinish {
    if (response.error) throw new Failure("reported", response.error);
    if (response.incomplete_details?.reason === "content_filter") {
      throw new Failure("reported", "the reply was stopped by its content filter (content_filter)");
    }
    this.id = response.id ?? undefined;
    const { slots } = this.#output;
    const wasStreamed = slots.length > 0;
    for (const [index, item] of (response.output ?? []).entries()) {
      const slot = wasStreamed
        ? slots.find((one) => item.id && one.item.id === item.id)
        : this.#output.open(item, index);
      if (slot) this.#output.complete(slot, item);
    }
    const usage = usageOf(response);
    // llama.cpp calls a reply that it cut off completed.
    const metLimit = usage && this.maxTokens !== undefined && usage.output >= this.maxTokens;
    const isCut = isIncomplete || response.status === "incomplete" || metLimit;
    const kept = keptItemsOf(
      slots.filter(({ item, text }) => item.type !== "message" || text.trim()).map(({ item }) => item),
    );
    const isWorthKeeping = kept.some(({ phase, reasoning }) => phase || reasoning.length > 0);
    const replay = this.replays.keep(isWorthKeeping ? kept : undefined);
    return { kind: "finish", stopReason: isCut ? "length" : "stop", usage, replay };
  }
}
