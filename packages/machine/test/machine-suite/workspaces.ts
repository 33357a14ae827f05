import { existsSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { type Fixtures, filesOf, SETUP, using } from "./fixtures.ts";

export function describeWorkspaces({ start, hasOwnFolders, shop, managed, requireIsolation }: Fixtures) {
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
