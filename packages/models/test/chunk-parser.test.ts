import fc from "fast-check";
import { expect, test } from "vitest";
import { ChunkParser } from "../src/chat-completions/chunk-parser.ts";

test("a chunk is read the same after any others as on its own", () => {
  const text = fc.constantFrom("", "a", " b", "é😀", "\n", '"', "\\", 'a"}}]}', '"content":"');
  const mostly = (usual: unknown, ...others: unknown[]) => fc.constantFrom(usual, usual, usual, ...others);
  const call = fc.record({
    index: mostly(0, 1),
    function: fc.record({ arguments: fc.oneof(text, text, text, fc.constant({ a: "a" })) }),
  });
  const chunk = fc.record({
    before: mostly(undefined, { content: "a" }, { arguments: "a" }),
    choices: fc.tuple(
      fc.record({
        delta: fc.oneof(
          fc.record({ content: text }),
          fc.record({ content: mostly(null, "a"), reasoning_content: text }),
          fc.record({ reasoning: text }),
          fc.record({ tool_calls: fc.array(call, { minLength: 1, maxLength: 2 }) }),
        ),
        finish_reason: mostly(null, "stop"),
      }),
    ),
    usage: mostly(undefined, { prompt_tokens: 1 }),
    obfuscation: mostly("xY1", "z", undefined),
  });
  // What takes the place of a text "a" in the JSON, where it may spoil the chunk or add to it.
  const raw = fc.constantFrom('"b"', '"\\u00e9\\n"', '""', '"', '"\\"', '"\n"', '"b","refusal":"c"', '"b" ', "null");
  const data = fc.tuple(chunk, mostly(undefined, -1), fc.array(raw, { maxLength: 2 })).map(([value, end, others]) => {
    const json = JSON.stringify(value).slice(0, end);
    return [json, ...others.map((other) => json.replace(/"a"(?!.*"a")/, other))];
  });
  fc.assert(
    fc.property(fc.array(data, { minLength: 30 }), (groups) => {
      const [parser, stream] = [new ChunkParser(), groups.flat()];
      for (const each of stream) expect(parser.parse(each)).toEqual(new ChunkParser().parse(each));
    }),
  );
});
