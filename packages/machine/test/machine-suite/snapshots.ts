import { buffer } from "node:stream/consumers";
import { describe, expect, test } from "vitest";
import { type Fixtures, pathsOf } from "./fixtures.ts";

export function describeSnapshots({ shop, managed }: Fixtures) {
  describe("snapshots and restores", () => {
    test("equal files give one state, and the store has a state's files", async () => {
      const { snapshots, take, write } = await managed();
      const state = await take();
      expect(await take()).toBe(state);
      await write({ "README.md": "changed" });
      expect(await take()).not.toBe(state);
      const file = await snapshots.store.openFile(state, "README.md");
      expect(String(await buffer(file.chunks()).finally(() => file.close()))).toBe("hello\n");
    });

    test("a step counts its own files, and not what changed beside it", async () => {
      const { snapshots, write } = await managed();
      const end = snapshots.beginStep(await snapshots.take(), { text: "", only: ["mine"] });
      await write({ mine: "1", theirs: "1" });
      const { from, state: to = "", changed } = await end();
      expect([changed, await snapshots.store.run("changedPaths", { from, to })]).toEqual([1, ["mine"]]);
    });

    test("a restore does what its preview showed, and can be undone", async () => {
      const { snapshots, say, take, restore } = await managed();
      const state = await take();
      await say("mkdir bin; echo echo ran > bin/run; chmod +x bin/run; ln -s bin/run link; rm README.md");
      const from = await take();
      const lineage = { steps: [], stepsToGoal: [], edits: [] };
      const preview = await snapshots.preview({ from, goal: { state }, lineage, depth: "check" });
      const { files } = await snapshots.restore(from, preview.target);
      expect([pathsOf(files), await take()]).toEqual([["README.md", "bin/run", "link"], state]);
      expect(preview.files).toMatchObject(files);
      await restore(from);
      expect(await say("./link; ls")).toBe("ran\nbin\nlink\n");
    });

    test.each(["src", "./src/", "src/a"])("the path %s restores that and no more", async (path) => {
      const { take, write, restore } = await managed();
      await write({ "src/a": "1", src2: "1" });
      const state = await take();
      await write({ "src/a": "2", src2: "2" });
      expect((await restore(state, { paths: [path] })).files).toEqual([{ path: "src/a", status: "modified" }]);
    });

    test("what the user saves during a restore is neither overwritten nor deleted", async () => {
      const { say, take, write, restore } = await managed();
      await write({ edited: "1", gone: "1" });
      const state = await take();
      await say("echo 2 | tee edited added; rm gone");
      const from = await take();
      await write({ edited: "3", added: "3", gone: "3" });
      const saved = await take();
      expect(pathsOf((await restore(state, { from })).skipped)).toEqual(["added", "edited", "gone"]);
      expect(await take()).toBe(saved);
    });

    test("a file that an upload replaces can be brought back, and the upload is kept", async () => {
      const { snapshots, read, write, restore } = await shop();
      const before = await snapshots.secureFile("top.txt");
      await write({ "top.txt": "uploaded" });
      expect(await snapshots.keepUpload("top.txt", before)).toMatchObject({ size: 8 });
      await restore(before, { paths: ["top.txt"] });
      expect(await read("top.txt")).toBe("top\n");
    });

    test("a state outlasts collections until its snapshots are closed", async () => {
      const { snapshots, take } = await managed();
      const state = await take();
      const isKept = () => snapshots.store.collectGarbage(async () => []).then(() => snapshots.store.has(state));
      expect(await isKept()).toBe(true);
      snapshots.close();
      expect(await isKept()).toBe(false);
    });
  });
}
