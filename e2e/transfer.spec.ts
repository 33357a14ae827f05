import { readFileSync } from "node:fs";
import type { Locator } from "@playwright/test";
import { audit } from "./audit.ts";
import { expect, test } from "./fixtures.ts";

const TITLE = "<img src=x onerror=alert(1)> **plan**";
const turns = ["first question", "first answer", "second question", "second answer"].map((content, index) => ({
  parentUuid: index ? `r${index - 1}` : null,
  uuid: `r${index}`,
  sessionId: "s",
  type: index % 2 ? "assistant" : "user",
  message: { content },
}));
const LOG = [{ type: "custom-title", customTitle: TITLE }, ...turns]
  .map((line) => `${JSON.stringify(line)}\n`)
  .join("");

async function drop(target: Locator, name: string, text: string) {
  const dataTransfer = await target.page().evaluateHandle(
    ({ name, text }) => {
      const data = new DataTransfer();
      data.items.add(new File([text], name));
      return data;
    },
    { name, text },
  );
  await target.dispatchEvent("drop", { dataTransfer });
}

test("a dropped session opens with an inert title, takes a branch, and is exported", async ({ app, page, product }) => {
  await drop(app.sessions, "log.jsonl", `${LOG}{"torn`);
  await expect(page.getByRole("dialog")).toContainText(/1 session imported.*lines skipped: 1/);
  await app.button("Done").click();
  await expect(app.questions).toHaveText(["first question", "second question"]);
  await expect(app.header.getByRole("heading")).toHaveText(TITLE);
  await expect(app.sessions.getByRole("link")).toHaveText([TITLE]);
  await expect(page.locator("img[src=x]")).toHaveCount(0);

  await app.node(/first answer/).click();
  await expect(app.questions).toHaveCount(1);
  await app.ask("another way");
  expect(JSON.stringify(product.model.lastRequest)).toContain("first answer");
  expect(JSON.stringify(product.model.lastRequest)).not.toContain("second question");
  await expect(app.node(/second question/)).toBeVisible();

  for (const format of [/^HTML/, /^Markdown/, /^JSONL/, /^OpenAI/]) {
    await app.button("Main menu").click();
    await page.getByRole("menuitem", { name: "Export session" }).click();
    const download = page.waitForEvent("download");
    await page.getByRole("link", { name: format }).click();
    expect(readFileSync(await (await download).path(), "utf8")).toContain("another way");
  }
});

test("among picked files, a refusal is shown in the server's words and the rest come in", async ({ app, page }) => {
  await app.button("Import from another tool").click();
  const chooser = page.waitForEvent("filechooser");
  await app.button("Choose files").click();
  const files = Object.entries({ "notes.txt": "hello", "log.jsonl": LOG, "copy.jsonl": LOG });
  await (await chooser).setFiles(
    files.map(([name, text]) => ({ name, mimeType: "text/plain", buffer: Buffer.from(text) })),
  );
  await expect(page.getByRole("dialog").getByRole("listitem")).toContainText([
    '"notes.txt" is in no format that Coppice knows',
    "1 session imported",
    "1 already here",
  ]);
  await audit(page, "imported files");
});

test("a session dropped on the chat is uploaded or imported, as the user says", async ({ app, page }) => {
  await drop(app.message, "log.jsonl", LOG);
  await app.button("Upload").click();
  await expect(app.message).toHaveValue("@log.jsonl ");
  await drop(app.message, "log.jsonl", LOG);
  await app.button("Import").click();
  await expect(page.getByRole("dialog")).toContainText("1 session imported");
  await app.button("Done").click();
  await expect(app.questions).toHaveCount(2);
});

test("an import is cancelled", async ({ app, page }) => {
  await page.route("**/api/sessions/import*", () => {});
  await drop(app.sessions, "log.jsonl", LOG);
  await expect(page.getByRole("progressbar", { name: "Importing log.jsonl" })).toBeVisible();
  await app.button("Cancel").click();
  await expect(page.getByRole("dialog")).toContainText("Cancelled");
});

test("the timeline tells an imported call from a message with the same id", async ({ app }) => {
  const records = [
    turns[0],
    {
      ...turns[1],
      message: { content: [{ type: "tool_use", id: "e-r1", name: "Read", input: { file_path: "a.md" } }] },
    },
    { ...turns[2], message: { content: [{ type: "tool_result", tool_use_id: "e-r1", content: "text" }] } },
    turns[3],
  ];
  await drop(app.sessions, "log.jsonl", records.map((record) => JSON.stringify(record)).join("\n"));
  await app.button("Done").click();
  await expect(app.timeline).toContainText(/calls Read.*Read\s*a\.md/);
});

test("a sub-agent's prompt is not shown as yours", async ({ app, page }) => {
  await drop(app.sessions, "agent.jsonl", JSON.stringify({ ...turns[0], isSidechain: true }));
  await app.button("Done").click();
  await expect(page.getByRole("article", { name: "From the main agent" })).toHaveText("first question");
  await expect(app.questions).toHaveCount(0);
});

test("an export follows the branch on screen, though the leaf is elsewhere", async ({ app, page, product }) => {
  product.model.script("On screen.", "At the leaf.");
  const { sessionId, leafId } = await product.client.call("prompt", { body: { text: "first" } });
  await product.client.call("prompt", { body: { sessionId, text: "second", parentId: null } });
  await app.open(`${product.url}/s/${sessionId}?node=${leafId}`);
  await expect(app.answers).toHaveText(["On screen."]);
  await app.button("Main menu").click();
  await page.getByRole("menuitem", { name: "Export session" }).click();
  const download = page.waitForEvent("download");
  await page.getByRole("link", { name: /^Markdown/ }).click();
  const text = readFileSync(await (await download).path(), "utf8");
  expect(text).toContain("On screen.");
  expect(text).not.toContain("At the leaf.");
});
