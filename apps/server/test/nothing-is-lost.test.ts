import { contentsOf, editFiles, type FileEdit } from "@coppice/testing";
import fc from "fast-check";
import { expect, test } from "vitest";
import { filesSession, newFolder, writing } from "./checkpoint-support.ts";
import { ask, sharedProduct } from "./support.ts";

const product = await sharedProduct();

const path = fc.constantFrom("a", "b", "a/a", "a/b", "a/x.log", "b/a/b", "x.log", "dist/a", "a/.git/HEAD");
const rules = fc
  .subarray(["*.log", "b", "a/", "/a/a", "!x.log", ".gitignore"], { maxLength: 2 })
  .map((lines) => lines.join("\n"));
const ignoreFile = fc.constantFrom(".gitignore", "a/.gitignore");
const edits = fc.array<FileEdit>(
  fc.oneof(
    {
      weight: 4,
      arbitrary: fc.record({
        kind: fc.constant("file"),
        path,
        content: fc.uint8Array({ maxLength: 3 }),
        mode: fc.constantFrom(0o644, 0o700),
      }),
    },
    fc.record({ kind: fc.constant("file"), path: ignoreFile, content: rules }),
    fc.record({ kind: fc.constant("link"), path, target: fc.constantFrom("a", "..", "nowhere") }),
    fc.record({ kind: fc.constant("folder"), path, mode: fc.constantFrom(0o755, 0o700) }),
    fc.record({ kind: fc.constant("delete"), path: fc.oneof(path, ignoreFile) }),
  ),
  { minLength: 1, maxLength: 4 },
);
const step = fc.record({
  byUser: edits,
  inRun: edits,
  action: fc.constantFrom("run", "run with its files", "move", "restore", "restore some"),
  pick: fc.nat(),
  paths: fc.array(fc.oneof(path, ignoreFile), { minLength: 1, maxLength: 3 }),
});

const withoutFolders = (contents: Record<string, string>) =>
  Object.fromEntries(Object.entries(contents).filter(([, what]) => !what.startsWith("folder")));
const inGit = (contents: object) => Object.entries(contents).filter(([path]) => path.includes(".git/"));

test("whatever a restore changes can be brought back exactly, and so can what an undo changes", async () => {
  await fc.assert(
    fc.asyncProperty(fc.array(step, { minLength: 5, maxLength: 8 }), async (steps) => {
      const { id, root, restore, overview, write } = await filesSession(product, newFolder(product));
      const entries = [null, await write("turn", "first")];
      for (const [turn, { byUser, inRun, action, pick, paths }] of steps.entries()) {
        editFiles(root, byUser);
        const entryId = entries[pick % entries.length] ?? null;
        const before = contentsOf(root);
        const earlierRestore = (await overview()).files.lastRestore?.id;
        let atStart = before;

        if (action === "move") {
          await product.client.call("branch", { body: { sessionId: id, leafId: entryId } });
          expect(contentsOf(root)).toEqual(before);
        } else if (action === "run" || action === "run with its files") {
          product.model.script((reply) => {
            atStart = contentsOf(root);
            if (action === "run") {
              editFiles(root, inRun);
              return writing("turn", String(turn))(reply);
            }
            reply.text("Seen.");
            reply.finish();
          });
          const files = action === "run" ? "keep" : "restore";
          entries.push((await ask(product, { sessionId: id, text: "go", parentId: entryId, files })).leafId);
          const undo = (await overview()).files.lastRestore?.id;
          if (files === "keep") expect(atStart).toEqual(before);
          else if (undo !== earlierRestore) {
            await restore({ undo });
            expect(contentsOf(root)).toEqual(before);
          } else expect(withoutFolders(atStart)).toEqual(withoutFolders(before));
        } else {
          const request = { entryId, paths: action === "restore" ? undefined : paths };
          const preview = await restore({ ...request, dryRun: true });
          expect(contentsOf(root)).toEqual(before);
          await product.client.call("collectGarbage", {});
          const { restoreId, files } = await restore(request);
          const after = contentsOf(root);
          const [old, current] = [withoutFolders(before), withoutFolders(after)];
          const changed = Object.keys({ ...old, ...current }).filter((path) => old[path] !== current[path]);
          expect(files.map(({ path }) => path).sort()).toEqual(changed.sort());
          expect(preview.files).toEqual(expect.arrayContaining(files));
          expect(inGit(after)).toEqual(inGit(before));

          const undone = await restore({ undo: restoreId });
          expect(contentsOf(root)).toEqual(before);
          await restore({ undo: undone.restoreId });
          expect(contentsOf(root)).toEqual(after);
        }
      }
      await product.client.call("deleteSession", { id });
    }),
    { numRuns: 12, endOnFailure: true },
  );
}, 180_000);
