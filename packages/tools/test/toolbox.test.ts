import { mkdirSync, readdirSync, rmdirSync, symlinkSync } from "node:fs";
import { messageOf } from "@coppice/protocol";
import fc from "fast-check";
import { expect, test } from "vitest";
import { builtInTools } from "../src/index.ts";
import { fixture } from "./fixture.ts";

const callsOn = (path: string) =>
  [
    ["list_files", { path }],
    ["read_file", { path }],
    ["search_files", { path, pattern: "." }],
    ["edit_file", { path, oldText: "private", newText: "changed" }],
    ["write_file", { path, content: "changed" }],
  ] as const;

test("only the tools that write wait their turn", () => {
  expect(
    builtInTools
      .map((tool) => tool.definition)
      .filter((tool) => !tool.readOnly)
      .map((tool) => tool.name),
  ).toEqual(["write_file", "edit_file", "export_query", "bash", "remember", "forget"]);
});

test("null stands for a missing optional argument, and the model is told the plain type", async () => {
  const { text, tool } = await fixture({ a: "one" });
  expect(await text("read_file", { path: "a", offset: null, limit: null })).toBe("one");
  expect(await text("list_files", { path: null, glob: null })).toBe("a");
  expect(tool("bash").check({ command: "ls", timeoutSeconds: null, network: null, git: null })).toBeUndefined();
  expect(tool("read_file").parameters).toMatchObject({
    required: ["path"],
    properties: { offset: { type: "integer" } },
  });
});

test.each([
  ["read_file", { path: "a", lines: 3 }, "lines"],
  ["read_file", { path: "a", offset: 0 }, "offset"],
  ["read_file", { path: "a\0" }, "NUL"],
  ["list_files", { path: "a/".repeat(3000) }, "Too long"],
  ["write_file", { path: "folder/", content: "" }, "Must name a file"],
  ["write_file", { path: "a", content: null }, "content"],
  ["edit_file", { path: "a", oldText: "", newText: "b" }, "use write_file"],
  ["bash", { command: "make clean", cwd: "sub" }, "cwd"],
  ["calculator", { expression: "1+".repeat(600) }, "expression"],
])("%s names a bad argument (%#)", async (name, args, problem) => {
  expect((await fixture()).tool(name).check(args)).toContain(problem);
});

test("calls are blocked outside the workspace, and writes under .git", async () => {
  const { permit, at } = await fixture();
  const actionsOn = (path: string) =>
    Promise.all(callsOn(path).map(async ([name, args]) => (await permit(name, args)).action));
  expect(await actionsOn(at("a"))).toEqual(Array(5).fill("allow"));
  expect(await actionsOn(at("../folder-2/a"))).toEqual(Array(5).fill("block"));
  expect(await actionsOn(".git/config")).toEqual(["allow", "allow", "allow", "block", "block"]);
  expect(await permit("calculator", { expression: "1" })).toEqual({ action: "allow", reason: "Changes nothing." });
});

test("a folder that becomes a link after the permission is not followed", async () => {
  const { permit, run, at } = await fixture({ "../outside/a": "private" });
  mkdirSync(at("sub"));
  expect((await permit("read_file", { path: "sub/a" })).action).toBe("allow");
  rmdirSync(at("sub"));
  symlinkSync("../outside", at("sub"));
  for (const [name, args] of callsOn("sub/a")) await expect(run(name, args)).rejects.toThrow("through a link");
});

test("whatever the links and the path, no tool shows or changes what is outside or hidden", async () => {
  const name = fc.constantFrom("x", "y", "x", "y", "..", ".", "sub", "home", "key", "new", "../folder-2");
  const path = fc.array(name, { minLength: 1, maxLength: 3 }).map((names) => names.join("/"));
  await fc.assert(
    fc.asyncProperty(path, path, fc.array(path, { minLength: 3, maxLength: 3 }), async (x, y, paths) => {
      const files = { "../folder-2/key": "private", "../key": "private", "home/key": "private", "sub/key": "open" };
      const { at, top, text, bytes } = await fixture(files, ["home"]);
      symlinkSync(x, at("x"));
      symlinkSync(y, at("y"));
      for (const [tool, args] of paths.flatMap(callsOn)) {
        expect(await text(tool, args).catch(messageOf)).not.toMatch(/private|^home\/key$/m);
      }
      for (const file of ["../folder-2/key", "../key", "home/key"]) expect(String(bytes(file))).toBe("private");
      expect(readdirSync(top).sort()).toEqual(["folder", "folder-2", "key"]);
      expect([...readdirSync(at("../folder-2")), ...readdirSync(at("home"))]).toEqual(["key", "key"]);
    }),
    { numRuns: 60 },
  );
});

test("a hidden folder of any name is neither listed nor searched", async () => {
  const unit = fc.constantFrom(..."a深 \t\n*?[]{},!#\\-\u3000");
  await fc.assert(
    fc.asyncProperty(
      fc.string({ unit, minLength: 1, maxLength: 4 }),
      fc.constantFrom(".", "in"),
      async (name, path) => {
        const { text } = await fixture({ [`in/${name}/key`]: "word", "in/z": "word" }, [`in/${name}`]);
        expect(await text("list_files", { path, glob: "**" })).toBe("in/z");
        expect(await text("search_files", { path, pattern: "word" })).toBe("in/z:1: word");
      },
    ),
    { numRuns: 60 },
  );
});

test("a cancelled call fails and changes nothing", async () => {
  const { run, at, bytes } = await fixture({ a: "private\n" });
  for (const [name, args] of callsOn("a")) {
    const slowArgs = name === "read_file" ? { ...args, offset: 2 } : args;
    await expect(run(name, slowArgs, AbortSignal.abort())).rejects.toThrow("aborted");
  }
  expect([readdirSync(at(".")), String(bytes("a"))]).toEqual([["a"], "private\n"]);
});
