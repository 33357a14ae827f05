import {
  chmodSync,
  existsSync,
  linkSync,
  mkdirSync,
  readFileSync,
  rmSync,
  statSync,
  symlinkSync,
  truncateSync,
  utimesSync,
  writeFileSync,
} from "node:fs";
import { dirname, join } from "node:path";
import { contentsOf, editFiles, writeFiles } from "@coppice/testing";
import { expect, onTestFinished, test } from "vitest";
import { hashOf } from "../src/checkpoints/objects.ts";
import { WalkCache, walk } from "../src/checkpoints/scan/walk.ts";
import { withinSizeLimits } from "../src/checkpoints/size-limits.ts";
import { uncopiedOf } from "../src/checkpoints/uncopied.ts";
import { LocalFolder } from "../src/index.ts";
import { checkpointed } from "./checkpoint-support.ts";
import { scratch } from "./scratch.ts";

const read = (root: string, path: string) => readFileSync(join(root, path), "utf8");
const pathsOf = (list: { path: string }[]) => list.map(({ path }) => path).sort();

test("bytes, modes, links and empty folders come back, also where a file and a folder swapped places", () => {
  const { root, take, restore } = checkpointed({ "crlf.txt": "\ufeffa\r\nb", "was-folder/x": "x", "was-file": "f" });
  editFiles(root, [
    { kind: "file", path: "run", content: new Uint8Array([0, 255]), mode: 0o750 },
    { kind: "folder", path: "empty", mode: 0o700 },
    { kind: "link", path: "dangling", target: "nowhere" },
  ]);
  const [first, state] = [contentsOf(root), take()];
  editFiles(root, [
    { kind: "file", path: "was-folder", content: "now a file" },
    { kind: "file", path: "was-file/y", content: "y" },
    { kind: "folder", path: "new/empty" },
    ...["crlf.txt", "empty", "dangling"].map((path) => ({ kind: "delete" as const, path })),
  ]);
  chmodSync(join(root, "run"), 0o600);
  const second = contentsOf(root);
  const { before, skipped } = restore(state);
  expect([contentsOf(root), skipped]).toEqual([first, []]);
  restore(before);
  expect(contentsOf(root)).toEqual(second);
});

test.each([
  ["a plain ignore file", "secret\n"],
  ["one that ignores itself", "secret\n.gitignore\n"],
])("what %s names is left alone in both directions", (_, rules) => {
  const { root, take, restore } = checkpointed({ ".gitignore": rules });
  const ignoring = take();
  writeFiles(root, { ".gitignore": "", secret: "mine" });
  const { before, skipped } = restore(ignoring);
  expect(read(root, "secret")).toBe("mine");
  expect(pathsOf(skipped)).toContain("secret");

  writeFiles(root, { ".gitignore": rules, secret: "newer" });
  expect(pathsOf(restore(before).skipped)).toContain("secret");
  expect(read(root, "secret")).toBe("newer");
});

test("no .git is touched, nested or behind a link", async () => {
  const { root, bounds, take, restore } = checkpointed({ "real-git/HEAD": "one" });
  symlinkSync("real-git", join(root, ".git"));
  Object.assign(bounds, await (await LocalFolder.open({ root, hidden: [], isManaged: false })).bounds());
  const state = take();
  writeFiles(root, { "real-git/HEAD": "two", "lib/.git/HEAD": "nested", "lib/code": "x", "sub/.git": "gitdir: x" });
  expect(pathsOf(restore(state).files)).toEqual(["lib/code"]);
  expect([".git/HEAD", "lib/.git/HEAD", "sub/.git"].map((path) => read(root, path))).toEqual([
    "two",
    "nested",
    "gitdir: x",
  ]);
});

test.runIf(process.platform === "linux")("a file over 100 MiB and a name that is not UTF-8 are listed and stay", () => {
  const { root, operations, take, restore } = checkpointed({ grows: "small" });
  const state = take();
  truncateSync(join(root, "grows"), 100 * 2 ** 20 + 1);
  mkdirSync(join(root, "odd"));
  const notUtf8 = Buffer.concat([Buffer.from(`${root}/odd/`), Buffer.from([0xff])]);
  writeFileSync(notUtf8, "x");
  const { before, files, skipped } = restore(state);
  expect([files, skipped]).toEqual([[], [{ path: "grows", reason: expect.stringContaining("100 MiB") }]]);
  expect(operations.leftOut({ state: before }).map(({ cause }) => cause)).toEqual(["too_large", "name"]);
  expect([statSync(join(root, "grows")).size, existsSync(notUtf8)]).toEqual([100 * 2 ** 20 + 1, true]);
});

test("a plain user's read-only folders are restored, and stay read-only", () => {
  if (process.geteuid?.() === 0) {
    process.seteuid?.(65534);
    onTestFinished(() => process.seteuid?.(0));
  }
  const { root, take, restore } = checkpointed({ "locked/a": "one" });
  const lock = (mode: number, ...folders: string[]) => {
    for (const folder of folders) chmodSync(join(root, folder), mode);
  };
  lock(0o555, "locked");
  const [first, state] = [contentsOf(root), take()];
  lock(0o755, "locked");
  writeFiles(root, { "locked/a": "two", "locked/inner/b": "b" });
  lock(0o555, "locked/inner", "locked");
  const second = contentsOf(root);
  const { before } = restore(state);
  expect(contentsOf(root)).toEqual(first);
  restore(before);
  expect(contentsOf(root)).toEqual(second);
  lock(0o755, "locked/inner", "locked");
});

test("nothing outside changes through a link or a hard link, even one made after the last look", () => {
  const outside = scratch({ a: "outside", shared: "outside" });
  const untouched = contentsOf(outside);
  const { root, take, restore } = checkpointed({ "early/a": "1", "late/a": "1", shared: "1" });
  const state = take();
  editFiles(root, [
    { kind: "link", path: "early", target: outside },
    { kind: "file", path: "late/a", content: "outside" },
    { kind: "delete", path: "shared" },
  ]);
  linkSync(join(outside, "shared"), join(root, "shared"));
  const from = take();
  editFiles(root, [{ kind: "link", path: "late", target: outside }]);
  expect(pathsOf(restore(state, { from }).skipped)).toEqual(["late/a"]);
  expect([read(root, "early/a"), read(root, "shared"), contentsOf(outside)]).toEqual(["1", "1", untouched]);
});

test("edits of one size, at once and with the same mtime, are all seen", () => {
  const { root, take } = checkpointed();
  const states = Array.from({ length: 30 }, (_, round) => {
    writeFiles(root, { a: String(round + 10) });
    utimesSync(join(root, "a"), 1, 1);
    return take();
  });
  expect(new Set(states).size).toBe(30);
});

test.each([
  ["missing", (path: string) => rmSync(path)],
  ["damaged", (path: string) => writeFileSync(path, "bad")],
])("a %s copy refuses a restore that needs it, and is stored again before its file goes", (_, spoil) => {
  const { root, store, take, restore } = checkpointed({ a: "old", b: "first" });
  const state = take();
  writeFiles(root, { a: "new", b: "second" });
  const [contents, from] = [contentsOf(root), take()];
  for (const text of ["old", "second"]) spoil(store.pathOf(hashOf(text)));
  expect(() => restore(state, { from })).toThrow("copy of a is missing or damaged");
  expect(contentsOf(root)).toEqual(contents);
  restore(state, { from, paths: ["b"] });
  expect(read(root, "b")).toBe("first");
  restore(from);
  expect(contentsOf(root)).toEqual(contents);
});

test("large files cost only themselves: the largest are left out, and an ignored folder as a whole", () => {
  const { root, operations, bounds } = checkpointed({ ".gitignore": "data/\n.env", ".env": "A=1", "src/a": "a" });
  const grow = (path: string, mebibytes: number) => {
    writeFiles(root, { [path]: "" });
    truncateSync(join(root, path), mebibytes * 2 ** 20);
  };
  for (let index = 0; index < 11; index++) grow(`data/${index}`, 100);
  for (let index = 0; index < 11; index++) grow(`videos/${index}`, 100 - (index ? 1 : 0));
  grow("film.mov", 101);
  const scan = withinSizeLimits(walk({ ...bounds, withIgnored: true }, new WalkCache()));
  expect(pathsOf(scan.skipped)).toEqual(["data", "film.mov", "videos/0"]);

  rmSync(join(root, "videos"), { recursive: true });
  const { state = "", uncopied } = operations.snapshot(bounds);
  expect(pathsOf(uncopied)).toEqual(["data", "film.mov"]);
  expect([".env", "src/a"].map((path) => operations.locate({ state, path }).node?.kind)).toEqual(["file", "file"]);
});

test("past 500 places with no copy, a folder stands for those in it", () => {
  const many = (folder: string, count: number) =>
    Array.from({ length: count }, (_, index) => ({ path: `${folder}/${index}`, cause: "too_large" as const }));
  const skipped = [...many("media/photos", 600), ...many("media/films", 2), ...many("docs", 1)];
  expect(pathsOf(uncopiedOf({ entries: [], skipped, repositories: [], isComplete: true }))).toEqual([
    "docs/0",
    "media/films/0",
    "media/films/1",
    "media/photos",
  ]);
});

test("copies are readable by the user alone", () => {
  const { store, take } = checkpointed({ ".gitignore": ".env", ".env": "KEY=1" });
  take();
  const copy = store.pathOf(hashOf("KEY=1"));
  expect([copy, dirname(copy)].map((path) => statSync(path).mode & 0o777)).toEqual([0o600, 0o700]);
});

test("a collection keeps the copies that a damaged listing still names", () => {
  const { store, operations, take } = checkpointed({ "a.txt": "a", "inner/b.txt": "b" });
  const state = take();
  const unused = store.putText("unused");
  writeFileSync(store.pathOf(state), readFileSync(store.pathOf(state)).fill(0, 0, 3));
  operations.findGarbage({ roots: [state] });
  operations.sweep({ ms: Infinity });
  expect([hashOf("a"), hashOf("b"), unused].map((hash) => store.has(hash))).toEqual([true, true, false]);
});

test("a large file that is new counts as new, though it came with an old modification time", () => {
  const { root, operations, bounds } = checkpointed({ "model.bin": "" });
  const changedAfter = Date.now() - 60_000;
  truncateSync(join(root, "model.bin"), 101 * 2 ** 20);
  utimesSync(join(root, "model.bin"), 0, 0);
  expect(pathsOf(operations.snapshot(bounds).uncopied)).toEqual(["model.bin"]);
  expect(operations.snapshot({ ...bounds, exempt: { changedAfter } }).uncopied).toEqual([]);
});

test("a file can be put back into a folder that has no checkpoint, and nothing else there is touched", () => {
  const { root, operations, bounds } = checkpointed({ "sets/a": "mine", "sets/b": "b", c: "c", ".git/HEAD": "x" });
  const order = { ...bounds, goal: { state: operations.secureFile({ root, path: "sets/a" }) }, paths: ["sets/a"] };
  writeFiles(root, { "sets/a": "uploaded" });
  const from = operations.lookInside({ ...order, ...operations.pathsToLookAt(order) });
  const { files } = operations.restore({ root, from, to: operations.plan({ ...order, from, paths: ["."] }).target });
  expect([pathsOf(files), read(root, "sets/a")]).toEqual([["sets/a"], "mine"]);
});

test("an ignored file comes back when it is named, whoever changed it, and no new one goes", () => {
  const { root, take, restore } = checkpointed({ ".gitignore": ".env\ndata", "app/.env": "A=1", "data/db": "notes" });
  const state = take();
  rmSync(join(root, "app/.env"));
  writeFiles(root, { "data/db": "broken", "data/new": "mine" });
  expect(restore(state, { paths: [".", "app"] }).files).toEqual([]);
  restore(state, { paths: ["app/.env", "data"] });
  expect(["app/.env", "data/db", "data/new"].map((path) => read(root, path))).toEqual(["A=1", "notes", "mine"]);
});
