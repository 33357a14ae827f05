import { execFileSync } from "node:child_process";
import { expect, test } from "vitest";
import { fixture } from "./fixture.ts";

test("prints path, line and text, and skips .git and ignored files", async () => {
  const files = {
    ".gitignore": "made",
    ".git/x": "gamma",
    made: "gamma",
    ".dot": "gamma",
    "in/深:1": "a\n  gamma 层\n",
  };
  const { text } = await fixture(files);
  expect(await text("search_files", { pattern: "gam+a" })).toBe(".dot:1: gamma\nin/深:1:2:   gamma 层");
  expect(await text("search_files", { pattern: "(?i)GAMMA", path: "made" })).toBe("made:1: gamma");
  expect(await text("search_files", { pattern: "delta" })).toBe("[No matches.]");
});

test("a BOM and CRLF change nothing", async () => {
  const { text } = await fixture({ a: "\uFEFFone\r\ntwo\r\none" });
  expect(await text("search_files", { pattern: "^one$" })).toBe("a:1: one\na:3: one");
});

test("neither pattern nor path is read as a flag", async () => {
  const { text } = await fixture({ "-": "use --files" });
  expect(await text("search_files", { pattern: "--files", path: "-" })).toBe("-:1: use --files");
});

test("a name with a line break stays on one line", async () => {
  const { text } = await fixture({ "a\nb": "word", c: "word" });
  expect(await text("search_files", { pattern: "word" })).toBe('"a\\nb":1: word\nc:1: word');
});

test("shows the part of a long line that matches", async () => {
  const { text } = await fixture({
    a: `${"层".repeat(90_000)}needle${"层".repeat(9000)}`,
    b: `${"x".repeat(3e6)}needle`,
  });
  const [a, b] = (await text("search_files", { pattern: "needle" })).split("\n");
  expect(a).toMatch(/^a:1: …层+needle层+…$/);
  expect(b).toContain("at byte 3000001");
});

test.each([1, 490])("stops at its limit and says so, with lines of %i bytes", async (length) => {
  const { text } = await fixture({ a: `${"x".repeat(length)}\n`.repeat(5000) });
  const lines = (await text("search_files", { pattern: "x" })).split("\n");
  expect(lines.at(-1)).toContain(`first ${lines.length - 1} matches`);
});

test("does not print binary files or wait on a pipe", async () => {
  const { text, at } = await fixture({ blob: "word\0", plain: "word" });
  execFileSync("mkfifo", [at("pipe")]);
  expect(await text("search_files", { pattern: "word" })).toBe("plain:1: word");
  expect(await text("search_files", { pattern: "word", path: "blob" })).toMatch(/^\[A binary file matches/);
  await expect(text("search_files", { pattern: "word", path: "pipe" })).rejects.toThrow("not a regular file");
});

test.each([
  ["total(", "unclosed group"],
  ["a(?=b)", "not supported"],
  ["a\\nb", "not allowed"],
])("explains the bad pattern %s, without advice on flags", async (pattern, cause) => {
  const { text } = await fixture({ a: "" });
  const message = await text("search_files", { pattern }).catch((error) => `failed: ${error.message}`);
  expect(message).toMatch(new RegExp(`^failed: .*${cause}`, "s"));
  expect(message).not.toContain("--");
});
