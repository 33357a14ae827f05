import { compiled } from "@coppice/protocol";
import { parseEventJson } from "../parse-event.ts";
import { Chunk, type Delta } from "./chunk.ts";

const quickChunk = compiled(Chunk);

// biome-ignore lint/suspicious/noControlCharactersInRegex: JSON does not allow them in a string
const NEEDS_PARSING = /[\\\x00-\x1f]/;
/** OpenAI ends each chunk with random letters, which hide the length of its text. */
const PADDING = /,"obfuscation":"\w*"\}$/;

/** A chunk, and the JSON on either side of its piece of text. */
interface Pattern {
  chunk: Chunk;
  delta: Delta;
  field: "content" | "reasoning_content";
  head: string;
  tail: string;
}

function patternOf(chunk: Chunk, data: string): Pattern | undefined {
  const delta = chunk.choices?.[0]?.delta;
  const field = delta?.content ? "content" : "reasoning_content";
  const text = delta?.[field];
  if (!delta || typeof text !== "string" || delta.reasoning_details) return undefined;
  const key = `"${field}":`;
  const at = data.indexOf(key);
  if (at < 0 || data.includes(key, at + 1)) return undefined;
  const start = data.indexOf('"', at + key.length) + 1;
  if (NEEDS_PARSING.test(text) || !data.startsWith(`${text}"`, start)) return undefined;
  return {
    chunk,
    delta,
    field,
    head: data.slice(0, start),
    tail: data.slice(start + text.length).replace(PADDING, "}"),
  };
}

/** Undefined if the data differs in more than its text. */
function textIn(data: string, { head, tail }: Pattern): string | undefined {
  if (data.slice(0, head.length) !== head) return undefined;
  const end = data.indexOf('"', head.length);
  const [text, rest] = [data.slice(head.length, end), data.slice(end)];
  return (rest === tail || rest.replace(PADDING, "}") === tail) && !NEEDS_PARSING.test(text) ? text : undefined;
}

/** Parses one stream's chunks. Most differ from the one before only in their text, and those need no parsing. */
export class ChunkParser {
  #pattern?: Pattern;

  /** Undefined for what is no chunk. The next call may change the chunk that this one gave. */
  parse(data: string): Chunk | undefined {
    const pattern = this.#pattern;
    const text = pattern && textIn(data, pattern);
    if (pattern && text !== undefined) {
      pattern.delta[pattern.field] = text;
      return pattern.chunk;
    }
    const chunk = quickChunk().safeParse(parseEventJson(data)).data;
    this.#pattern = (chunk && patternOf(chunk, data)) ?? pattern;
    return chunk;
  }
}
