import writeWorkbook from "write-excel-file/node";
import { expect, test } from "./fixtures.ts";

test.use({ productOptions: { demo: true } });

const SALES = [
  ["category", "product", "amount"],
  ["Tea", "Sencha", 120],
  ["Coffee", "Espresso", 200],
  ["Tea", "Oolong", 150],
  ["Cocoa", "Dark", 40],
];

test("a workbook is uploaded, asked about, and drawn as a chart in the chat", async ({ app, page }) => {
  const buffer = await writeWorkbook(SALES, { sheet: "Orders" }).toBuffer();
  await app.button("Data").click();
  const data = page.getByRole("region", { name: "Data" });
  await data.locator("input[type=file]").setInputFiles({ name: "sales.xlsx", mimeType: "application/zip", buffer });
  await expect(data).toContainText("4 rows · 3 columns");

  await app.button("Chat").click();
  await app.message.fill("which category sells best");
  await app.button("Send").click();
  await expect(app.answers.last()).toContainText(/Tea sells best.*270/s);
  await expect(app.status).toHaveText("Ready");
  await expect(page.getByText("sales.xlsx was uploaded")).toBeHidden();
  await app.chat.getByRole("button", { name: /2 steps/ }).click();
  await app.chat
    .getByRole("button", { name: /query_database/ })
    .last()
    .click();
  await expect(app.chat.getByRole("columnheader", { name: "category VARCHAR" })).toBeVisible();

  await app.message.fill("make a chart");
  await app.button("Send").click();
  const report = app.chat.locator("iframe").contentFrame();
  await expect(report.locator("[_echarts_instance_]").locator("canvas, svg").first()).toBeVisible();
});
