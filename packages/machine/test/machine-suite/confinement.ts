import { describe, expect, test } from "vitest";
import { type Fixtures, filesOf } from "./fixtures.ts";

export function describeConfinement({ shop }: Fixtures) {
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
}
