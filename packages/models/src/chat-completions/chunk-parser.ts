import { compiled, parseJson } from "@coppice/protocol";
import { parseEventJson } from "../parse-event.ts";
import { Chunk } from "./chunk.ts";

const quickChunk = compiled(Chunk);

// biome-ignore lint/suspicious/noControlCharactersInRegex: JSON does not allow them in a string
const NEEDS_PARSING = /["\\\x00-\x1f]/;
/** OpenAI ends each chunk with random letters, which hide the length of its text. */
const PADDING = /,"obfuscation":"\w*"\}$/;
const FIELDS = ["content", "reasoning_content", "reasoning", "arguments"] as const;
type Field = (typeof FIELDS)[number];

/** A chunk, where its piece of text is, and the JSON on either side of that, with the quotes. */
interface Pattern {
  chunk: Chunk;
  holder: Partial<Record<Field, unknown>>;
  field: Field;
  head: string;
  tail: string;
}

function patternOf(chunk: Chunk, data: string): Pattern | undefined {
  const delta = chunk.choices?.[0]?.delta;
  if (!delta || delta.reasoning_details) return undefined;
  const holder: Pattern["holder"] = delta.tool_calls?.[0]?.function ?? delta;
  const field = FIELDS.find((each) => holder[each]);
  if (!field || typeof holder[field] !== "string") return undefined;
  const key = `"${field}":`;
  const at = data.indexOf(key);
  if (at < 0 || data.includes(key, at + 1)) return undefined;
  const start = data.indexOf('"', at + key.length);
  const quoted = JSON.stringify(holder[field]);
  if (!data.startsWith(quoted, start)) return undefined;
  const tail = data.slice(start + quoted.length - 1).replace(PADDING, "}");
  return { chunk, holder, field, head: data.slice(0, start + 1), tail };
}

/** Undefined if the data differs in more than its text. */
function textIn(padded: string, { head, tail }: Pattern): unknown {
  // Comparing slices is several times faster than `startsWith`.
  if (padded.slice(0, head.length) !== head) return undefined;
  let data = padded;
  if (data.slice(-tail.length) !== tail) {
    data = data.replace(PADDING, "}");
    if (data.slice(-tail.length) !== tail) return undefined;
  }
  const end = data.length - tail.length;
  if (end < head.length) return undefined;
  const text = data.slice(head.length, end);
  return NEEDS_PARSING.test(text) ? parseJson(data.slice(head.length - 1, end + 1)) : text;
}

/** Parses one stream's chunks. Most differ from the one before only in their text, and only that is parsed. */
export class ChunkParser {
  #pattern?: Pattern;

  /** Undefined for what is no chunk. The next call may change the chunk that this one gave. */
  parse(data: string): Chunk | undefined {
    const pattern = this.#pattern;
    const text = pattern && textIn(data, pattern);
    if (pattern && text !== undefined) {
      pattern.holder[pattern.field] = text;
      return pattern.chunk;
    }
    const chunk = quickChunk().safeParse(parseEventJson(data)).data;
    this.#pattern = (chunk && patternOf(chunk, data)) ?? pattern;
    return chunk;
  }
}
