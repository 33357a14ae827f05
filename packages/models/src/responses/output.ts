import { isDeepStrictEqual } from "node:util";
import { parseJson } from "@coppice/protocol";
import type { BlockWriter } from "../block-writer.ts";
import { Failure } from "../failure.ts";
import type { Address, Item } from "./event.ts";

export interface Slot {
  item: Item;
  outputIndex: Address["output_index"];
  /** In the message. There is none while prose is empty, or a call has no name. */
  index?: number;
  text: string;
}

function joined(parts: Item["content"], separator: string): string {
  return (parts ?? []).map(({ text, refusal }) => text ?? refusal ?? "").join(separator);
}

/** The items of one response, each written to a block of its own. */
export class Output {
  readonly slots: Slot[] = [];

  constructor(private readonly writer: BlockWriter) {}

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
    if (type === "reasoning") slot.index = this.writer.addToProse("thinking", slot.index, delta);
    else if (type === "message") {
      // Commentary and the answer are separate messages, and must not run together.
      const followsText = delta && slot.index === undefined && this.#hasTextBefore(slot);
      slot.index = this.writer.addToProse("text", slot.index, followsText ? `\n\n${delta}` : delta);
    } else if (slot.index !== undefined) this.writer.addArguments(slot.index, delta);
    else if (type === "function_call" && name) {
      slot.index = this.writer.openCall(name, callId || undefined);
      this.writer.addArguments(slot.index, slot.text);
    }
  }

  /** The finished item has the last word: some servers send nothing else. */
  complete(slot: Slot, item: Item): void {
    slot.item = { ...slot.item, ...item };
    if (item.type === "function_call") this.completeArguments(slot, item.arguments ?? "");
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
