export const MAX_JSON_DEPTH = 64;

const STRUCTURE = /["\\{}[\]]/g;

/** Follows the nesting of JSON text that arrives in pieces, reading each character once. It validates nothing. */
export class JsonScanner {
  deepest = 0;
  #depth = 0;
  #isInString = false;
  #skipsNext = false;

  /** Every bracket that was opened has been closed. */
  get isClosed(): boolean {
    return this.deepest > 0 && this.#depth === 0;
  }

  feed(piece: string): this {
    if (!piece) return this;
    STRUCTURE.lastIndex = this.#skipsNext ? 1 : 0;
    this.#skipsNext = false;
    while (this.deepest <= MAX_JSON_DEPTH && STRUCTURE.test(piece)) {
      const character = piece[STRUCTURE.lastIndex - 1];
      if (character === "\\") this.#skipsNext = STRUCTURE.lastIndex++ === piece.length;
      else if (character === '"') this.#isInString = !this.#isInString;
      else if (this.#isInString) continue;
      else if (character === "{" || character === "[") this.deepest = Math.max(this.deepest, ++this.#depth);
      else this.#depth--;
    }
    return this;
  }
}

export function isNestedTooDeep(json: string): boolean {
  return new JsonScanner().feed(json).deepest > MAX_JSON_DEPTH;
}

/** More values than fit in any model's window. Three bytes of `{},` take over sixty once they are parsed. */
export const MOST_MODEL_VALUES = 1_000_000;

/**
 * JSON punctuation inside strings counts too, since models and agents send nested JSON there, which is parsed in turn.
 */
export function hasTooManyValues(json: string, most = MOST_MODEL_VALUES): boolean {
  if (json.length <= most) return false;
  let count = 0;
  for (const mark of "{[,")
    for (let at = json.indexOf(mark); at >= 0; at = json.indexOf(mark, at + 1)) if (++count > most) return true;
  return false;
}

/** The value of JSON text, or undefined where it is no JSON. */
export function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

/** Whether a parsed value is a JSON object, which an array is not. */
export function isObject(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}
