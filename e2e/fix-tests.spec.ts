import { readFileSync } from "node:fs";
import { join } from "node:path";
import { requireSandbox, writeFiles } from "@coppice/testing";
import { DEMO_PROJECT } from "../packages/models/src/demo/project.ts";
import { expect, test } from "./fixtures.ts";

test.use({ productOptions: { demo: true, files: DEMO_PROJECT } });
test.beforeEach(() => requireSandbox(test.info()));

test("runs a folder's tests, fixes the code and runs them again", async ({ app, product }) => {
  const waiting = `import { existsSync } from "node:fs";
import { setTimeout } from "node:timers/promises";
while (!existsSync("go")) await setTimeout(20);`;
  writeFiles(product.folder, { "test/last.test.js": waiting });

  await app.send("fix the tests");
  await expect(app.chat.getByRole("log", { name: "Latest output" })).toBeVisible();
  await expect(app.chat.getByRole("button", { name: /running bash node --test/ })).toBeVisible();
  writeFiles(product.folder, { go: "" });

  await expect(app.answers.last()).toContainText("All 3 tests pass.", { timeout: 30_000 });
  await app.waitUntilIdle();
  expect(readFileSync(join(product.folder, "src/cart.js"), "utf8")).toContain("sum += price * (1 - discount)");
  await app.chat.getByRole("button", { name: /steps/ }).click();
  await expect(app.chat.getByRole("button", { name: /done bash node --test/ })).toBeVisible();
  await app.chat.getByRole("button", { name: /failed bash node --test . fail 1 exit 1/ }).click();
  await expect(app.chat).toContainText("takes a discount off the whole cart");
});

test("shows a command's output as a terminal would, until it is stopped", async ({ app }) => {
  await app.send(String.raw`run printf '\e[31mred\e[0m\n10%%\r90%%'; sleep 600`);
  const output = app.chat.getByRole("log", { name: "Latest output" });
  await expect(output).toHaveText("red 90%");
  await app.chat.getByRole("button", { name: /running bash/ }).click();
  await expect(output).toHaveText("red 90%");

  await app.button("Stop").click();
  await expect(output).toBeHidden();
  await expect(app.button("Send")).toBeVisible();
});
