import { getHeapStatistics } from "node:v8";
import { CoppiceError, JsonGauge } from "@coppice/protocol";

/** A conversation is held whole, and is copied a few times on its way to the disk. */
export const CONVERSATION_BYTES = getHeapStatistics().heap_size_limit / 6;

export class ConversationTooLarge extends CoppiceError {
  constructor() {
    super(
      "too_large",
      `A conversation would take over ${Math.round(CONVERSATION_BYTES / 2 ** 20)} MiB, a sixth of the server's memory, so its file was not read from there on. Split it, or give the server more with NODE_OPTIONS=--max-old-space-size=<MiB>.`,
    );
  }
}

/** Refuses a conversation while it is still being read, before it can use up the server's memory. */
export class Allowance {
  readonly #gauge = new JsonGauge();
  #usedBefore = 0;

  /** Call it with each piece of JSON text, before that is parsed. */
  take(text: string): void {
    if (this.#gauge.feed(text).bytes - this.#usedBefore > CONVERSATION_BYTES) throw new ConversationTooLarge();
  }

  /** What was read so far is no longer held. */
  renew(): void {
    this.#usedBefore = this.#gauge.bytes;
  }
}
