/** A cut may move this far to fall between words, since half of a key would not be recognized and masked. */
const LONGEST_WORD = 500;

function isContinuation(byte = 0): boolean {
  return (byte & 0xc0) === 0x80;
}

/** The nearest place to cut, going from `offset` in the direction of `step`: by a line break, a space, punctuation or a character. */
function cutNear(bytes: Buffer, offset: number, step: 1 | -1): number {
  const places = Array.from({ length: LONGEST_WORD }, (_, index) => offset + index * step);
  const after = (characters: string): number | undefined =>
    places.find((place) => place < bytes.length && characters.includes(String.fromCharCode(bytes[place - 1] ?? 0)));
  return (
    after("\n") ?? after(" ") ?? after(`"',;&<>()`) ?? places.find((place) => !isContinuation(bytes[place])) ?? offset
  );
}

/** The start of a text, in at most so many bytes of UTF-8. */
export function headOf(text: string, mostBytes: number): string {
  const bytes = Buffer.from(text);
  return bytes.length <= mostBytes ? text : bytes.toString("utf8", 0, cutNear(bytes, mostBytes, -1));
}

/** The end of a text, in at most so many bytes of UTF-8. */
export function tailOf(text: string, mostBytes: number): string {
  const bytes = Buffer.from(text.slice(-mostBytes - 2));
  return bytes.length <= mostBytes ? text : bytes.toString("utf8", cutNear(bytes, bytes.length - mostBytes, 1));
}

/** The tail gets more room, since that is where programs print summaries and errors. */
const HEAD_BYTES = 19_000;
const TAIL_BYTES = 40_000;

/** The head and the tail of an output of any length. */
export class KeptOutput {
  #start = "";
  #end = "";
  #bytes = 0;

  add(text: string): void {
    this.#bytes += Buffer.byteLength(text);
    if (this.#start.length <= HEAD_BYTES + TAIL_BYTES) this.#start += text;
    this.#end += text;
    if (this.#end.length > 4 * TAIL_BYTES) this.#end = this.#end.slice(-2 * TAIL_BYTES);
  }

  toString(): string {
    if (this.#bytes <= HEAD_BYTES + TAIL_BYTES) return this.#start;
    const [head, tail] = [headOf(this.#start, HEAD_BYTES), tailOf(this.#end, TAIL_BYTES)];
    const [cut, all] = [this.#bytes - Buffer.byteLength(head + tail), this.#bytes].map((n) => n.toLocaleString("en"));
    const note = `[${cut} of ${all} bytes were cut here. To see them, send the output to a file and search that.]`;
    return `${head}${head.endsWith("\n") ? "" : "\n"}${note}\n${tail}`;
  }
}

const WHOLE_BYTES = 64_000;
const SAMPLE_BYTES = 1000;
const MOST_BYTES = 256_000;
const BATCH_MS = 30;
const SAMPLE_MS = 500;
const GAP_MARK = "\n[…]\n";
const STOP_NOTE = "\n[Too much output to show live. Its end will be in the result.]\n";

/** Streams a command's output: its start in batches, then only its latest lines now and then, and finally nothing. */
export class LiveOutput {
  #unsent = "";
  #sentBytes = 0;
  #isSampling = false;
  #pause?: NodeJS.Timeout;

  constructor(private readonly send: (delta: string) => void) {}

  add(text: string): void {
    if (this.#sentBytes >= MOST_BYTES) return;
    this.#unsent += text;
    if (!this.#isSampling && this.#sentBytes + Buffer.byteLength(this.#unsent) > WHOLE_BYTES) {
      const head = headOf(this.#unsent, WHOLE_BYTES - this.#sentBytes);
      this.#pass(head);
      this.#unsent = this.#unsent.slice(head.length);
      this.#isSampling = true;
    }
    if (this.#isSampling) this.#unsent = this.#unsent.slice(-2 * SAMPLE_BYTES);
    if (!this.#pause) this.#flushAndPause();
  }

  end(): void {
    clearTimeout(this.#pause);
    this.#flush();
  }

  #flushAndPause(): void {
    this.#pause = undefined;
    if (!this.#unsent) return;
    this.#flush();
    this.#pause = setTimeout(() => this.#flushAndPause(), this.#isSampling ? SAMPLE_MS : BATCH_MS);
  }

  #flush(): void {
    const delta = this.#isSampling ? tailOf(this.#unsent, SAMPLE_BYTES) : this.#unsent;
    this.#pass(delta === this.#unsent ? delta : GAP_MARK + delta);
    this.#unsent = "";
  }

  #pass(delta: string): void {
    if (!delta) return;
    this.#sentBytes += Buffer.byteLength(delta);
    this.send(this.#sentBytes < MOST_BYTES ? delta : delta + STOP_NOTE);
  }
}

const LATEST_BYTES = 16_000;
const LATEST_MS = 250;

/** For a command that may never end: passes on its latest lines, a few times a second. */
export class LatestOutput {
  #unsent = "";
  #pause?: NodeJS.Timeout;

  constructor(private readonly send: (delta: string) => void) {}

  add(text: string): void {
    this.#unsent = (this.#unsent + text).slice(-2 * LATEST_BYTES);
    if (!this.#pause) this.#flushAndPause();
  }

  end(): void {
    clearTimeout(this.#pause);
    const delta = tailOf(this.#unsent, LATEST_BYTES);
    if (delta) this.send(delta === this.#unsent ? delta : GAP_MARK + delta);
    this.#unsent = "";
  }

  #flushAndPause(): void {
    const hasMore = this.#unsent !== "";
    this.end();
    this.#pause = hasMore ? setTimeout(() => this.#flushAndPause(), LATEST_MS) : undefined;
  }
}
