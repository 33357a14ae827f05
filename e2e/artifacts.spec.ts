import { once } from "node:events";
import { rmSync } from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { calling } from "@coppice/testing";
import { expect, test } from "./fixtures.ts";
import { Workbench } from "./workbench.ts";

const TOKEN = "a-long-token-for-this-test";
const write = (path: string, content: string) => ({ name: "write_file", args: { path, content } });
const square = (side: number) =>
  `<svg xmlns="http://www.w3.org/2000/svg" width="${side}" height="${side}"><circle cx="50%" cy="50%" r="40%"/></svg>`;

const CHART = `<!doctype html><h1>Umsätze</h1><div id="chart" style="height:300px"></div>
<script src="/vendor/echarts.min.js"></script>
<script>echarts.init(document.getElementById("chart"), null, { renderer: "svg" })
  .setOption({ xAxis: { data: ["Tea", "Coffee"] }, yAxis: {}, series: [{ type: "bar", data: [3, 5] }] })</script>`;

test.describe("in a folder", () => {
  test.use({ productOptions: { files: {} } });

  test("a report draws in the chat, outside the folded steps, and offline once downloaded", async ({
    app,
    page,
    product,
    context,
  }) => {
    product.model.script(calling(write("reports/销售 #1.html", CHART)), "Coffee leads.");
    await app.ask("chart it");
    await expect(app.chat.getByRole("button", { name: /1 step/ })).toHaveAttribute("aria-expanded", "false");
    await expect(app.chat.frameLocator("iframe").getByText("Coffee", { exact: true })).toBeVisible();

    await app.button("Enlarge reports/销售 #1.html").click();
    await expect(page.getByRole("dialog").frameLocator("iframe").getByRole("heading")).toHaveText("Umsätze");
    await page.keyboard.press("Escape");

    const downloading = page.waitForEvent("download");
    await app.chat.getByRole("link", { name: /^Download/ }).click();
    const saved = join(product.scratch, "saved.html");
    await (await downloading).saveAs(saved);
    await page.goto("about:blank");
    await context.setOffline(true);
    await page.goto(pathToFileURL(saved).href);
    await expect(page.getByText("Coffee", { exact: true })).toBeVisible();
    await page.setViewportSize({ width: 400, height: 600 });
    await expect(page.getByText("Coffee", { exact: true })).toBeInViewport();
  });

  test("more than five fold, and each opens to its own version", async ({ app, product }) => {
    const names = ["a", "b", "c", "d", "e", "f", "g"].map((name) => `${name}.svg`);
    product.model.script(calling(...names.map((name) => write(name, square(40)))), "Drawn.");
    await app.ask("draw");
    const cards = app.chat.getByRole("list", { name: "Artifacts" }).getByRole("listitem");
    await expect(cards).toHaveCount(5);
    await app.button("Show 2 more files").click();
    await expect(cards).toHaveCount(7);

    await cards.first().getByRole("button", { expanded: false }).click();
    await expect(cards.first().getByAltText("a.svg")).toHaveJSProperty("naturalWidth", 40);
    rmSync(join(product.folder, "b.svg"));
    await cards.nth(1).getByRole("button", { expanded: false }).click();
    await expect(cards.nth(1).getByAltText("b.svg")).toHaveJSProperty("naturalWidth", 40);

    product.model.script(calling(write("a.svg", square(80))), "Redrawn.");
    await app.ask("larger");
    await expect(cards.last()).toContainText("a.svg");
    await cards.last().getByRole("button", { expanded: false }).click();
    await expect(cards.last().getByAltText("a.svg")).toHaveJSProperty("naturalWidth", 80);
    await app.page.reload();
    await cards.first().getByRole("button", { expanded: false }).click();
    await expect(cards.first().getByAltText("a.svg")).toHaveJSProperty("naturalWidth", 40);
  });

  test("a CSV file opens as a table", async ({ app, product }) => {
    product.model.script(calling(write("sums.csv", "region,units\nnorth,195\n")), "Saved.");
    await app.ask("sum it");
    const card = app.chat.getByRole("list", { name: "Artifacts" });
    await card.getByRole("button", { expanded: false }).click();
    await expect(card.getByRole("cell")).toHaveText(["north", "195"]);
  });

  test("an upload shows on the next message, whose text stays as typed", async ({ app, product }) => {
    await app.ask("hello");
    const { sessionId: id } = await product.client.call("currentSession");
    await product.client.call("uploadFile", { id, path: "notes.txt", file: new Blob(["12345"]) });
    await app.ask("read it");
    await expect(app.chat.getByRole("list", { name: "Uploads" })).toHaveText("notes.txt5 B");
  });
});

for (const token of [undefined, TOKEN]) {
  test.describe(token ? "with a token" : "with no token", () => {
    test.use({ productOptions: { env: { COPPICE_TOKEN: token } } });

    test("a report's scripts run, but reach neither the API, the page nor another server", async ({
      browser,
      product,
    }) => {
      const heard: unknown[] = [];
      const other = createServer((request, response) => response.end(String(heard.push(request.url))));
      await once(other.listen(0, "127.0.0.1").unref(), "listening");
      const elsewhere = `http://127.0.0.1:${(other.address() as AddressInfo).port}`;
      const report = `${CHART}<output></output>
        <script>
          onmessage = ({ data }) => { location = data };
          const load = (tag, src) => new Promise((onload, onerror) =>
            document.body.append(Object.assign(document.createElement(tag), { src, onload, onerror })));
          const tries = [
            () => parent.document.title,
            () => document.cookie,
            () => localStorage.length,
            () => open("${elsewhere}/window").closed,
            () => { top.location = "${elsewhere}/top" },
            () => fetch("/api/sessions", { mode: "no-cors" }),
            () => fetch("${elsewhere}/fetch", { mode: "no-cors" }),
            () => load("script", "${elsewhere}/script"),
            () => load("img", "${elsewhere}/image"),
          ];
          Promise.allSettled(tries.map(async (attempt) => attempt())).then((outcomes) => {
            document.querySelector("output").textContent = [...new Set(outcomes.map(({ status }) => status))];
          });
        </script>`;

      // A context of its own, since the usual one counts each refusal as a fault.
      const context = await browser.newContext();
      const page = await context.newPage();
      if (token) await page.request.post(product.client.url("login", {}), { data: { token } });
      const app = new Workbench(page);
      await app.open(product.url);
      product.model.script(calling(write("report.html", report)), "Done.");
      await app.ask("report");
      const { sessionId: id } = await product.client.call("currentSession");

      const frame = page.frameLocator("iframe");
      const openReport = async (url: string) => {
        await page.goto(url);
        await expect(frame.getByText("Coffee", { exact: true })).toBeVisible();
        await expect(frame.getByRole("status")).toHaveText("rejected");
      };
      // Not by key or click: Chromium may never acknowledge input to a frame that is leaving, and the test would hang.
      const sendReportTo = (address: string) => page.evaluate((to) => frames[0].postMessage(to, "*"), address);

      for (const url of [page.url(), product.client.url("readFile", { id, path: "report.html" })]) {
        await openReport(url);
        const refused = page.waitForResponse(`${product.url}/api/sessions`);
        await sendReportTo("/api/sessions");
        expect((await refused).status()).toBe(403);

        await openReport(url);
        const blocked = page.waitForEvent("console", (message) => message.text().includes("frame-src"));
        await sendReportTo(`${elsewhere}/navigated`);
        await blocked;
        expect(page.url()).toBe(url);
      }
      expect(heard).toEqual([]);
      await context.close();
      other.close();
    });
  });
}
