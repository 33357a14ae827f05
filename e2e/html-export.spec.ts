import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { calling, type Product } from "@coppice/testing";
import { expect, test } from "./fixtures.ts";

/** Saves the export, and stops the server. */
async function saved(product: Product, id: string) {
  const path = join(product.scratch, "export.html");
  const response = await fetch(product.client.url("exportSession", { id, query: { format: "html" } }));
  writeFileSync(path, await response.text());
  await product.kill();
  return pathToFileURL(path).href;
}

test("an HTML export opens offline, switches branches and keeps text inert", async ({ page, product }) => {
  const markup = `</script><img src=x onerror="document.title='ran'"> [link](javascript:alert(1)) ![chart](${product.url}/a.png)`;
  product.model.script(
    calling({ name: "calculator", args: { expression: "19.99*3" } }, { name: "read_file", args: { path: "<b>.ts" } }),
    "The total is **rounded twice**:\n\n| step | value |\n|-|-|\n| `line()` | 59.97 |\n\n```ts\nreturn round(sum);\n```",
    markup,
    "Now it is rounded once.",
  );
  const prompt = (body: object) => product.client.call("prompt", { body });
  const { sessionId, leafId } = await prompt({ sessionId: "new", text: "Why does the <cart> test fail?" });
  await prompt({ sessionId, text: "Round in the view" });
  await prompt({ sessionId, text: "Round once, in total()", parentId: leafId });
  const url = await saved(product, sessionId);
  const requests: string[] = [];
  page.on("request", (request) => requests.push(request.url()));
  await page.goto(url);

  const main = page.getByRole("main");
  await expect(main.getByRole("cell", { name: "59.97" })).toBeVisible();
  await expect(main.getByText("expression")).toBeHidden();
  await main.getByText("calculator").click();
  await expect(main.getByText("expression")).toBeVisible();
  await expect(main.getByText("Now it is rounded once.")).toBeVisible();
  await main.getByRole("button", { name: "Previous branch" }).click();
  await expect(main.getByText("Now it is rounded once.")).toBeHidden();
  await expect(main.getByText("</script><img src=x")).toBeVisible();
  await expect(main.getByRole("link")).toHaveText(["Image: chart"]);
  await expect(page.locator("img")).toHaveCount(0);
  await page.getByRole("navigation").getByRole("button", { name: "Round once" }).click();
  await expect(main.getByText("Now it is rounded once.")).toBeVisible();
  await expect(page).toHaveTitle("Why does the <cart> test fail?");
  expect(requests).toEqual([url]);
});

test("a path 100,000 deep is exported and can be switched to", async ({ page, product }) => {
  test.slow();
  const entry = (id: string, parentId: string | null) => {
    const message = { role: "user", content: [{ type: "text", text: id }] };
    return { type: "message", id, parentId, timestamp: "2026-01-01T00:00:00Z", message };
  };
  const deep = Array.from({ length: 100_000 }, (_, n) => entry(`deep-${n}`, n ? `deep-${n - 1}` : null));
  const records = [{ type: "session", version: 1, id: "deep" }, ...deep, entry("short", null)];
  writeFileSync(product.logPath("deep"), records.map((record) => `${JSON.stringify(record)}\n`).join(""));
  await page.goto(await saved(product, "deep"));
  const isShown = () => page.evaluate(`!document.querySelector('[data-parent="99998"]').hidden`);
  expect(await isShown()).toBe(false);
  await page.evaluate(`document.querySelector('[data-via="0"]').click()`);
  expect(await isShown()).toBe(true);
});
