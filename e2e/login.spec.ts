import { expect, test } from "./fixtures.ts";
import { Workbench } from "./workbench.ts";

const TOKEN = "a-long-token-for-this-test";

test.use({ productOptions: { env: { COPPICE_TOKEN: TOKEN } } });

test("with a token set, the page asks for it once, and again after signing out", async ({ page, product }) => {
  const app = new Workbench(page);
  await page.goto(product.url);
  await page.getByLabel("Token").fill("wrong");
  await app.button("Sign in").click();
  await expect(page.getByRole("alert")).toContainText(/token/i);

  await page.getByLabel("Token").fill(TOKEN);
  await app.button("Sign in").click();
  await app.ask("hello");
  await page.reload();
  await expect(app.answers).toHaveText(["ok"]);

  await app.button("Main menu").click();
  await page.getByRole("menuitem", { name: "Sign out" }).click();
  await expect(page.getByLabel("Token", { exact: true })).toBeVisible();
  expect((await page.request.get(`${product.url}/api/sessions`)).status()).toBe(401);
});
