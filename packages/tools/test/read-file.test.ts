import { execFileSync } from "node:child_process";
import { appendFileSync, truncateSync } from "node:fs";
import fc from "fast-check";
import { expect, test } from "vitest";
import { fixture } from "./fixture.ts";

const PNG = Buffer.from(
  "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAAAAAA6fptVAAAACklEQVR4nGNgAAAAAgABSK+kcQAAAABJRU5ErkJggg==",
  "base64",
);

test.each(["one\ntwo\nthree\n", "\uFEFFone\r\ntwo\r\nthree\r\n"])("reads %j whole and in part", async (a) => {
  const { text } = await fixture({ a });
  expect(await text("read_file", { path: "a" })).toBe("one\ntwo\nthree\n");
  expect(await text("read_file", { path: "a", offset: 2, limit: 2 })).toBe("two\nthree\n");
  expect(await text("read_file", { path: "a", offset: 2, limit: 1 })).toMatch(/^two\n\[.*offset 3\.\]$/);
  await expect(text("read_file", { path: "a", offset: 4 })).rejects.toThrow("the file has 3 lines");
});

test("following the notes gives every line once", async () => {
  const { text, put } = await fixture();
  const line = fc
    .tuple(fc.constantFrom("", "a", "层", "😀"), fc.nat(12_000))
    .map(([unit, count]) => unit.repeat(count));
  const lines = fc.array(line, { minLength: 2, maxLength: 12 });
  await fc.assert(
    fc.asyncProperty(lines, fc.constantFrom("\n", "\r\n"), fc.integer({ min: 1, max: 20 }), async (all, end, limit) => {
      put("a", all.join(end));
      let read = "";
      for (let offset = 1; offset; ) {
        const [part, next] = (await text("read_file", { path: "a", offset, limit })).split(/\[.*offset (\d+)\.\]$/);
        read += part;
        offset = Number(next);
      }
      expect(read).toBe(all.join("\n"));
    }),
  );
});

test("cuts an enormous line, and finds the one after it", async () => {
  const { text, at } = await fixture({ a: "层".repeat(100_000) });
  truncateSync(at("a"), 100_000_000);
  appendFileSync(at("a"), "\nlast");
  expect(await text("read_file", { path: "a" })).toMatch(/^层+\n\[Line 1 is too long.*offset 2\.\]$/);
  expect(await text("read_file", { path: "a", offset: 2 })).toBe("last");
});

test("says when a file is empty or not UTF-8", async () => {
  const { text } = await fixture({ empty: "", latin: Buffer.alloc(50_000, "é", "latin1") });
  expect(await text("read_file", { path: "empty" })).toBe("[The file is empty.]");
  expect(await text("read_file", { path: "latin" })).toMatch(/not UTF-8\.\]$/);
});

test("knows an image by its bytes, not its name", async () => {
  const { run, text } = await fixture({ picture: PNG, "text.png": "words" });
  const image = { type: "image", mimeType: "image/png", data: PNG.toString("base64") };
  expect((await run("read_file", { path: "picture" })).content).toContainEqual(image);
  expect(await text("read_file", { path: "text.png" })).toBe("words");
});

test.each([
  ["in/missing", "Cannot read in/missing: it does not exist."],
  ["in", "Cannot read in: it is a folder."],
  ["in/blob/a", "Cannot read in/blob/a: part of that path is a file, not a folder."],
  ["in/blob", "in/blob is a binary file of 3 bytes."],
  ["large.png", "over the limit"],
  ["pipe", "not a regular file"],
])("says why it cannot read %s", async (path, message) => {
  const { run, at } = await fixture({ "in/blob": "a\0b", "large.png": Buffer.concat([PNG], 4_000_000) });
  execFileSync("mkfifo", [at("pipe")]);
  await expect(run("read_file", { path })).rejects.toThrow(message);
});

test.each(["little", "big"])(
  "reads UTF-16 with a byte-order mark, %s-endian, and says why it cannot be edited",
  async (order) => {
    const bytes = Buffer.from("\ufeffone\r\n上 two\r\nthree\r\n", "utf16le");
    const { text } = await fixture({ "a.txt": order === "big" ? bytes.swap16() : bytes });
    expect(await text("read_file", { path: "a.txt" })).toBe("one\n上 two\nthree\n");
    expect(await text("read_file", { path: "a.txt", offset: 3 })).toBe("three\n");
    await expect(text("edit_file", { path: "a.txt", oldText: "one", newText: "1" })).rejects.toThrow("UTF-16");
  },
);
