import { MASK } from "@coppice/protocol";
import { mapTexts } from "@coppice/tools";
import { LRUCache } from "lru-cache";

/** Local servers take placeholders such as "not-needed", which are ordinary words elsewhere. */
const SHORTEST_CREDENTIAL = 12;
const SHORTEST_IN_ERRORS = 6;
/** Longer than any token: an image, a signature or encrypted reasoning. */
const OPAQUE = /^[\w+/=:;,.-]{3000}/;
const MOST_CHARACTERS = 8 * 2 ** 20;

/** Each request repeats its history, so a session keeps what it has masked. That also keeps a text's mask the same. */
export function createMaskCache(): LRUCache<string, string> {
  return new LRUCache({ maxSize: MOST_CHARACTERS, sizeCalculation: (_, text) => text.length + 50 });
}

/** Masks what is stored of one request. What is passed on is never masked. */
export class Masker {
  /** The request itself holds one of the caller's credentials, so the reply may repeat it. */
  hasMetCredential = false;

  constructor(
    private readonly credentials: readonly string[],
    private readonly redact: (text: string) => string,
    private readonly cache: LRUCache<string, string>,
  ) {}

  all<Value>(value: Value): Value {
    return mapTexts(value, (text) => this.#masked(text));
  }

  /** For a reply, which a rerun must get as the model wrote it. */
  credentialsIn<Value>(value: Value): Value {
    return mapTexts(value, (text) => this.#withoutCredentials(text, SHORTEST_CREDENTIAL));
  }

  /** Providers quote the key that they refuse. */
  error(message: string): string {
    return this.redact(this.#withoutCredentials(message, SHORTEST_IN_ERRORS));
  }

  #masked(given: string): string {
    const text = this.#withoutCredentials(given, SHORTEST_CREDENTIAL);
    if (text.length < SHORTEST_CREDENTIAL || OPAQUE.test(text)) return text;
    const known = this.cache.get(text);
    if (known !== undefined) return known;
    const masked = this.redact(text);
    this.cache.set(text, masked);
    return masked;
  }

  #withoutCredentials(text: string, shortest: number): string {
    let rest = text;
    for (const credential of this.credentials) {
      if (credential.length < shortest || !rest.includes(credential)) continue;
      this.hasMetCredential = true;
      rest = rest.replaceAll(credential, MASK);
    }
    return rest;
  }
}
