import { readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { calling, requirePostgres, requireSandbox, startPostgres } from "@coppice/testing";
import { audit } from "./audit.ts";
import { expect, test } from "./fixtures.ts";

const PASSWORD = "reader-3f9a61c07e";

test("a database is tested, added, previewed, queried and removed, and its URL shows nowhere", async ({
  app,
  page,
  product,
}) => {
  requirePostgres(test.info());
  test.slow();
  const server = await startPostgres();
  try {
    await server.sql(`create role reader login password '${PASSWORD}';
      create table customers as select 'Hill Farm' as name; create table orders as select 30.75 as total;
      grant select on customers, orders to reader`);
    await app.button("Data").click();
    await app.button("Add a database").click();
    const dialog = page.getByRole("dialog");
    await dialog.getByLabel("URL").fill(server.url);
    await app.button("Test").click();
    await expect(dialog).toContainText(/superuser.*CREATE ROLE/s);
    await audit(page, "adding a database");
    await dialog.getByLabel("URL").fill(server.urlOf("reader", PASSWORD));
    await dialog.getByLabel("Name").fill("shop");
    await app.button("Test").click();
    await expect(dialog).toContainText("can read 2 tables");
    await dialog.getByRole("button", { name: "Add" }).click();
    await expect(page.getByRole("cell", { name: "Hill Farm" })).toBeVisible();
    await page.getByRole("tab", { name: "orders" }).click();
    await expect(page.getByRole("cell", { name: "30.75" })).toBeVisible();
    await audit(page, "a database");

    await product.restart();
    const sql = `select total, '${PASSWORD.slice(0, 6)}' || '${PASSWORD.slice(6)}' from orders`;
    product.model.script(calling({ name: "query_database", args: { database: "shop", sql } }), "Done.");
    const { sessionId } = await product.client.call("prompt", { body: { text: "look", sessionId: "new" } });
    const sent = JSON.stringify(product.model.requests);
    expect(sent).toMatch(/shop \(PostgreSQL\).*30\.75/);
    const listed = JSON.stringify(await product.client.call("listDatabases", {}));
    expect(sent + listed + readFileSync(product.logPath(sessionId), "utf8")).not.toContain(PASSWORD);
    const stored = join(product.home, ".keys/databases.json");
    expect(statSync(stored).mode & 0o777).toBe(0o600);

    await page.reload();
    await app.button("Remove the database").click();
    await dialog.getByRole("button", { name: "Remove" }).click();
    await expect(page.getByRole("navigation", { name: "Databases" })).toBeHidden();
    expect(readFileSync(stored, "utf8")).not.toContain(PASSWORD);
  } finally {
    await server.stop();
  }
});

test.describe("with the demo model", () => {
  test.use({ productOptions: { demo: true } });

  test("a SQLite file is explored in the chat, and its tables show in Data", async ({ app, page }) => {
    requireSandbox(test.info());
    test.slow();
    await app.ask("explore a database");
    await expect(app.answers.last()).toContainText(/orders.*Corner Nursery/s);
    await app.button("Data").click();
    await page.getByRole("button", { name: /^shop\.db/ }).click();
    await page.getByRole("tab", { name: "orders" }).click();
    await expect(page.getByRole("columnheader", { name: "day DATE" })).toBeVisible();
  });
});
