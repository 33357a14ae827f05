import { existsSync, readFileSync, truncateSync } from "node:fs";
import { join } from "node:path";
import AxeBuilder from "@axe-core/playwright";
import { calling, type Product, requireSandbox, writeFiles } from "@coppice/testing";
import type { Locator } from "@playwright/test";
import { expect, test } from "./fixtures.ts";
import type { Workbench } from "./workbench.ts";

const writeCall = (path: string, content: string) => ({ name: "write_file", args: { path, content } });
const write = (path: string, content: string) => calling(writeCall(path, content));
const notice = (app: Workbench): Locator => app.page.getByRole("region", { name: "Files on disk" });
const dialog = (app: Workbench): Locator => app.page.getByRole("dialog");
const group = (app: Workbench, name: string | RegExp): Locator => dialog(app).getByRole("group", { name });
const sessionIdOf = (app: Workbench): string => new URL(app.page.url()).pathname.slice("/s/".length);
const comeBack = (app: Workbench) => app.page.evaluate(`dispatchEvent(new Event("focus"))`);

function read(folder: string, path: string): string | undefined {
  return existsSync(join(folder, path)) ? readFileSync(join(folder, path), "utf8") : undefined;
}

async function twoRuns(app: Workbench, product: Product): Promise<void> {
  product.model.script(write("a.txt", "one\n"), "First.");
  await app.ask("write one");
  product.model.script(calling(writeCall("a.txt", "two\n"), writeCall("b.txt", "b\n")), "Second.");
  await app.ask("write two");
}

async function previewRestore(app: Workbench, node: RegExp): Promise<void> {
  await app.node(node).click({ button: "right" });
  await app.page.getByRole("menuitem", { name: "Restore files to here…" }).click();
}

async function confirm(app: Workbench, name: string): Promise<void> {
  await app.button(name).click();
  await expect(dialog(app)).toBeHidden();
}

async function regenerate(app: Workbench): Promise<void> {
  await app.answers.last().hover();
  await app.button("Regenerate").last().click();
}

test.describe("in the user's own folder", () => {
  test.use({ productOptions: { files: { "a.txt": "old\n", ".gitignore": "dist/\n" } } });

  test("the tree marks whose files are on disk, and every view says when they are not the leaf's", async ({
    app,
    product,
  }) => {
    await twoRuns(app, product);
    await expect(app.node(/on disk/)).toHaveAccessibleName(/Second\./);
    await app.node(/First\./).click();
    for (const view of ["Data", "Changes", "Chat"]) {
      await app.button(view).click();
      await expect(notice(app)).toContainText(/as they were after “Second\.”.*a\.txt, b\.txt/);
    }
    await expect(app.node(/on disk/)).toHaveAccessibleName(/Second\./);

    // The user puts them back in their editor.
    writeFiles(product.folder, { "a.txt": "one\n" });
    await comeBack(app);
    await expect(notice(app)).not.toContainText("a.txt");
    await expect(notice(app)).toContainText("b.txt");
  });

  test("a restore that keeps one file says so on both branches", async ({ app, product }) => {
    await twoRuns(app, product);
    await previewRestore(app, /First\./);
    await dialog(app).getByRole("checkbox", { name: "b.txt" }).uncheck();
    await confirm(app, "Restore 1 file");
    await expect(app.answers.last()).toHaveText("First.");
    await expect(notice(app)).toContainText(/partly.*b\.txt/);
    await expect(app.node(/partly on disk/)).toHaveCount(1);
    await app.node(/Second\./).click();
    await expect(notice(app)).toContainText(/partly.*a\.txt/);
  });

  test("changes by hand are no warning, and become the node's later state", async ({ app, product }) => {
    await twoRuns(app, product);
    writeFiles(product.folder, { "a.txt": "two\nmine\n" });
    await comeBack(app);
    await expect(app.node(/Second\./).getByTitle(/but for your changes to a\.txt/)).toBeVisible();
    await expect(notice(app)).toBeHidden();
    await app.ask("go on");
    await app
      .node(/Second\./)
      .getByRole("button", { name: "1 file later: show the diff" })
      .click();
    await expect(dialog(app)).toContainText(/a\.txt modified \+1 −0.*mine/);
  });

  test("a preview tells whose work goes, comes and stays, with diffs", async ({ app, page, product }) => {
    product.model.script("Hello.", calling(writeCall("b.txt", "agent\n"), writeCall("dist/out.js", "x")), "Built.");
    await app.ask("hello");
    await app.ask("build");
    writeFiles(product.folder, { "a.txt": "old\nmy paragraph\n" });
    const { sessionId } = await product.client.call("createSession", { body: { workspace: product.folder } });
    product.model.script(write("theirs.txt", "theirs\n"), "Done.");
    const { runId } = await product.client.call("startRun", { body: { sessionId, text: "go" } });
    await expect.poll(async () => (await product.client.call("getRun", { id: runId })).status).toBe("completed");

    await previewRestore(app, /Hello\./);
    await expect(group(app, "Takes back your own changes")).toContainText(/1 file.*a\.txt is replaced.*my paragraph/);
    await expect(group(app, "Takes back the agent's changes")).toContainText(/1 file.*b\.txt is deleted.*agent/);
    await expect(group(app, "Keeps another session's work")).toContainText("theirs.txt");
    await expect(dialog(app)).not.toContainText("out.js");
    await group(app, /ignored files/)
      .getByRole("button")
      .click();
    await expect(dialog(app)).toContainText("dist/out.js is deleted");
    expect((await new AxeBuilder({ page }).analyze()).violations).toEqual([]);
    await confirm(app, "Restore 3 files");
    expect(read(product.folder, "theirs.txt")).toBe("theirs\n");

    await app.button("Undo…").click();
    await expect(group(app, "Brings back what was taken away")).toContainText(/2 files.*a\.txt.*b\.txt/);
    await expect(dialog(app)).not.toContainText("Takes back");
  });

  test("what is saved after the preview opened is shown, and not reverted unseen", async ({ app, product }) => {
    await twoRuns(app, product);
    await previewRestore(app, /First\./);
    await expect(app.button("Restore 2 files")).toBeEnabled();
    writeFiles(product.folder, { "late.txt": "saved late\n" });
    await app.button("Restore 2 files").click();
    await expect(dialog(app).getByRole("alert")).toContainText("Nothing was restored");
    await expect(group(app, "Takes back your own changes")).toContainText("saved late");
    expect(read(product.folder, "a.txt")).toBe("two\n");
    await dialog(app).getByRole("checkbox", { name: "late.txt" }).uncheck();
    await confirm(app, "Restore 2 files");
    expect(["a.txt", "late.txt"].map((path) => read(product.folder, path))).toEqual(["one\n", "saved late\n"]);
  });

  test("an earlier restore is undone from Changes", async ({ app, page, product }) => {
    await twoRuns(app, product);
    await previewRestore(app, /First\./);
    await confirm(app, "Restore 2 files");
    await previewRestore(app, /write one/);
    await confirm(app, "Restore 1 file");
    await app.button("Changes").click();
    await app.button("Undo a restore").click();
    await expect(page.getByRole("menuitem")).toHaveText([/Restored 1 file/, /Restored 2 files/]);
    await page.getByRole("menuitem").last().click();
    await confirm(app, "Restore 2 files");
    expect(read(product.folder, "a.txt")).toBe("two\n");
  });

  test("a preview of thousands of files draws only the first", async ({ app, product }) => {
    await twoRuns(app, product);
    writeFiles(product.folder, Object.fromEntries(Array.from({ length: 2000 }, (_, n) => [`many/${n}`, "x\n"])));
    await previewRestore(app, /Second\./);
    await expect(app.button("Restore 2,000 files")).toBeEnabled({ timeout: 30_000 });
    await expect(dialog(app).getByRole("listitem")).toHaveCount(200);
  });

  test("Pick asks before a paragraph goes that the agent has since edited around", async ({ app, product }) => {
    await app.ask("hello");
    product.model.answer = ({ messages }) =>
      messages.at(-1)?.role === "tool" ? "Fixed." : write("fix.txt", "the fix\n");
    const body = { sessionId: sessionIdOf(app), variants: [{ text: "one way" }, { text: "another" }] };
    await product.client.call("startForks", { body });
    await expect(app.node(/Fixed\./)).toHaveCount(2);
    await app.waitUntilIdle();
    writeFiles(product.folder, { "a.txt": "old\nmy paragraph\n" });
    product.model.answer = ({ messages }) =>
      messages.at(-1)?.role === "tool" ? "Titled." : write("a.txt", "Title\nold\nmy paragraph\n");
    await app.ask("add a title");

    await app.node(/one way/).click({ button: "right" });
    await app.page.getByRole("menuitem", { name: "Compare the forks" }).click();
    await app.button("Pick fork 1").click();
    await expect(group(app, "Takes back your own changes")).toContainText("my paragraph");
    await expect(group(app, "Brings in the fork's work")).toContainText("fix.txt is added");
    await confirm(app, "Cancel");
    expect(read(product.folder, "fix.txt")).toBeUndefined();

    await app.button("Pick fork 1").click();
    await dialog(app).getByRole("checkbox", { name: "a.txt" }).uncheck();
    await confirm(app, "Pick and change 1 file");
    await expect(app.questions).toHaveText(["hello", "one way"]);
    expect(read(product.folder, "fix.txt")).toBe("the fix\n");
    expect(read(product.folder, "a.txt")).toContain("my paragraph");
  });

  test("Restore on sending asks first, and Cancel leaves the message in the box", async ({ app, page, product }) => {
    await twoRuns(app, product);
    writeFiles(product.folder, { "b.txt": "b\nmine\n" });
    await app.node(/First\./).click();
    await app.button("Restore on sending").click();
    await app.message.fill("go on");
    await app.message.press("Enter");
    await expect(group(app, "Takes back your own changes")).toContainText("mine");
    await confirm(app, "Cancel");
    await expect(app.button("Send")).toBeEnabled();
    await expect(app.message).toHaveValue("go on");
    await expect(page.getByRole("alert")).toBeHidden();
    expect(read(product.folder, "b.txt")).toBe("b\nmine\n");

    await app.message.press("Enter");
    await confirm(app, "Restore 2 files and run");
    await expect(app.questions).toHaveText(["write one", "go on"]);
    expect(read(product.folder, "b.txt")).toBeUndefined();
  });

  test("Regenerate asks before it builds on the old answer's files, but not on the user's", async ({
    app,
    product,
  }) => {
    await twoRuns(app, product);
    product.model.script("Again.", "Once more.");
    await regenerate(app);
    await expect(group(app, "Takes back the agent's changes")).toContainText("b.txt is deleted");
    await confirm(app, "Restore 2 files and run");
    await expect(app.answers.last()).toHaveText("Again.");
    await app.waitUntilIdle();
    expect(read(product.folder, "a.txt")).toBe("one\n");

    writeFiles(product.folder, { "a.txt": "mine\n" });
    await regenerate(app);
    await expect(app.answers.last()).toHaveText("Once more.");
    expect(read(product.folder, "a.txt")).toBe("mine\n");
  });

  test("a call that cannot be undone says what has no copy", async ({ app, page, product }) => {
    requireSandbox(test.info());
    writeFiles(product.folder, { "model.bin": "" });
    truncateSync(join(product.folder, "model.bin"), 101 * 2 ** 20);
    product.model.script(calling({ name: "bash", args: { command: "rm model.bin", irreversible: true } }), "Left.");
    await app.send("clean up");
    const card = page.getByRole("region", { name: "Approval" });
    await expect(card.getByRole("alert").last()).toContainText(/No way back.*model\.bin is too large for a checkpoint/);
    await app.button("Deny").click();
    await expect(app.answers.last()).toHaveText("Left.");
  });

  test("a tool that was run by hand is undone from its result", async ({ app, product }) => {
    await app.ask("hello");
    await app.tools.getByRole("button", { name: /write_file/, expanded: false }).click();
    await app.button("Run write_file…").click();
    await dialog(app).getByLabel("path").fill("a.txt");
    await dialog(app).getByLabel("content").fill("tried\n");
    await app.button("Run").click();
    await app.button("Undo its changes…").click();
    await expect(dialog(app)).toContainText(/before you ran write_file by hand.*a\.txt is replaced.*tried/);
    await confirm(app, "Restore 1 file");
    expect(read(product.folder, "a.txt")).toBe("old\n");
  });
});

test("a managed workspace asks before an edited message takes back the user's work", async ({ app, product }) => {
  await twoRuns(app, product);
  const { folder } = await product.client.call("sessionOverview", { id: sessionIdOf(app) });
  writeFiles(folder, { "notes.txt": "mine\n" });
  product.model.script("Third.");
  await app.questions.last().hover();
  await app.button("Edit message").last().click();
  await app.page.keyboard.type(" again");
  await app.page.keyboard.press("ControlOrMeta+Enter");
  await dialog(app).getByRole("checkbox", { name: "Takes back your own changes" }).uncheck();
  await confirm(app, "Restore 2 files and run");
  await expect(app.answers.last()).toHaveText("Third.");
  expect(["a.txt", "b.txt", "notes.txt"].map((path) => read(folder, path))).toEqual(["one\n", undefined, "mine\n"]);
});
