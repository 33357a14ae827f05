import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import AxeBuilder from "@axe-core/playwright";
import { calling, pausing } from "@coppice/testing";
import type { Page } from "@playwright/test";
import writeWorkbook from "write-excel-file/node";
import { expect, test } from "./fixtures.ts";

const files = {
  "src/cart.ts": "const total = 1;",
  "销售 数据.csv": "类别,金额\n茶,12\n咖啡,\n",
  ".gitignore": ".env",
  ".env": "old",
};
test.use({ productOptions: { files } });

const dataIn = (page: Page) => page.getByRole("region", { name: "Data" });
const fileOf = (name: string, text: string) => ({ name, mimeType: "text/plain", buffer: Buffer.from(text) });
const pick = (page: Page, name: string, text: string) =>
  dataIn(page).locator("input[type=file]").setInputFiles(fileOf(name, text));

test("before any message, a file is uploaded, previewed and downloaded, and others are browsed", async ({
  app,
  page,
}) => {
  await app.message.fill("kept");
  await app.button("Data").click();
  await pick(page, "q#3.csv", `n,name\n${Array.from({ length: 2000 }, (_, n) => `${n},<b>x</b>`).join("\n")}`);
  const data = dataIn(page);
  await expect(data.getByRole("columnheader")).toHaveText(["n BIGINT", "name VARCHAR"]);
  await expect(data).toContainText("of 2,000 rows");
  await expect(data.getByRole("cell", { name: "<b>x</b>" })).toHaveCount(100);
  await expect(app.sessions.getByRole("link")).toHaveText(["q#3.csv"]);
  await page.reload();
  const download = page.waitForEvent("download");
  await data.getByRole("link", { name: "Download" }).click();
  expect((await download).suggestedFilename()).toBe("q#3.csv");
  expect((await new AxeBuilder({ page }).analyze()).violations).toEqual([]);

  await data.getByRole("searchbox").fill("CART");
  await expect(data.getByRole("navigation").getByRole("button")).toHaveCount(1);
  await page.keyboard.press("ArrowDown");
  await expect(data.locator("pre")).toHaveText("const total = 1;");
  await app.button("Mention in the chat").click();
  await expect(app.message).toHaveValue("kept @src/cart.ts ");
});

test("a workbook has a tab for each sheet, and says what it left out or doubts", async ({ app, page }) => {
  const header = ["item", "amount"];
  const buffer = await writeWorkbook([
    { sheet: "Orders", data: [header, ["saw", 1.659], ["pot", 2], ["Total", 3.659]] },
    { sheet: "Stale", data: [header, ["saw", 1], ["pot", 2], ["Total", 99]] },
    { sheet: "Returns", data: [header, ["twine", 7]] },
  ]).toBuffer();
  await app.button("Data").click();
  const data = dataIn(page);
  await data.locator("input[type=file]").setInputFiles({ name: "shop.xlsx", mimeType: "application/zip", buffer });
  await expect(data.getByRole("cell", { name: "1.659" })).toBeVisible();
  await expect(data.getByRole("tabpanel")).toContainText("without its totals");
  await data.getByRole("tab", { name: "Stale" }).click();
  await expect(data.getByRole("tabpanel")).toContainText("may be data or a total");
  await expect(data.getByRole("cell", { name: "99" })).toBeVisible();
  await data.getByRole("tab", { name: "Returns" }).click();
  await expect(data.getByRole("cell", { name: "twine" })).toBeVisible();
  expect((await new AxeBuilder({ page }).analyze()).violations).toEqual([]);
});

test("Excel's plain CSV keeps its letters, as a table and as text", async ({ app, page }) => {
  await app.button("Data").click();
  const data = dataIn(page);
  const buffer = Buffer.from("Ware;Preis\r\nGetränke;1,50\r\n", "latin1");
  await data.locator("input[type=file]").setInputFiles({ name: "waren.csv", mimeType: "text/csv", buffer });
  await expect(data.getByRole("cell", { name: "Getränke" })).toBeVisible();
  await data.getByRole("button", { name: /text/i }).click();
  await expect(data.locator("pre")).toContainText("Getränke;1,50");
});

test("it asks before replacing even an ignored file, and says why an upload failed", async ({ app, page, product }) => {
  const stored = () => readFileSync(join(product.folder, ".env"), "utf8");
  await app.button("Data").click();
  await pick(page, ".env", "new");
  await app.button("Keep the old").click();
  await pick(page, ".env", "new");
  await expect(app.button("Replace")).toBeVisible();
  expect(stored()).toBe("old");
  await app.button("Replace").click();
  await expect.poll(stored).toBe("new");

  await app.button("Undo…").click();
  await app.button("Restore 1 file").click();
  await expect.poll(stored).toBe("old");
  await expect(page.getByRole("dialog")).toBeHidden();

  await pick(page, "src", "a file in the place of a folder");
  await expect(dataIn(page).getByRole("alert")).toContainText(/src was not uploaded.*folder/);
});

test("an upload that replaced a file is undone where it was made", async ({ app, page, product }) => {
  await app.button("Data").click();
  await pick(page, "销售 数据.csv", "n\n1\n");
  await app.button("Replace").click();
  await expect(page.getByRole("region", { name: "Last upload" })).toContainText("replaced 销售 数据.csv");
  await app.button("Undo…").click();
  const dialog = page.getByRole("dialog", { name: "Undo the upload" });
  await expect(dialog).toContainText("Puts 销售 数据.csv back as it was before the upload");
  await app.button("Restore 1 file").click();
  await expect(dialog).toBeHidden();
  await expect(dataIn(page)).toContainText("咖啡");
  expect(readFileSync(join(product.folder, "销售 数据.csv"), "utf8")).toBe(files["销售 数据.csv"]);
});

test("a slow upload shows its progress, and cancelling it leaves nothing", async ({ app, page, product, context }) => {
  await app.button("Data").click();
  await app.button("Browse the folder").click();
  await expect(dataIn(page)).toContainText("cart.ts");
  const network = await context.newCDPSession(page);
  await network.send("Network.enable");
  const slow = { offline: false, latency: 0, downloadThroughput: -1, uploadThroughput: 20_000 };
  await network.send("Network.emulateNetworkConditions", slow);
  await pick(page, "big.txt", "x".repeat(2_000_000));
  await expect(page.getByRole("progressbar")).toHaveAttribute("value", /^[1-9]/);
  const aborted = page.waitForEvent("requestfailed", (request) => request.method() === "PUT");
  await app.button("Cancel big.txt").click();
  await aborted;
  await expect(page.getByRole("list", { name: "Uploads" })).toBeHidden();
  expect(existsSync(join(product.folder, "big.txt"))).toBe(false);
});

test("the list follows a run's steps", async ({ app, page, product }) => {
  const [before, after] = [pausing("One ", "moment."), pausing("Nearly ", "done.")];
  product.model.script(
    before.step,
    calling({ name: "write_file", args: { path: "made.txt", content: "x" } }),
    after.step,
  );
  await app.send("go");
  await expect(app.answers).toHaveText(["One"]);
  await app.message.fill("write it");
  await app.button("Steer now").click();
  await expect(app.message).toHaveValue("");
  await app.button("Data").click();
  await expect(dataIn(page)).toContainText("cart.ts");
  before.resume();
  await expect(dataIn(page)).toContainText("made.txt");
  after.resume();
});

test("@ completes a path, but not under an input method, and a dropped file is named", async ({ app, page }) => {
  const choices = page.getByRole("listbox", { name: "Files to mention" }).getByRole("option");
  await app.message.pressSequentially("看@");
  await expect(choices).toHaveCount(3);
  await page.keyboard.type("销售");
  await expect(choices).toHaveText(["销售 数据.csv"]);
  await expect(app.message).toHaveAttribute("aria-activedescendant", (await choices.getAttribute("id")) ?? "");
  await app.message.dispatchEvent("keydown", { key: "Enter", isComposing: true });
  await expect(app.message).toHaveValue("看@销售");
  await page.keyboard.press("Enter");
  await page.keyboard.type("and @c");
  await expect(choices.first()).toHaveText("src/cart.ts");
  await page.keyboard.press("Escape");
  await expect(choices).toHaveCount(0);
  await expect(app.sessions).toContainText("No sessions yet");

  const dataTransfer = await page.evaluateHandle(() => {
    const data = new DataTransfer();
    data.items.add(new File(["hello"], "notes.txt"));
    return data;
  });
  await app.message.dispatchEvent("drop", { dataTransfer });
  await expect(app.message).toHaveValue('看@"销售 数据.csv" and @c @notes.txt ');
});
