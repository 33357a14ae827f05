import fc from "fast-check";
import { expect, test } from "vitest";
import { ChunkParser } from "../src/chat-completions/chunk-parser.ts";

test("a chunk is read the same after any others as on its own", () => {
  const text = fc.constantFrom("", "a", " b", "é😀", "\n", '"', "\\", 'a"}}]}', '"content":"');
  const mostly = (usual: unknown, ...others: unknown[]) => fc.constantFrom(usual, usual, usual, ...others);
  const chunk = fc.record({
    before: mostly(undefined, { content: "a" }),
    choices: fc.tuple(
      fc.record({
        delta: fc.oneof(
          fc.record({ content: text }),
          fc.record({ content: mostly(null, "a"), reasoning_content: text }),
        ),
        finish_reason: mostly(null, "stop"),
      }),
    ),
    usage: mostly(undefined, { prompt_tokens: 1 }),
    obfuscation: mostly("xY1", "z", undefined),
  });
  const data = fc.tuple(chunk, mostly(undefined, -1)).map(([value, end]) => JSON.stringify(value).slice(0, end));
  fc.assert(
    fc.property(fc.array(data, { minLength: 30 }), (stream) => {
      const parser = new ChunkParser();
      for (const each of stream) expect(parser.parse(each)).toEqual(new ChunkParser().parse(each));
    }),
  );
});
