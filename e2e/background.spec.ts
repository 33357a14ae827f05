import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { calling, requireSandbox } from "@coppice/testing";
import { expect, test } from "./fixtures.ts";

test.describe("with the demo model", () => {
  test.use({ productOptions: { env: { MODEL_NAME: "demo" } } });

  test("a dev server is opened on an origin of its own, watched and stopped", async ({ app, page, product }) => {
    requireSandbox(test.info());
    await app.ask("start a dev server");
    await page.reload();
    const list = page.getByRole("list", { name: "Background commands" });
    const [tab] = await Promise.all([page.context().waitForEvent("page"), list.getByRole("link").click()]);
    await expect(tab.getByRole("heading")).toHaveText("Hello from the workspace");
    const statusOf = (url: string) => tab.evaluate((to) => fetch(to).then(({ status }) => status, String), url);
    expect(await statusOf("/from/the/tab")).toBe(200);
    expect(await statusOf(`${product.url}/api/sessions`)).toContain("Failed to fetch");

    await page.bringToFront();
    await list.getByRole("button", { name: /dev-server/ }).click();
    await expect(list.getByRole("log")).toContainText("GET /from/the/tab");
    await list.getByRole("button", { name: "Stop command" }).click();
    await expect(list).toContainText("stopped");
    expect(await statusOf("/")).toBe(404);
    await list.getByRole("button", { name: "Dismiss" }).click();
    await expect(list).toBeHidden();
  });
});

test("questions that are open together are shown in turn", async ({ app, page, product }) => {
  const site = createServer((_, response) => response.end("Cut hazel in winter.")).listen(0, "127.0.0.1");
  await once(site, "listening");
  const urls = [`http://127.0.0.1:${(site.address() as AddressInfo).port}/a`, `${product.url}/b`];
  product.model.script(calling(...urls.map((url) => ({ name: "fetch_url", args: { url } }))), "Done.");
  await app.send("read both");
  const card = page.getByRole("region", { name: "Approval" });
  await expect(card).toContainText("1 more question");
  await expect(app.chat.getByRole("img", { name: "waiting" })).toHaveCount(2);
  await card.getByRole("button", { name: "Allow" }).click();
  await expect(card).toContainText(urls[1]);
  await card.getByRole("button", { name: "Deny" }).click();
  await expect(app.chat).toContainText("Done.");
  expect(JSON.stringify(product.model.lastRequest)).toMatch(/Cut hazel.*denied/);
  site.close();
});
