import type { Readable } from "node:stream";
import { stripVTControlCharacters } from "node:util";

const KEPT_CHARACTERS = 8000;

/** The end of what a program has printed. */
export class LogTail {
  #text = "";

  constructor(private readonly onChange: () => void) {}

  get text(): string {
    // The first line of a full log is cut, and half a secret would not be recognised.
    const whole = this.#text.length < KEPT_CHARACTERS ? this.#text : this.#text.replace(/^\S*\s?/, "");
    return stripVTControlCharacters(whole).trimEnd();
  }

  follow(stream: Readable | null): void {
    stream?.setEncoding("utf8").on("data", (text: string) => {
      this.#text = (this.#text + text).slice(-KEPT_CHARACTERS);
      this.onChange();
    });
  }
}
