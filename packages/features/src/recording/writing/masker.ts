import type { BlockDelta } from "@coppice/protocol";
import { MASK } from "@coppice/protocol";
import { mapTexts, Redactor } from "@coppice/tools";
import { LRUCache } from "lru-cache";

/** Local servers take placeholders such as "not-needed", which are ordinary words elsewhere. */
const SHORTEST_SECRET = 12;
const SHORTEST_IN_ERRORS = 6;
/** Longer than any token: an image, a signature or encrypted reasoning. */
const OPAQUE = /^[\w+/=:;,.-]{3000}/;
const MOST_CHARACTERS = 8 * 2 ** 20;

/** By text: how it is stored, and the secrets that it held. */
export type MaskCache = LRUCache<string, { masked: string; secrets: string[] }>;

/** Each request repeats its history, so a session keeps what it has masked. That also keeps a text's mask the same. */
export function createMaskCache(): MaskCache {
  return new LRUCache({ maxSize: MOST_CHARACTERS, sizeCalculation: (_, text) => text.length + 50 });
}

function without(values: Iterable<string>, shortest: number, text: string): string {
  let rest = text;
  for (const value of values) if (value.length >= shortest) rest = rest.replaceAll(value, MASK);
  return rest;
}

/** Masks what is stored of one request and its reply. What is passed on is never masked. */
export class Masker {
  /** The secrets that the model has been shown, and so may repeat. */
  readonly #shown = new Set<string>();
  /** By block of the reply. */
  readonly #streams = new Map<number, (piece: string) => string>();

  constructor(
    /** The caller's credentials, the longest first. */
    private readonly credentials: readonly string[],
    private readonly redactor: Pick<Redactor, "find" | "redact">,
    private readonly cache: MaskCache,
  ) {}

  all<Value>(value: Value): Value {
    return mapTexts(value, (text) => this.#masked(text).masked);
  }

  /** Like `all`, for what the model reads. The secrets found here are also masked in later replies. */
  input<Value>(value: Value): Value {
    return mapTexts(value, (text) => {
      const { masked, secrets } = this.#masked(text);
      for (const secret of secrets) if (secret.length >= SHORTEST_SECRET) this.#shown.add(secret);
      return masked;
    });
  }

  /** A rerun must get a reply as the model wrote it, so what only looks like a secret stays. */
  reply<Value>(value: Value): Value {
    const secrets = [...this.credentials, ...this.#shown];
    return mapTexts(value, (text) => without(secrets, SHORTEST_SECRET, text));
  }

  /** Holds back what may be the start of a secret. */
  deltas(deltas: readonly BlockDelta[]): readonly BlockDelta[] {
    if (!this.#shown.size) return this.reply(deltas);
    return deltas.map((each) => ({ ...each, delta: this.#streamOf(each.index)(each.delta) }));
  }

  /** Providers quote the key that they refuse. */
  error(message: string): string {
    return this.redactor.redact(without(this.credentials, SHORTEST_IN_ERRORS, message));
  }

  #streamOf(index: number): (piece: string) => string {
    const known = this.#streams.get(index);
    if (known) return known;
    const redactor = new Redactor();
    const secrets = [...this.credentials, ...this.#shown].filter(({ length }) => length >= SHORTEST_SECRET);
    redactor.learn(secrets.map((value) => ({ value })));
    const stream = redactor.stream();
    this.#streams.set(index, stream);
    return stream;
  }

  #masked(given: string): { masked: string; secrets: readonly string[] } {
    const text = without(this.credentials, SHORTEST_SECRET, given);
    const own = text === given ? [] : this.credentials;
    if (text.length < SHORTEST_SECRET || OPAQUE.test(text)) return { masked: text, secrets: own };
    let found = this.cache.get(text);
    if (!found) {
      const secrets = this.redactor.find(text).map(({ start, end }) => text.slice(start, end));
      found = { masked: secrets.length ? this.redactor.redact(text) : text, secrets };
      this.cache.set(text, found);
    }
    return { masked: found.masked, secrets: [...own, ...found.secrets] };
  }
}
