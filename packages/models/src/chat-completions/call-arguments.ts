import { JsonScanner, parseJson } from "@coppice/protocol";

/**
 * One call's arguments, from pieces that either follow each other or, at some gateways, each repeat all that came
 * before. `{"a":` and then `{"a":1}` could be either, so such pieces are held until it is known which.
 */
export class CallArguments {
  /** What is certain so far. It only ever grows. */
  text = "";
  #untaken = "";
  readonly #held: string[] = [];
  readonly #scanner = new JsonScanner();

  get isClosed(): boolean {
    const latest = this.#held.at(-1);
    return (latest ? new JsonScanner().feed(latest) : this.#scanner).isClosed;
  }

  isRepeatedBy(piece: string): boolean {
    const before = this.#held.at(-1) ?? this.text;
    // The lengths come first: comparing text that was joined from many pieces copies it.
    return before !== "" && piece.length >= before.length && piece.startsWith(before);
  }

  add(piece: string): void {
    if (!piece) return;
    if (this.isRepeatedBy(piece)) this.#held.push(piece);
    else this.#append(this.#held.splice(0).join("") + piece);
  }

  end(): void {
    const latest = this.#held.at(-1);
    if (!latest) return;
    const joined = this.#held.splice(0).join("");
    this.#append(parseJson(this.text + joined) === undefined ? latest.slice(this.text.length) : joined);
  }

  /** What `text` has gained since the last time. */
  take(): string {
    const gained = this.#untaken;
    this.#untaken = "";
    return gained;
  }

  #append(piece: string): void {
    this.text += piece;
    this.#untaken += piece;
    this.#scanner.feed(piece);
  }
}
