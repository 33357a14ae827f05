import { execFileSync } from "node:child_process";
import { chmodSync, linkSync, readdirSync, readlinkSync, statSync, symlinkSync } from "node:fs";
import { applyPatch } from "diff";
import fc from "fast-check";
import { expect, test } from "vitest";
import { fixture } from "./fixture.ts";

test("makes the folders, and leaves nothing else behind", async () => {
  const { run, bytes, at } = await fixture();
  expect(await run("write_file", { path: "new/in/a", content: "层\n" })).toEqual({
    content: [{ type: "text", text: "Created new/in/a (4 bytes)." }],
    details: { diff: "--- /dev/null\n+++ b/new/in/a\n@@ -0,0 +1,1 @@\n+层\n" },
  });
  expect([String(bytes("new/in/a")), readdirSync(at("new/in"))]).toEqual(["层\n", ["a"]]);
});

test.each([
  ["write_file", { content: "new" }],
  ["edit_file", { oldText: "old", newText: "new" }],
])("%s keeps the mode and a symbolic link, and spares a hard link", async (name, args) => {
  const { run, bytes, at } = await fixture({ "../outside": "old" });
  linkSync(at("../outside"), at("a"));
  symlinkSync("a", at("link"));
  chmodSync(at("a"), 0o775);
  await run(name, { path: "link", ...args });
  expect([String(bytes("a")), String(bytes("../outside"))]).toEqual(["new", "old"]);
  expect([statSync(at("a")).mode & 0o777, readlinkSync(at("link"))]).toEqual([0o775, "a"]);
});

test.each([
  ["in", "it is a folder"],
  [".", "it is a folder"],
  ["in/a/b", "part of that path is a file"],
  ["pipe", "it is a pipe"],
  ["x".repeat(300), "name too long"],
])("says why it cannot write %s", async (path, cause) => {
  const { run, at } = await fixture({ "in/a": "" });
  execFileSync("mkfifo", [at("pipe")]);
  await expect(run("write_file", { path, content: "x" })).rejects.toThrow(`Cannot write ${path}: ${cause}`);
  expect(readdirSync(at(".")).sort()).toEqual(["in", "pipe"]);
});

test.skipIf(process.getuid?.() === 0)("leaves a read-only file alone", async () => {
  const { run, at, bytes } = await fixture({ a: "old" });
  chmodSync(at("a"), 0o444);
  await expect(run("write_file", { path: "a", content: "new" })).rejects.toThrow("Cannot write a: permission denied.");
  expect(String(bytes("a"))).toBe("old");
});

test("the diff turns the old file into the new one, at the lines that it names", async () => {
  const { run, put } = await fixture();
  const piece = fc.string({ unit: fc.constantFrom("a", "层", "\n", "\n", "\r\n"), maxLength: 20 });
  const margin = fc.nat(60).map((count) => Array.from({ length: count }, (_, i) => `line ${i}\n`).join(""));
  await fc.assert(
    fc.asyncProperty(margin, piece, piece, margin, async (head, from, to, tail) => {
      fc.pre(from !== to);
      const [before, content] = [head + from + tail, head + to + tail];
      put("a", before);
      const diff = (await run("write_file", { path: "a", content })).details?.diff ?? "";
      expect(applyPatch(before, diff, { autoConvertLineEndings: false })).toBe(content);
      const [, line, first] = /^@@ -(\d+).*\n ([^\n]*)/m.exec(diff) ?? [];
      if (line) expect(before.split("\n")[Number(line) - 1]).toBe(first);
    }),
  );
});

test("a binary or very large change is written, with one line for a diff", async () => {
  const { run, bytes } = await fixture({ blob: "\0", large: "old\n".repeat(100_000) });
  const content = "new\n".repeat(100_000);
  expect((await run("write_file", { path: "blob", content: "" })).details?.diff).toMatch(/^Binary files .* differ\n$/);
  expect((await run("write_file", { path: "large", content })).details?.diff).toMatch(/^Files .* too much to show\n$/);
  expect(String(bytes("large"))).toBe(content);
});
