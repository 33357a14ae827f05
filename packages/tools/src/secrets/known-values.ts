import escapeRegExp from "escape-string-regexp";
import type { Span } from "../files/masks.ts";
import { isDistinctive, looksRandom } from "./guesses.ts";

export interface Secret {
  value: string;
  /** The name of the setting that holds the secret. */
  name?: string;
}

/** The length of the shortest text that is searched for. */
const ANCHOR_LENGTH = 8;
/** This much of either end of a random value gives it away, as after `cut` or `head -c`. */
const END_LENGTH = 16;
/** A shorter piece of a value, left beside a cut, reveals nothing. */
const SHORTEST_REMNANT = 6;
/** What Coppice's tools put where they have left text out. */
const CUT_MARK = /\n\[(?:…|[\d,]+ of [\d,]+ bytes were cut|Line \d+ is too long|Too much output)[^\n]{0,200}\n?|…/g;
/** Matches the end of a text where such a mark may be incomplete, or has only just ended. */
const NEAR_CUT_MARK = /\n(?:\[[^\n]{0,250}\n?[^\n]{0,250})?$|…[^\n]{0,250}$/;

/** The length of the longest start of `value`, short of all of it, that stands just before `end`. */
function overlap(before: string, end: number, value: string): number {
  let start = Math.max(0, end - value.length + 1);
  while (start < end && !(before[start] === value[0] && value.startsWith(before.slice(start, end)))) start++;
  return end - start;
}

/** The values of secrets, to be found in any text: whole, escaped, or cut. */
export class KnownValues {
  readonly #values = new Set<string>();
  /** Where each value, or its end, may begin: by the first characters. */
  readonly #anchors = new Map<string, { value: string; offset: number; least: number }[]>();
  /** Values that are ordinary words are masked only after their names. Keyed by the pattern that finds them there. */
  readonly #named = new Map<string, string>();
  #patterns?: { anchors: RegExp; named: RegExp };

  add({ value, name }: Secret): void {
    if (isDistinctive(value)) {
      const forms = [value, JSON.stringify(value).slice(1, -1), encodeURIComponent(Buffer.from(value).toString())];
      for (const form of forms) this.#addForm(form);
    } else if (name) {
      const pattern = `(?<!\\w)${escapeRegExp(name)}["']?(?: ?[=:] ?| )["']?(${escapeRegExp(value)})(?!\\w)`;
      if (!this.#named.has(pattern)) this.#patterns = undefined;
      this.#named.set(pattern, value);
    }
  }

  *findIn(text: string): Generator<Span> {
    if (!this.#values.size && !this.#named.size) return;
    this.#patterns ??= {
      anchors: new RegExp([...this.#anchors.keys()].map(escapeRegExp).join("|") || "(?!)", "g"),
      named: new RegExp([...this.#named.keys()].join("|") || "(?!)", "dg"),
    };
    const { anchors, named } = this.#patterns;
    for (let match = anchors.exec(text); match; match = anchors.exec(text)) {
      // Two values may overlap.
      anchors.lastIndex = match.index + 1;
      for (const { value, offset, least } of this.#anchors.get(match[0]) ?? []) {
        const origin = match.index - offset;
        let [start, end] = [match.index, match.index];
        while (end - origin < value.length && text[end] === value[end - origin]) end++;
        if (end - start < least) continue;
        while (start > origin && text[start - 1] === value[start - 1 - origin]) start--;
        yield { start, end };
      }
    }
    for (const match of text.matchAll(named)) {
      const [start, end] = match.indices?.findLast(Boolean) ?? [0, 0];
      yield { start, end };
    }
    for (const mark of text.matchAll(CUT_MARK)) yield* this.#remnantsAt(text, mark.index, mark.index + mark[0].length);
  }

  /** The index from which the text could still turn out to hold a secret, or part of one, once more text arrives. */
  unsettledFrom(text: string): number {
    const mark = NEAR_CUT_MARK.exec(text.slice(-510))?.[0] ?? "";
    const afterMark = /(?:\]\n|…)([^\n…]*)$/.exec(mark)?.[1];
    let from = text.length;
    for (const value of [...this.#values, ...this.#named.values()]) {
      from = Math.min(from, text.length - overlap(text, text.length, value));
      const beforeMark = mark ? overlap(text, text.length - mark.length, value) : 0;
      if (beforeMark >= SHORTEST_REMNANT) from = Math.min(from, text.length - mark.length - beforeMark);
      if (afterMark && value.includes(afterMark)) from = Math.min(from, text.length - afterMark.length);
    }
    return from;
  }

  #addForm(value: string): void {
    if (this.#values.has(value)) return;
    this.#values.add(value);
    this.#patterns = undefined;
    const anchor = (offset: number, least: number): void => {
      const key = value.slice(offset, offset + ANCHOR_LENGTH);
      this.#anchors.set(key, [...(this.#anchors.get(key) ?? []), { value, offset, least }]);
    };
    anchor(0, value.length);
    if (value.length <= END_LENGTH || /\s/.test(value)) return;
    for (const offset of [0, value.length - END_LENGTH])
      if (looksRandom(value.slice(offset, offset + END_LENGTH))) anchor(offset, END_LENGTH);
  }

  *#remnantsAt(text: string, start: number, end: number): Generator<Span> {
    for (const value of this.#values) {
      const before = overlap(text, start, value);
      if (before >= SHORTEST_REMNANT) yield { start: start - before, end: start };
      const next = text.slice(end, end + SHORTEST_REMNANT);
      if (next.length < SHORTEST_REMNANT) continue;
      for (let at = value.indexOf(next); at >= 0; at = value.indexOf(next, at + 1))
        if (text.startsWith(value.slice(at), end)) yield { start: end, end: end + value.length - at };
    }
  }
}
