import type { AgentEvent } from "@coppice/protocol";
import type { Disclosure } from "./disclosure.ts";

type Delta = Extract<AgentEvent, { delta: string }>;

/** One text that comes in deltas. */
interface Block {
  /** The id of the message or tool call that the text belongs to. */
  owner: string;
  mask(piece: string, isLast?: boolean): string;
  last?: Delta;
}

/** Masks one run's events in order. What may be the start of a secret or a path waits for the next delta. */
export class EventMask {
  readonly #blocks = new Map<string, Block>();

  batch(events: readonly AgentEvent[], disclosure: Disclosure): AgentEvent[] {
    // Deltas of earlier batches are already sent and cannot be extended. The event that ends a text carries all of it.
    for (const block of this.#blocks.values()) block.last = undefined;
    return events.map((event) => {
      if ("delta" in event) return this.#delta(event, disclosure);
      if (event.type === "message_end") this.#end(event.messageId);
      if (event.type === "tool_execution_end") this.#end(event.toolCallId);
      return disclosure.of(event);
    });
  }

  #delta(event: Delta, disclosure: Disclosure): Delta {
    const [owner, index] = event.type === "message_update" ? [event.messageId, event.index] : [event.toolCallId, 0];
    const key = `${event.type} ${owner} ${index}`;
    const block = this.#blocks.get(key) ?? { owner, mask: this.#newMask(disclosure) };
    block.last = { ...event, delta: block.mask(event.delta) };
    this.#blocks.set(key, block);
    return block.last;
  }

  #end(owner: string): void {
    for (const [key, block] of this.#blocks) {
      if (block.owner !== owner) continue;
      if (block.last) block.last.delta += block.mask("", true);
      this.#blocks.delete(key);
    }
  }

  #newMask(disclosure: Disclosure): Block["mask"] {
    const withoutSecrets = disclosure.hasShownSecret ? disclosure.redactor.stream() : (piece: string) => piece;
    let held = "";
    return (piece, isLast) => {
      const text = held + withoutSecrets(piece, isLast);
      const end = isLast ? text.length : disclosure.startOfUnfinishedPath(text);
      held = text.slice(end);
      return disclosure.text(text.slice(0, end));
    };
  }
}
