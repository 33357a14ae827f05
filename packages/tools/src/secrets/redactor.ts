import { MASK } from "@coppice/protocol";
import type { Span } from "../files/masks.ts";
import { KnownValues, type Secret } from "./known-values.ts";

/** Colour codes, as `grep --color` puts them in the middle of a value, and the zero bytes of UTF-16. */
// biome-ignore lint/suspicious/noControlCharactersInRegex: they are what it looks for
const UNSEEN = /\x1b\[[\d;]*[mK]|\0/g;
/** A stream keeps this much of what it has passed on, since a secret's name or a key's header may stand there. */
const CONTEXT_LENGTH = 300;
const LONGEST_KEY = 20_000;
/** A stream holds back no more of one word. */
const LONGEST_WORD = 8000;

/** The text without invisible characters, and a function that maps an index in it back to the original text. */
function visiblePartOf(text: string): { visible: string; placeOf(index: number): number } {
  const visible = text.replace(UNSEEN, "");
  if (visible.length === text.length) return { visible, placeOf: (index) => index };
  const places: number[] = [];
  let at = 0;
  for (const match of text.matchAll(UNSEEN)) {
    while (at < match.index) places.push(at++);
    at += match[0].length;
  }
  while (at < text.length) places.push(at++);
  return { visible, placeOf: (index) => places[index] ?? text.length };
}

function masked(text: string, spans: Span[], from = 0, to = text.length): string {
  let result = "";
  let at = from;
  for (const { start, end } of spans) {
    if (end <= from || start >= to) continue;
    result += text.slice(at, Math.max(at, start)) + MASK;
    at = end;
  }
  return result + text.slice(at, to);
}

/** A copy with every text changed, but for the bytes of images. */
export function mapTexts<Value>(value: Value, change: (text: string) => string): Value {
  const visit = (part: unknown): unknown => {
    if (typeof part === "string") return change(part);
    if (Array.isArray(part)) return part.map(visit);
    if (typeof part !== "object" || part === null) return part;
    if ("type" in part && part.type === "image" && "mimeType" in part) return part;
    const copy: Record<string, unknown> = { ...part };
    for (const key of Object.keys(copy)) copy[key] = visit(copy[key]);
    return copy;
  };
  return visit(value) as Value;
}

export function textsIn(value: unknown): string[] {
  const texts: string[] = [];
  mapTexts(value, (text) => {
    texts.push(text);
    return text;
  });
  return texts;
}

/** Puts the mask in place of secrets. A text keeps its lines. */
export class Redactor {
  readonly #own = new KnownValues();
  readonly #known: KnownValues[];

  /** It also masks the values that those in `inherited` know, or come to know. */
  constructor(
    inherited: Redactor[] = [],
    private readonly findShapes?: (text: string) => Span[],
  ) {
    this.#known = [...new Set([this.#own, ...inherited.flatMap((other) => other.#known)])];
  }

  learn(secrets: Secret[]): void {
    for (const { name, value } of secrets)
      for (const line of value.match(/\S(.*\S)?/g) ?? []) this.#own.add({ name, value: line });
  }

  /** In order, and apart from each other. */
  find(text: string): Span[] {
    const { visible, placeOf } = visiblePartOf(text);
    const found = [
      ...this.#known.flatMap((known) => [...known.findIn(visible)]),
      ...(this.findShapes?.(visible) ?? []),
    ];
    const spans: Span[] = [];
    for (const span of found.sort((a, b) => a.start - b.start)) {
      const [start, end, last] = [placeOf(span.start), placeOf(span.end - 1) + 1, spans.at(-1)];
      if (last && start < last.end) last.end = Math.max(last.end, end);
      else spans.push({ start, end });
    }
    return spans;
  }

  redact(text: string): string {
    return masked(text, this.find(text));
  }

  /** A copy with every text in it redacted. */
  redactAll<Value>(value: Value): Value {
    return mapTexts(value, (text) => this.redact(text));
  }

  /** For a text that comes in pieces. What it returns adds up to `redact` of the whole, wherever the pieces were cut. */
  stream(): (piece: string, isLast?: boolean) => string {
    let text = "";
    let passed = 0;
    return (piece, isLast) => {
      text += piece;
      const spans = this.find(text);
      const end = isLast ? text.length : Math.max(passed, this.#settledLength(text, spans));
      const output = masked(text, spans, passed, end);
      const header = text.lastIndexOf("-----BEGIN", end);
      const kept = Math.min(end - CONTEXT_LENGTH, header >= 0 && end - header < LONGEST_KEY ? header : end);
      text = text.slice(Math.max(0, kept));
      passed = end - Math.max(0, kept);
      return output;
    };
  }

  /** The length of the start of a text whose masking cannot be changed by later pieces. */
  #settledLength(text: string, spans: Span[]): number {
    const { visible, placeOf } = visiblePartOf(text);
    let end = placeOf(Math.min(...this.#known.map((known) => known.unsettledFrom(visible))));
    const earliest = Math.max(0, end - LONGEST_WORD);
    const wordEnd = end;
    while (end > earliest && !/\s/.test(text.charAt(end - 1))) end--;
    // Progress output, such as dots, bars and percentages, cannot start a secret and need not be held back.
    end += /^[.#=*█]*(\d[\d.]*%)?/.exec(text.slice(end, wordEnd))?.[0].length ?? 0;
    return spans.find((span) => span.start < end && end < span.end)?.start ?? end;
  }
}
