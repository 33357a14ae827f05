import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { buffer } from "node:stream/consumers";
import { describe, expect, onTestFinished, test } from "vitest";
import { scratch } from "../scratch.ts";
import { type Fixtures, pathsOf, signal } from "./fixtures.ts";

export function describeFiles({ shop, managed }: Fixtures) {
  describe("files", () => {
    test("bytes are written with their folders, and read whole, in part and in chunks", async () => {
      const { workspace } = await managed();
      const bytes = Buffer.alloc(700_000, "\0\xff层");
      const entry = await workspace.resolve("a/层/b", "write");
      expect(await entry.stat()).toBeUndefined();
      await entry.write(bytes, signal);
      expect(await entry.stat()).toMatchObject({ kind: "file", size: bytes.length });
      expect([(await entry.read(bytes.length))?.equals(bytes), await entry.read(1000)]).toEqual([true, undefined]);
      const file = await entry.open();
      onTestFinished(() => file.close());
      expect(await file.read(file.size - 3, 10)).toEqual(bytes.subarray(-3));
      expect((await buffer(file.chunks())).equals(bytes)).toBe(true);
      expect((await buffer(file.chunks(300_000))).equals(bytes.subarray(0, 300_000))).toBe(true);
      expect(await (await workspace.resolve("a", "read")).list()).toEqual([{ name: "层", isFile: false }]);
    });

    test.each(["fails", "is cancelled"])("a write that %s halfway leaves the old file, and no other", async (how) => {
      const { workspace, read } = await managed();
      const stop = new AbortController();
      async function* bytes() {
        yield Buffer.from("half");
        if (how === "fails") throw new Error("cut");
        stop.abort();
      }
      await expect((await workspace.resolve("README.md", "write")).write(bytes(), stop.signal)).rejects.toThrow();
      expect(await read("README.md")).toBe("hello\n");
      expect(await (await workspace.resolve(".", "read")).list()).toEqual([{ name: "README.md", isFile: true }]);
    });

    test("a file that is written or uploaded over another keeps its mode", async () => {
      const { workspace, say, write } = await managed();
      await say("chmod 750 README.md");
      await write({ "README.md": "echo written" });
      expect(await say("./README.md")).toBe("written\n");
      await (await workspace.resolve("README.md", "write")).moveIn(join(scratch({ a: "echo uploaded" }), "a"));
      expect(await say("./README.md")).toBe("uploaded\n");
    });

    test("a failure names the path, and says why", async () => {
      const { workspace, read, write } = await shop();
      await expect(read("none")).rejects.toThrow("Cannot read none: it does not exist.");
      await expect(read("src")).rejects.toThrow("Cannot read src: it is a folder.");
      await expect(write({ src: "" })).rejects.toThrow("Cannot write src: it is a folder.");
      expect(await (await workspace.resolve("none", "read")).list()).toEqual([]);
    });

    test("only `resolve` takes a name for one that looks the same", async () => {
      const { workspace, write } = await managed();
      await write({ "9\u202FAM.png": "" });
      expect((await workspace.resolve("9 AM.png", "read")).path).toBe("9\u202FAM.png");
      expect((await workspace.resolveExactly("9 AM.png", "read")).path).toBe("9 AM.png");
    });

    test("a list has nothing ignored, hidden or in a .git, and stops at its limit with the shallow entries", async () => {
      const { workspace } = await shop();
      const listed = async (most: number) => {
        const { entries, isComplete } = await workspace.list(most);
        return [pathsOf(entries.filter(({ kind }) => kind === "file")), isComplete];
      };
      expect(await listed(100)).toEqual([[".gitignore", "src/deep/a", "top.txt"], true]);
      expect(await listed(12)).toEqual([[".gitignore", "top.txt"], false]);
    });

    test("ripgrep finds nothing ignored, hidden or outside", async () => {
      const { workspace } = await shop();
      const records: string[] = [];
      const flags = ["--files-with-matches", "--regexp=one|secret|ignored"];
      const onRecord = (record: string) => records.push(record) > 0;
      const notes = await (await workspace.resolve(".", "read")).ripgrep({ flags, separator: "\0", onRecord, signal });
      expect([records, notes]).toEqual([["./src/deep/a"], []]);
    });

    test("a tracker gives ignored files too, and each change, but nothing hidden or installed", async () => {
      const { workspace, write } = await shop();
      const tracker = workspace.track(/\.env$/, 100);
      const changed = async () => {
        const found: Record<string, string> = {};
        for await (const { path, bytes } of tracker.changed()) found[path] = String(bytes);
        return found;
      };
      expect(await changed()).toEqual({ ".env": "ignored" });
      await write({ ".env": "changed", "src/new/.env": "new", "large.env": "x".repeat(101) });
      expect(await changed()).toEqual({ ".env": "changed", "src/new/.env": "new" });
    });

    test("the folder that the server is lent has the files, and hides the hidden ones", async () => {
      const { workspace, read } = await shop();
      await workspace.withServerFolder(async ({ root, hidden }) => {
        expect(readFileSync(join(root, "top.txt"), "utf8")).toBe("top\n");
        const own = join(root, "home/sessions");
        expect(hidden.includes(own) || !existsSync(own)).toBe(true);
        writeFileSync(join(root, "src/made"), "here");
      });
      expect(await read("src/made")).toBe("here");
    });
  });
}
