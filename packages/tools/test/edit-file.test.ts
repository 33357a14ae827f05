import fc from "fast-check";
import { expect, test } from "vitest";
import { fixture } from "./fixture.ts";

test.each([
  ["replacement patterns", "a b", "b", "$& $1 $$", "a $& $1 $$"],
  ["a BOM", "\uFEFFone", "one", "1", "\uFEFF1"],
  ["a quoted BOM", "\uFEFFone", "\uFEFFone", "1", "\uFEFF1"],
  ["CRLF", "a\r\nb\r\nc", "a\nb", "1\n2\n3", "1\r\n2\r\n3\r\nc"],
  ["CRLF, a new last line", "a\r\nb", "b", "b\nc", "a\r\nb\r\nc"],
  ["CRLF, from a line break", "a\r\nb\r\n", "\nb", "", "a\r\n"],
  ["CRLF, spelled out", "a\r\nb\r\n", "a\r\nb", "1\r\n2\n3", "1\r\n2\r\n3\r\n"],
  ["CRLF, half spelled out", "a\r\nb\r\nc", "a\r\nb\nc", "1\n2", "1\r\n2"],
  ["mixed line ends, within LF", "a\r\nb\nc\r\n", "b", "1\n2", "a\r\n1\n2\nc\r\n"],
  ["mixed line ends, across both", "a\r\nb\nc\r\n", "a\nb\nc", "a\nB\nc", "a\r\nB\nc\r\n"],
  ["the same text", "a", "a", "a", "a"],
])("edits exactly: %s", async (_, a, oldText, newText, after) => {
  const { run, bytes } = await fixture({ a });
  await run("edit_file", { path: "a", oldText, newText });
  expect(String(bytes("a"))).toBe(after);
});

test.each([
  ["x\r\ny\r\nx\r\n", "x", "matches 2 times, on lines 1, 3."],
  ["aaa", "aa", "matches 2 times, on line 1."],
  ["x\n".repeat(500), "x", "more than 100 times"],
  ["a\n\nif (b) {\n\tc;\n}", "if (b) { \n  c;", "line 3 differs from it only in white space"],
  ["a\nb", "a\r\nb", "only in white space"],
  ["one", "two", "not found. Read"],
])("explains a failed edit, and changes nothing (%#)", async (a, oldText, message) => {
  const { run, bytes } = await fixture({ a });
  await expect(run("edit_file", { path: "a", oldText, newText: "new" })).rejects.toThrow(message);
  expect(String(bytes("a"))).toBe(a);
});

test("every byte around the match stays, valid UTF-8 or not", async () => {
  const { run, put, bytes } = await fixture();
  const noise = fc.array(fc.constantFrom(0, 10, 13, 32, 97, 0x80, 0xbb, 0xbf, 0xc3, 0xef, 0xff), { maxLength: 30 });
  const line = fc.string({ unit: "grapheme" });
  await fc.assert(
    fc.asyncProperty(noise, line, line, noise, async (head, inner, newText, tail) => {
      const between = (text: string) => Buffer.concat([Buffer.from(head), Buffer.from(text), Buffer.from(tail)]);
      put("a", between(`<${inner}>`));
      await run("edit_file", { path: "a", oldText: `<${inner}>`, newText });
      expect(bytes("a")).toEqual(between(newText));
    }),
  );
});

test("an LF file and its CRLF twin both take an edit just when it matches once", async () => {
  const { run, put, bytes } = await fixture();
  const text = (minLength: number, maxLength: number) =>
    fc.string({ unit: fc.constantFrom("a", "层", "\n"), minLength, maxLength });
  await fc.assert(
    fc.asyncProperty(text(0, 8), text(1, 4), text(0, 8), text(0, 4), async (head, oldText, tail, newText) => {
      const before = head + oldText + tail;
      fc.pre(before.includes("\n"));
      const isUnique = before.indexOf(oldText) === before.lastIndexOf(oldText);
      for (const end of ["\n", "\r\n"]) {
        put("a", before.replaceAll("\n", end));
        const result = await run("edit_file", { path: "a", oldText, newText }).catch(() => undefined);
        expect(result !== undefined).toBe(isUnique);
        expect(String(bytes("a"))).toBe((isUnique ? head + newText + tail : before).replaceAll("\n", end));
      }
    }),
    { numRuns: 200 },
  );
});

test("a small edit of a large file has a small diff, from the real bytes", async () => {
  const { run } = await fixture({ a: `${"same\r\n".repeat(500_000)}old\r\n` });
  expect(await run("edit_file", { path: "a", oldText: "old", newText: "new" })).toEqual({
    content: [{ type: "text", text: "Edited a at line 500001." }],
    details: { diff: `--- a/a\n+++ b/a\n@@ -499998,4 +499998,4 @@\n${" same\r\n".repeat(3)}-old\r\n+new\r\n` },
  });
});
