// What every Machine must do, checked through its interface alone. `local-machine.test.ts` shows how to run it.
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { buffer } from "node:stream/consumers";
import { skipForLackOf } from "@coppice/testing";
import { beforeEach, describe, expect, onTestFinished, type TestContext, test } from "vitest";
import type { Command, Folder, Machine, Workspace } from "../src/index.ts";
import { scratch } from "./scratch.ts";

/** What the machine is to hold when a test starts. Paths are from a new folder there, and come back as `top`. */
export interface MachineSetup {
  files: Record<string, string>;
  /** By path, the target. */
  links: Record<string, string>;
  /** Coppice's own files. */
  hidden: string[];
  startingFiles: Record<string, string>;
}

/** It gives a new machine, and clears it away when the test ends. */
type Start = (setup: MachineSetup) => Promise<{ machine: Machine; top: string }>;

export const SLEEPERS = "cat /proc/[0-9]*/cmdline 2>/dev/null | tr '\\0' ' ' | grep -o 'sleep 6[0-9][0-9]' | sort -u";

const SETUP: MachineSetup = {
  files: {
    "shop/top.txt": "top\n",
    "shop/src/deep/a": "one\n",
    "shop/src/.git/HEAD": "",
    "shop/.git/config": "",
    "shop/.gitignore": ".env\n",
    "shop/.env": "ignored",
    "shop/node_modules/lib/.env": "installed",
    "shop/home/sessions/one/.env": "secret",
    "shop-2/a": "secret",
  },
  links: {
    "shop/out": "../shop-2",
    "shop/dangling": "../shop-2/new",
    "shop/deep": "src/deep",
    "shop/circle": "circle",
    "shop/git": ".git",
    "shop/logs": "home/sessions",
    "home-link": "shop/home",
  },
  hidden: ["home-link/sessions", "home-link/.env"],
  startingFiles: { "README.md": "hello\n" },
};

const signal = new AbortController().signal;
const pathsOf = (list: { path: string }[]) => list.map(({ path }) => path).sort();

function filesOf(folder: Folder) {
  return {
    read: async (path: string) => String(await (await folder.resolve(path, "read")).read(1e6)),
    exists: async (path: string) => !!(await (await folder.resolve(path, "read")).stat()),
    async write(files: Record<string, string>) {
      for (const [path, text] of Object.entries(files))
        await (await folder.resolve(path, "write")).write(Buffer.from(text), signal);
    },
  };
}

function using<Opened extends Workspace>(workspace: Opened) {
  const snapshots = workspace.snapshots();
  onTestFinished(() => snapshots.close());
  const run = async (text: string, more: Partial<Command> = {}) =>
    (await workspace.sandbox()).run({ text, timeoutSeconds: 50, signal, ...more });
  const say = async (text: string, more?: Partial<Command>) => (await run(text, more)).output;
  const take = async () => (await snapshots.take()).state ?? expect.unreachable("no state");
  async function restore(state: string, { from, paths }: { from?: string; paths?: string[] } = {}) {
    const present = from ?? (await take());
    return snapshots.restore(present, await snapshots.plan(present, { state }, paths));
  }
  return { workspace, snapshots, run, say, take, restore, ...filesOf(workspace) };
}

/** Without `hasOwnFolders`, the machine lets no user name a folder, and a session's whole disk goes with it. */
export function machineSuite(start: Start, { hasOwnFolders = true } = {}) {
  /** A session in the user's own folder. */
  async function shop() {
    const { machine, top } = await start(SETUP);
    const owner = { id: "one", workspace: hasOwnFolders ? await machine.resolveFolder(`${top}/shop`) : `${top}/shop` };
    return { machine, top, owner, ...using(await machine.open(owner)) };
  }

  async function managed() {
    const { machine } = await start(SETUP);
    const owner = { id: "one" };
    return { machine, owner, ...using(await machine.open(owner)) };
  }

  let hasSandbox: boolean | undefined;
  async function requireIsolation(context: TestContext) {
    hasSandbox ??= (await (await start(SETUP)).machine.sandboxStatus()).works;
    if (!hasSandbox) skipForLackOf("a sandbox (docs/reference/sandbox.md)", context);
  }

  describe("workspaces", () => {
    test("a managed one is made when it is opened, once, and is its session's alone", async () => {
      const { machine, owner, workspace, write } = await managed();
      expect([workspace.isManaged, workspace.root]).toEqual([true, machine.folderOf(owner)]);
      await write({ "README.md": "changed" });
      expect(await filesOf(await machine.open(owner)).read("README.md")).toBe("changed");
      expect(await machine.find({ id: "two" })).toBeUndefined();
      expect(await filesOf(await machine.open({ id: "two" })).read("README.md")).toBe("hello\n");
    });

    if (!hasOwnFolders) return;

    test.each([
      ["missing", "does not exist"],
      ["shop/top.txt", "is a file"],
      ["shop/top.txt/below", "is a file"],
      ["shop/home/sessions", "Coppice's own files"],
      ["shop/logs/one", "Coppice's own files"],
      ["nul\0", "not a valid path"],
    ])("%j cannot be one, and the cause is named", async (path, cause) => {
      const { machine, top } = await start(SETUP);
      const refusal = { code: "invalid_request", message: expect.stringContaining(cause) };
      await expect(machine.resolveFolder(`${top}/${path}`)).rejects.toMatchObject(refusal);
    });

    test.each(["", ".", "shop", "~someone"])("the relative path %j cannot be one", async (path) => {
      await expect((await start(SETUP)).machine.resolveFolder(path)).rejects.toThrow("is relative");
    });

    test("to discard a session removes its managed workspace and its copies, and never the user's folder", async () => {
      const { machine, owner, read } = await shop();
      await machine.open({ id: "two" });
      const copy = filesOf(await machine.copy(owner, { leftOut: [] }));
      await copy.write({ made: "" });
      for (const id of ["one", "two"]) await machine.discard({ id });
      expect([await machine.find({ id: "two" }), await copy.exists("made")]).toEqual([undefined, false]);
      expect(await read("top.txt")).toBe("top\n");
    });
  });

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

  describe("confinement", () => {
    test.each([
      ["../shop-2/a", "outside"],
      ["/", "outside"],
      ["~/a", "outside"],
      ["out/a", "through a link"],
      ["dangling", "through a link"],
      ["missing/../out/a", "through a link"],
      ["out/../a", "through a link"],
      ["circle", "circle"],
      ["home/sessions/one/a", "hidden"],
      ["logs/new", "hidden"],
      ["home/.env", "hidden"],
    ])("%s can be neither read nor written", async (path, cause) => {
      const { workspace } = await shop();
      const refusal = { code: "forbidden", message: expect.stringContaining(cause) };
      await expect(workspace.resolve(path, "read")).rejects.toMatchObject(refusal);
      await expect(workspace.resolve(path, "write")).rejects.toMatchObject(refusal);
    });

    test.each([
      ["", "."],
      ["./src//new/file", "src/new/file"],
      ["deep/../b", "src/b"],
      ["../shop/a", "a"],
      ["..notes", "..notes"],
      [".gitignore", ".gitignore"],
      ["home/sessions-old", "home/sessions-old"],
    ])("%j stands for %s", async (given, path) => {
      expect((await (await shop()).workspace.resolve(given, "write")).path).toBe(path);
    });

    test.each([".git/config", "git/hooks/pre-commit", "src/.git", "new/.GIT/config"])(
      "%s is read-only",
      async (path) => {
        const { workspace } = await shop();
        await expect(workspace.resolve(path, "read")).resolves.toBeDefined();
        await expect(workspace.resolve(path, "write")).rejects.toThrow("part of .git");
      },
    );

    test("no path leads out of a subfolder, and no subfolder out of the workspace", async () => {
      const { workspace } = await shop();
      const { read } = filesOf(await workspace.subfolder("deep"));
      expect(await read("a")).toBe("one\n");
      await expect(read("../../top.txt")).rejects.toThrow("outside");
      await expect(workspace.subfolder("out")).rejects.toThrow("through a link");
    });
  });

  describe("commands", () => {
    beforeEach((context) => requireIsolation(context));

    test("a command has no input, and its two outputs keep their order", async () => {
      const { run } = await managed();
      const result = await run("cat; echo 1; echo 2 >&2; echo 3 > /dev/stdout; echo 4 > /dev/stderr; exit 7");
      expect(result).toEqual({ status: "exited", exitCode: 7, output: "1\n2\n3\n4\n", notes: [] });
      expect((await run("kill -KILL $$")).exitCode).toBe(137);
    });

    test("a flood is capped, live and in the result", async () => {
      const { say } = await managed();
      let live = "";
      const flood = "echo first; yes 中😀 | head -n 3000000 | tr -d '\\n'; echo last";
      const output = await say(flood, { onOutput: (delta) => (live += delta) });
      for (const shown of [output, live]) expect(shown).toMatch(/^first\n[^\uFFFD]*last\n$/);
      expect(output).toContain("of 21,000,011 bytes");
      expect(Buffer.byteLength(live)).toBeLessThan(260_000);
    });

    test("a cancel ends all that the command started, and spares earlier jobs", async () => {
      const { run, say } = await managed();
      await run("sleep 600 &");
      const stop = new AbortController();
      const tree = `trap '' TERM; n=60; timeout 700 sleep $n"1" & (setsid sleep $n"2" &); env -i setsid sleep $n"3" &
      until [ $(${SLEEPERS} | wc -l) = 4 ]; do sleep 0.02; done; echo up; wait`;
      const result = await run(tree, { signal: stop.signal, onOutput: () => stop.abort() });
      expect(result).toMatchObject({ status: "cancelled", output: "up\n" });
      expect(await say(SLEEPERS)).toBe("sleep 600\n");
    });

    test("a timeout ends an endless printer", async () => {
      const { run } = await managed();
      expect((await run("yes", { timeoutSeconds: 0.5 })).status).toBe("timed_out");
    });

    test("a background process outlasts its command, and ends with the sandbox", async () => {
      const { workspace, say } = await managed();
      await say("sleep 600 &");
      await expect.poll(() => say(SLEEPERS)).toBe("sleep 600\n");
      await (await workspace.sandbox()).end();
      expect(await say(SLEEPERS)).toBe("");
    });

    test("a command that is started goes on beside others, is reached on its port, and ends with the sandbox", async () => {
      const { workspace, say } = await managed();
      const sandbox = await workspace.sandbox();
      const text = `node -e 'net.createServer((c) => c.on("error", () => {}).pipe(c)).listen(18123, () => console.log("up"))'`;
      const { command } = await sandbox.start({ text, port: 18_123, signal });
      await expect.poll(() => say(`cat ${command.files.log}`)).toBe("up\n");
      const connection = await command.connect();
      expect((await connection.end("ping").toArray()).join("")).toBe("ping");
      expect([sandbox.background, command.output, command.result]).toEqual([[command], "up\n", undefined]);
      await sandbox.end();
      await expect.poll(() => command.result).toBeDefined();
      await expect(command.connect()).rejects.toThrow("has ended");
    });

    test("to discard a session ends the command that it is running", async () => {
      const { machine, owner, run } = await managed();
      let discarded: Promise<void> | undefined;
      const { status } = await run("echo up; sleep 600", { onOutput: () => (discarded ??= machine.discard(owner)) });
      await discarded;
      expect([status, await machine.find(owner)]).toEqual([expect.stringMatching(/lost|exited/), undefined]);
    });

    test("a command is kept from what tools are kept from", async () => {
      const { say, read, exists } = await shop();
      expect(await say("cat out/a logs/one/.env; touch .git/new; echo made > new")).not.toContain("secret");
      expect([await read("new"), await exists(".git/new")]).toEqual(["made\n", false]);
    });
  });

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

  describe("copies", () => {
    test("a copy has its state's files and the original's dependencies, and changes only itself", async (context) => {
      await requireIsolation(context);
      const { machine, owner, workspace, snapshots, take, read, write } = await shop();
      const state = await take();
      await write({ "top.txt": "later" });
      const leftOut = await snapshots.store.run("leftOut", { state });
      const copy = using(await machine.copy(owner, { state, leftOut }));
      expect(copy.workspace.original?.root).toBe(workspace.root);
      expect([await copy.read("top.txt"), await copy.read("node_modules/lib/.env")]).toEqual(["top\n", "installed"]);
      await copy.say(`echo copy | tee top.txt node_modules/lib/.env ${workspace.root}/top.txt`);
      expect([await read("top.txt"), await read("node_modules/lib/.env")]).toEqual(["later", "installed"]);
      expect(await copy.take()).not.toBe(state);
      expect(existsSync(copy.workspace.root)).toBe(true);
      await copy.workspace.remove();
      expect(existsSync(copy.workspace.root)).toBe(false);
    });

    test("copies that were left behind can be removed", async () => {
      const { machine, owner, take, exists } = await managed();
      const copy = filesOf(await machine.copy(owner, { state: await take(), leftOut: [] }));
      expect(await copy.exists("README.md")).toBe(true);
      await machine.removeCopies(owner);
      expect([await copy.exists("README.md"), await exists("README.md")]).toEqual([false, true]);
    });
  });

  describe("locks", () => {
    async function locks() {
      const { machine, top } = await start(SETUP);
      const lockOf = async (id: string) => (await machine.open({ id: "s", workspace: `${top}/${id}` })).lock;
      return { outer: await lockOf("shop"), inner: await lockOf("shop/src"), apart: await lockOf("shop-2") };
    }

    test("folders that overlap take turns, also after a failure, and others do not wait", async () => {
      const { outer, inner, apart } = await locks();
      const order: string[] = [];
      const first = outer.inTurn(async () => {
        await apart.inTurn(async () => order.push("apart"));
        order.push("outer");
        throw new Error("failed");
      });
      const second = inner.inTurn(async () => order.push("inner"));
      await Promise.all([expect(first).rejects.toThrow("failed"), second]);
      expect(order).toEqual(["apart", "outer", "inner"]);
    });

    test("a folder is in use while one that overlaps it is", async () => {
      const { outer, inner, apart } = await locks();
      const endUse = inner.markInUse("A run is at work.");
      expect(() => outer.refuseIfInUse()).toThrow("A run is at work.");
      apart.refuseIfInUse();
      endUse();
      outer.refuseIfInUse();
    });
  });
}
