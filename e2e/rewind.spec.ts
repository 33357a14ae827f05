import { existsSync, linkSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { calling, type Product, pausing, requireSandbox, writeFiles } from "@coppice/testing";
import type { Locator } from "@playwright/test";
import { DEMO_PROJECT } from "../packages/models/src/demo/project.ts";
import { expect, test } from "./fixtures.ts";
import type { Workbench } from "./workbench.ts";

const write = (path: string, content: string) => calling({ name: "write_file", args: { path, content } });
const bar = (app: Workbench, name: string): Locator => app.chat.getByRole("region", { name });
const sessionIdOf = (app: Workbench): string => new URL(app.page.url()).pathname.slice("/s/".length);

function read(folder: string, path: string): string | undefined {
  return existsSync(join(folder, path)) ? readFileSync(join(folder, path), "utf8") : undefined;
}

async function folderOf(app: Workbench, product: Product): Promise<string> {
  return (await product.client.call("sessionOverview", { id: sessionIdOf(app) })).folder;
}

async function choose(app: Workbench, node: RegExp, item: string): Promise<void> {
  await app.node(node).click({ button: "right" });
  await app.page.getByRole("menuitem", { name: item }).click();
}

async function writeTwoVersions(app: Workbench, product: Product): Promise<void> {
  product.model.script(write("a.txt", "one\n"), "First.", write("a.txt", "two\n"), "Second.");
  await app.ask("write one");
  await app.ask("write two");
}

async function confirm(app: Workbench, name: string): Promise<void> {
  await app.button(name).click();
  await expect(app.page.getByRole("dialog")).toBeHidden();
}

test.describe("in the user's own folder", () => {
  test.use({ productOptions: { files: { "a.txt": "old\n", "b.txt": "b\n", ".gitignore": "out/\n", "out/x": "x" } } });

  test("rewinds a shell command, keeps the user's file, and undoes that after a reload", async ({ app, product }) => {
    requireSandbox(test.info());
    const state = () => ["a.txt", "b.txt", "new.txt", "mine.txt"].map((path) => read(product.folder, path));
    const command = "echo new > a.txt; rm b.txt; echo n > new.txt";
    product.model.script(calling({ name: "bash", args: { command } }), "Done.");
    await app.ask("change things");
    writeFiles(product.folder, { "mine.txt": "mine" });

    await app.chooseOn("Message", "Restore files to here");
    const dialog = app.page.getByRole("dialog", { name: "Restore files" });
    await expect(dialog.getByRole("group", { name: "Takes back your own changes" })).toContainText(
      "mine.txt is deleted",
    );
    await expect(dialog.getByRole("group", { name: "Takes back the agent's changes" })).toContainText(
      "b.txt comes back",
    );
    await dialog.getByRole("checkbox", { name: "Takes back your own changes" }).uncheck();
    await confirm(app, "Restore 3 files");
    expect(state()).toEqual(["old\n", "b\n", undefined, "mine"]);
    await expect(app.answers).toHaveCount(0);

    await app.page.reload();
    await expect(bar(app, "Last restore")).toContainText("Restored 3 files");
    await app.button("Undo…").click();
    await confirm(app, "Restore 3 files");
    expect(state()).toEqual(["new\n", undefined, "n\n", "mine"]);
  });

  test("sending from another node keeps the files, unless the user chooses otherwise", async ({ app, product }) => {
    await writeTwoVersions(app, product);
    await expect(bar(app, "Files on disk")).toBeHidden();
    await app.node(/First\./).click();
    await expect(bar(app, "Files on disk")).toContainText("Sending keeps them as they are");
    await app.button("Restore on sending").click();
    product.model.script("Third.");
    await app.ask("go on");
    expect(read(product.folder, "a.txt")).toBe("one\n");
    await expect(bar(app, "Files on disk")).toBeHidden();
    await expect(bar(app, "Last restore")).toContainText("Restored 1 file");

    await app.node(/Second\./).click();
    await app.button("Restore now…").click();
    await confirm(app, "Restore 1 file");
    expect(read(product.folder, "a.txt")).toBe("two\n");
    await expect(bar(app, "Files on disk")).toBeHidden();
  });

  test("a message that was held back is sent with the choice of files", async ({ app, product }) => {
    await writeTwoVersions(app, product);
    product.model.script(pausing("Working").step, "Third.");
    await app.send("slow");
    await expect(app.answers.last()).toContainText("Working");
    await app.message.fill("go on");
    await app.button("Send when done").click();
    await app.button("Stop").click();
    await expect(app.button("Send now")).toBeVisible();
    await app.waitUntilIdle();
    await app.node(/First\./).click();
    await app.button("Restore on sending").click();
    await app.button("Send now").click();
    await expect(app.answers.last()).toContainText("Third.");
    expect(read(product.folder, "a.txt")).toBe("one\n");
  });

  test("a restore that was cut short says so, and the palette undoes it", async ({ app, product }) => {
    await writeTwoVersions(app, product);
    await choose(app, /First\./, "Restore files to here…");
    await app.page.getByRole("checkbox", { name: "Take the chat there too" }).uncheck();
    await confirm(app, "Restore 1 file");
    const path = new URL(app.page.url()).pathname;
    const log = product.logPath(sessionIdOf(app));
    await product.kill();
    writeFileSync(log, readFileSync(log, "utf8").replace(/^.*"restore_end".*\n/m, ""));
    await product.serve();
    await app.open(product.url + path);

    await expect(bar(app, "Last restore")).toContainText("cut short");
    await app.page.keyboard.press("ControlOrMeta+k");
    await app.page.getByRole("option", { name: "Undo the last restore" }).click();
    await confirm(app, "Restore 1 file");
    expect(read(product.folder, "a.txt")).toBe("two\n");
  });

  test("a step opens to its diff, and Changes has that of the branch", async ({ app, page, product }) => {
    await writeTwoVersions(app, product);
    const dialog = page.getByRole("dialog", { name: "Changed files" });
    const diffsIn = (pane: Locator) => pane.getByRole("button", { name: "1 file: show the diff" });
    for (const pane of [app.tree, app.chat]) await expect(diffsIn(pane)).toHaveCount(2);
    await diffsIn(app.tree).first().click();
    await expect(dialog).toContainText(/a\.txt modified \+1 −1.*old.*one/);
    await page.keyboard.press("Escape");
    await diffsIn(app.chat).last().click();
    await expect(dialog).toContainText(/one.*two/);
    await page.keyboard.press("Escape");

    await app.button("Changes").click();
    await page.reload();
    const view = page.getByRole("region", { name: "Changes" });
    await expect(view.getByRole("listitem")).toContainText(/old.*two/);
    const download = page.waitForEvent("download");
    await view.getByRole("button", { name: "Download patch" }).click();
    expect(readFileSync(await (await download).path(), "utf8")).toContain("-old\n+two\n");
    await app.button("Free unused space").click();
    await expect(view.getByRole("status")).toContainText(/sessions use [\d.]+ k?B\. (Freed|All of it is in use)/);
  });

  test("a card counts its files while the run goes on", async ({ app, product }) => {
    product.model.script(write("a.txt", "one\n"), () => {});
    await app.send("write");
    await expect(app.chat.getByRole("button", { name: "1 file: show the diff" })).toBeVisible();
    await expect(app.node(/1 file/)).toBeVisible();
    await app.button("Stop").click();
  });

  test("the Data view shows the files as they were at a node", async ({ app, page, product }) => {
    product.model.script(write("t.csv", "name\nearly\n"), "First.", write("t.csv", "name\nlate\n"), "Second.");
    await app.ask("write one");
    await app.ask("write two");
    await choose(app, /First\./, "Browse its files");
    const view = page.getByRole("region", { name: "Data" });
    await view.getByRole("button", { name: /t\.csv/ }).click();
    await page.reload();
    await expect(view.getByRole("cell", { name: "early" })).toBeVisible();
    await expect(app.button("Upload files")).toBeHidden();
    await app.button("Show current files").click();
    await expect(view.getByRole("cell", { name: "late" })).toBeVisible();
  });
});

test("a managed workspace restores by itself, unless the user keeps the files", async ({ app, product }) => {
  await writeTwoVersions(app, product);
  const folder = await folderOf(app, product);
  await app.node(/First\./).click();
  await expect(bar(app, "Files on disk")).toContainText("Sending restores");
  await app.button("Keep them").click();
  product.model.script("Again.");
  await app.answers.last().hover();
  await app.button("Regenerate").click();
  await app.button("Keep the files and run").click();
  await expect(app.answers.last()).toHaveText("Again.");
  expect(read(folder, "a.txt")).toBe("two\n");
});

test("a folder that is too large says so, and a run from such a node can go on", async ({ app, product }) => {
  await writeTwoVersions(app, product);
  const folder = await folderOf(app, product);
  // Links, since they are made faster than files.
  for (const part of ["a", "b", "c", "d"]) {
    const first = join(folder, "huge", part, "0");
    writeFiles(folder, { [`huge/${part}/0`]: "" });
    for (let index = 1; index <= 25_000; index++) linkSync(first, first + index);
  }
  product.model.script("Third.", "Fourth.", "Fifth.");
  await app.ask("while large");
  await expect(bar(app, "Checkpoints")).toContainText(/gets no checkpoints.*\.gitignore.*huge/);
  await expect(app.node(/while large no checkpoint/)).toBeVisible();
  rmSync(join(folder, "huge"), { recursive: true });
  await app.ask("small again");
  await expect(bar(app, "Checkpoints")).toBeHidden();

  await app.node(/while large/).click();
  await expect(app.answers).toHaveCount(2);
  await app.message.fill("go on");
  await app.message.press("Enter");
  await app.button("Go on with the files as they are").click();
  await expect(app.answers.last()).toHaveText("Fifth.");
});

test.describe("with the demo model", () => {
  test.use({ productOptions: { demo: true } });

  test("a mess is rewound, and made again by undoing that", async ({ app, product }) => {
    requireSandbox(test.info());
    await app.ask("make a mess");
    const folder = await folderOf(app, product);
    await app.chat.getByRole("button", { name: "3 files: show the diff" }).click();
    await app.button("Restore to before…").click();
    await confirm(app, "Restore 3 files");
    expect(read(folder, "src/cart.js")).toBe(DEMO_PROJECT["src/cart.js"]);
    expect(read(folder, "scratch.txt")).toBeUndefined();
    await app.button("Undo…").click();
    await confirm(app, "Restore 3 files");
    expect(read(folder, "scratch.txt")).toBe("Left behind.\n");
  });
});
