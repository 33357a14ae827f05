import { messageOf } from "./errors.ts";
import { isNestedTooDeep, MAX_JSON_DEPTH } from "./json.ts";

const [QUOTE, BACKSLASH, COMMA, BRACE, BRACKET, LINE_FEED] = [...'"\\,{[\n'].map((mark) => mark.charCodeAt(0));
export const BYTES_PER_VALUE = 40;
const BYTES_PER_ESCAPE = 8;

/**
 * Estimates the memory that JSON text will take, before it is parsed: three bytes of `{},` become over sixty in memory, and a
 * parser cannot be stopped halfway. The text may arrive in pieces, and may be JSON Lines.
 */
export class JsonGauge {
  /** An empty object or array counts twice. */
  values = 0;
  /** An estimate of the memory that the values take. */
  bytes = 0;
  #isInString = false;
  #isEscaped = false;
  #stringLength = 0;
  /** One character beyond Latin-1 doubles the size of its string. */
  #isWide = false;

  feed(text: string): this {
    const valuesBefore = this.values;
    for (let at = 0; at < text.length; at++) {
      const code = text.charCodeAt(at);
      // An unclosed string ends with its line, or every later quote would be read the wrong way round.
      if (code === LINE_FEED) this.#isInString = this.#isEscaped = false;
      else if (this.#isInString) this.#inString(code);
      else if (code === COMMA || code === BRACE || code === BRACKET) this.values++;
      else if (code === QUOTE) this.#openString();
    }
    this.bytes += text.length + (this.values - valuesBefore) * BYTES_PER_VALUE;
    return this;
  }

  #openString(): void {
    this.#isInString = true;
    this.#isWide = false;
    this.#stringLength = 0;
  }

  #inString(code: number): void {
    if (this.#isWide) this.bytes++;
    else if (code > 0xff) {
      this.#isWide = true;
      this.bytes += this.#stringLength;
    } else this.#stringLength++;

    if (this.#isEscaped) this.#isEscaped = false;
    else if (code === QUOTE) this.#isInString = false;
    else if (code === BACKSLASH) {
      this.#isEscaped = true;
      this.bytes += BYTES_PER_ESCAPE;
    }
  }
}

/** Parses untrusted JSON, unless its depth or its number of values could use up the stack or the memory. */
export function parseBoundedJson(text: string, mostValues: number): unknown {
  if (isNestedTooDeep(text)) throw new Error(`it is nested more than ${MAX_JSON_DEPTH} deep`);
  if (new JsonGauge().feed(text).values > mostValues) throw new Error(`it holds more than ${mostValues} values`);
  try {
    return JSON.parse(text);
  } catch (error) {
    // The parser quotes the text around the fault, which may be a token.
    throw new Error(messageOf(error).replace(/, \.{0,3}".*/s, ""));
  }
}
