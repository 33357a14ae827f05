import type { BlockWriter } from "../block-writer.ts";

const OPEN = "<think>";
const CLOSE = "</think>";

/** Takes a leading `<think>…</think>` out of the text, wherever the pieces are cut. A later tag is only text. */
export class ThinkTagSplitter {
  #state: "start" | "thinking" | "text" = "start";
  /** What may yet turn out to be part of a tag. */
  #held = "";
  #followsTag = false;

  constructor(
    private readonly blocks: BlockWriter,
    /** Some chat templates put the opening tag in the prompt, so it is never sent. */
    public startsInThinking: boolean,
  ) {}

  feed(piece: string): void {
    const text = this.#held + (this.#followsTag ? piece.trimStart() : piece);
    if (!text) return;
    this.#held = "";
    this.#followsTag = false;
    if (this.#state === "start") this.#readStart(text);
    else if (this.#state === "thinking") this.#readThinking(text);
    else this.blocks.addProse("text", text);
  }

  end(): void {
    if (this.#held.trim()) this.blocks.addProse(this.#state === "thinking" ? "thinking" : "text", this.#held);
  }

  #readStart(text: string): void {
    const start = text.trimStart();
    if (start.startsWith(OPEN)) this.#passTag("thinking", start.slice(OPEN.length));
    else if (OPEN.startsWith(start)) this.#held = text;
    else {
      this.#state = this.startsInThinking ? "thinking" : "text";
      this.feed(text);
    }
  }

  #readThinking(text: string): void {
    const close = text.indexOf(CLOSE);
    if (close >= 0) {
      this.blocks.addProse("thinking", text.slice(0, close));
      this.#passTag("text", text.slice(close + CLOSE.length));
      return;
    }
    const tail = text.slice(Math.max(0, text.lastIndexOf("<")));
    this.#held = CLOSE.startsWith(tail) ? tail : "";
    this.blocks.addProse("thinking", text.slice(0, text.length - this.#held.length));
  }

  #passTag(state: "thinking" | "text", rest: string): void {
    this.#state = state;
    this.#followsTag = true;
    this.feed(rest);
  }
}
