import type { MessageLimit } from "../platform.ts";
import { type CodeBlock, isUnclosed, neverAFence, withPlainCodeBlocks } from "./code-blocks.ts";
import { blocksOf, withPlainLineEnds } from "./parser.ts";

const characters = new Intl.Segmenter();
const LEADING_BLANK_LINES = /^\s*\n/;

/** One message ends at `end`, and the next begins at `next`. */
interface Cut {
  end: number;
  next: number;
}

/** Lets a text that grows be cut again with no search for the cuts that were found before. */
export type KnownCuts = Map<string, Cut>;

class Pages {
  readonly #text: string;
  readonly #blocks: CodeBlock[];

  constructor(
    markdown: string,
    private readonly limit: MessageLimit,
    private readonly known: KnownCuts,
  ) {
    ({ text: this.#text, blocks: this.#blocks } = withPlainCodeBlocks(markdown));
  }

  *[Symbol.iterator](): Generator<string> {
    for (let from = 0; from < this.#text.length; ) {
      const { end, next } = this.#cutAfter(from);
      const page = this.#page(from, end).replace(LEADING_BLANK_LINES, "").trimEnd();
      if (page) yield page;
      from = next;
    }
  }

  #blockAround(offset: number): CodeBlock | undefined {
    return this.#blocks.find(({ start, end }) => start < offset && offset < end);
  }

  /** A code block that is cut is closed, and opened again. */
  #page(from: number, end: number): string {
    const part = this.#text.slice(from, end);
    const opening = this.#blockAround(from)?.opening;
    const isInLine = from > 0 && this.#text[from - 1] !== "\n";
    const start = opening ? opening + part : isInLine ? neverAFence(part) : part;
    return start + (this.#blockAround(end)?.closing ?? "");
  }

  #fits(from: number, end: number): boolean {
    return end - from <= this.limit.most && this.limit.lengthOf(this.#page(from, end)) <= this.limit.most;
  }

  #cutAfter(from: number): Cut {
    const { length } = this.#text;
    if (this.#fits(from, length)) return { end: length, next: length };
    const window = this.#text.slice(from, from + this.limit.most + 2);
    const key = `${from}:${this.#blockAround(from)?.opening}:${window}`;
    const cut = this.known.get(key) ?? this.#bestCut(from, window);
    if (from + window.length < length) this.known.set(key, cut);
    return cut;
  }

  #bestCut(from: number, window: string): Cut {
    for (const cuts of this.#cutsByKind(from, window)) {
      const cut = this.#lastThatFits(
        from,
        cuts.filter((cut) => this.#isAllowed(from, cut)),
      );
      if (cut) return cut;
    }
    throw new RangeError(`A message of ${this.limit.most} characters has no room for any text.`);
  }

  /** By halving, since each try renders the page. */
  #lastThatFits(from: number, cuts: Cut[]): Cut | undefined {
    const middle = Math.floor(cuts.length / 2);
    const cut = cuts[middle];
    if (!cut) return undefined;
    if (!this.#fits(from, cut.end)) return this.#lastThatFits(from, cuts.slice(0, middle));
    return this.#lastThatFits(from, cuts.slice(middle + 1)) ?? cut;
  }

  /** Not within a fence, and with some code on both sides. */
  #isAllowed(from: number, { end, next }: Cut): boolean {
    const block = this.#blockAround(end);
    return end > from && (!block || (block.bodyStart < end && next < block.bodyEnd));
  }

  /** The best kind first: between paragraphs, lines, words and characters. */
  *#cutsByKind(from: number, window: string): Generator<Cut[]> {
    const at = (index: number, skipped: number): Cut => ({ end: from + index, next: from + index + skipped });
    const lines = Array.from(window.matchAll(/\n/g), ({ index }) => at(index, 1));
    const isBesideCode = ({ end, next }: Cut): boolean =>
      this.#blocks.some((block) => block.end === end || block.start === next);
    yield lines.filter((cut) => !this.#blockAround(cut.end) && (this.#text[cut.next] === "\n" || isBesideCode(cut)));
    yield lines;
    const starts = Array.from(characters.segment(window));
    yield starts.filter(({ segment }) => segment === " ").map(({ index }) => at(index, 1));
    yield starts.map(({ index }) => at(index, 0));
    // Last resort, for a single character with more combining marks than a message can hold.
    yield Array.from(window.matchAll(/./gsu), ({ index }) => at(index, 0));
  }
}

/** Messages that hold the whole text, each within the limit and with all its code blocks closed. */
export function paginate(markdown: string, limit: MessageLimit, known: KnownCuts = new Map()): string[] {
  const text = withPlainLineEnds(markdown).replace(LEADING_BLANK_LINES, "").trimEnd();
  if (!text) return [];
  const fits = text.length <= limit.most && limit.lengthOf(text) <= limit.most;
  return fits && !blocksOf(text).some(isUnclosed) ? [text] : [...new Pages(text, limit, known)];
}

/** These blocks may continue after a blank line. */
const MAY_GO_ON = new Set(["list_item_open", "code_block"]);

/** How much of a growing text is whole paragraphs, list items or code blocks. Its line ends must be `\n`. */
export function finishedLength(markdown: string): number {
  const last = blocksOf(markdown).findLast(
    ({ map, level, type }) => map && (level === 0 || (level === 1 && type === "list_item_open")),
  );
  if (!last?.map) return 0;
  if (markdown.endsWith("\n\n") && !MAY_GO_ON.has(last.type) && !isUnclosed(last)) return markdown.length;
  return markdown.split("\n", last.map[0]).reduce((length, line) => length + line.length + 1, 0);
}
