import MiniSearch from "minisearch";
import { stem } from "porter2";

/** Words that say nothing about what a text is about. */
const STOP_WORDS = new Set(
  `a about after again all also am an and any are as at be because been before being both but by can could d did didn do
  does doesn doing don each for from get got had has have having he hello her here hers hi him his how i if in into is isn
  it its just let ll m may me might more most much must my no nor not now of off ok okay on once only or other our ours out
  over please re s shall she should so some such t than thank thanks that the their them then there these they this those to
  too up us use used using ve very was we were what when where which while who whom whose why will with would yes you your yours
  的 了 是 在 和 与 或 也 都 就 还 把 被 给 对 从 到 有 没有 不 很 要 会 能 可以 吗 呢 吧 啊 请 个 一 一个 一下 这 那 这个 那个
  我 你 他 她 它 我们 你们 他们 我的 你的 什么 怎么 怎样 如何 为什么 哪 哪个 哪里 哪些 谢谢 你好`.split(/\s+/),
);

const UNSPACED = String.raw`\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}ー\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}\p{sc=Myanmar}`;
/** A word, or up to 200 characters of a script without spaces: the segmenter slows down sharply on long texts. */
const RUN = new RegExp(String.raw`([${UNSPACED}]{1,200})|(?:(?![${UNSPACED}])[\p{L}\p{N}\p{M}])+`, "gu");
const segmenter = new Intl.Segmenter("zh", { granularity: "word" });

/** The words of a text that are worth searching for, in lower case. `getUserName` gives itself and its parts. */
function wordsOf(text: string): string[] {
  const words: string[] = [];
  for (const [run, unspaced] of text.normalize("NFKC").matchAll(RUN)) {
    if (unspaced) {
      for (const { segment } of segmenter.segment(unspaced)) words.push(segment);
      continue;
    }
    const parts = run.split(/(?<=\p{Ll})(?=\p{Lu})/u);
    for (const part of parts.length > 1 ? [run, ...parts] : parts) words.push(part.toLowerCase());
  }
  return words.filter((word) => !STOP_WORDS.has(word));
}

function stemOf(word: string): string {
  return /^[a-z]+$/.test(word) ? stem(word) : word;
}

/** What the index compares: the words, with English ones cut to their stems. */
export function termsOf(text: string): string[] {
  return wordsOf(text).map(stemOf);
}

/** For a search by substring: how each word begins in all its forms, as "cop" for "copies". */
export function rootsOf(text: string): string[] {
  return [...new Set(termsOf(text).map((term) => term.replace(/(?<=^[a-z]{3,})[ie]$/, "")))];
}

class CountingSearch extends MiniSearch<{ id: string; text: string }> {
  /** In how many texts a term is. Deleted ones may still count. */
  countOf(term: string): number {
    return this._index.get(term)?.get(0)?.size ?? 0;
  }
}

export interface TextMatch {
  id: string;
  score: number;
  /** The query's terms that the text has. */
  terms: string[];
}

/** Ranks texts by BM25. Import this module with `await import()`, so that start-up does not load it. */
export class TextIndex {
  readonly #index = new CountingSearch({
    fields: ["text"],
    tokenize: termsOf,
    processTerm: (term) => term,
  });

  /** Adds a text, or replaces the one with this id. */
  set(id: string, text: string): void {
    this.delete(id);
    this.#index.add({ id, text });
  }

  delete(id: string): void {
    if (this.#index.has(id)) this.#index.discard(id);
  }

  /**
   * The texts that share a term with the query, best first. `mostCandidates` bounds the work: the commonest terms are
   * left out, until the rest are in no more texts than that.
   */
  search(query: string, limit?: number, mostCandidates = Number.POSITIVE_INFINITY): TextMatch[] {
    const rarestFirst = [...new Set(termsOf(query))].sort((a, b) => this.#index.countOf(a) - this.#index.countOf(b));
    let candidates = 0;
    const wanted = rarestFirst.filter((term) => {
      candidates += this.#index.countOf(term);
      return candidates <= mostCandidates;
    });
    return this.#index
      .search(query, { tokenize: () => wanted })
      .slice(0, limit)
      .map(({ id, score, queryTerms }) => ({ id, score, terms: queryTerms }));
  }
}
