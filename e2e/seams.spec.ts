import { copyFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { REPOSITORY } from "@coppice/testing";
import { expect, test } from "./fixtures.ts";

test.use({ productOptions: { demo: true } });

test("a recorded run is kept, tried by its command and by its request, and a trial is shared", async ({
  app,
  page,
  product,
}) => {
  test.slow();
  copyFileSync(join(REPOSITORY, "examples/refund-agent.mjs"), join(product.folder, "agent.mjs"));
  symlinkSync(join(REPOSITORY, "node_modules"), join(product.scratch, "node_modules"));
  const { stderr } = await product.run(["record", "--demo", "--", "node", "agent.mjs", "Refund order 7"]);
  await page.goto(String(stderr.match(/http\S+/)));
  await expect(app.answers.last()).toContainText("No refund: order 7");
  await app.chooseOn("Answer", "Keep as a test case");
  const dialog = page.getByRole("dialog");
  await expect(dialog).toContainText("runs none of the agent's tools");
  await dialog.getByRole("textbox").last().fill("order 7 is 45");
  await dialog.getByRole("button", { name: "Keep", exact: true }).click();

  await expect(dialog).toContainText('command: [ "node", "agent.mjs" ]');
  const saving = page.waitForEvent("download");
  await dialog.getByRole("link", { name: "Save as a file" }).click();
  const file = await saving;
  await file.saveAs(join(product.folder, file.suggestedFilename()));
  const evaluated = await product.run(["eval", "coppice-suite.yaml", "--min-pass", "1"]);
  expect(evaluated, evaluated.stderr).toMatchObject({ code: 0, stdout: expect.stringContaining("1/1") });

  await dialog.getByRole("button", { name: "Try it against a changed prompt" }).click();
  await dialog.getByRole("textbox", { name: "Repeats" }).fill("1");
  await dialog.getByRole("button", { name: "Run 2 trials" }).click();
  await expect(page.getByRole("link", { name: "Trial 1: Passed" })).toHaveCount(2);
  await page.getByRole("link", { name: "Trial 1: Passed" }).first().click();

  await expect(page.getByRole("link", { name: "Back to the experiment" })).toBeVisible();
  const id = String(new URL(page.url()).pathname.split("/").at(-1));
  await page.goto((await product.client.call("createShare", { id, body: {} })).url);
  const trial = page.getByRole("region", { name: "Trial" });
  await expect(trial).toContainText("The answer contains “order 7 is 45”");
  await expect(trial.getByRole("link")).toHaveCount(0);
});

test("a sub-agent that an import did not bring says so, and offers no way there", async ({ page, product }) => {
  const { client } = product;
  const { sessionId: id } = await client.call("prompt", { body: { sessionId: "new", text: "send three sub-agents" } });
  const file = await (await fetch(client.url("exportSession", { id, query: { format: "jsonl" } }))).blob();
  await client.call("deleteSession", { id });
  await page.goto(`${product.url}/s/${(await client.call("importSessions", { file })).sessions[0]?.id}`);
  await page.getByRole("region", { name: "Chat" }).getByRole("button", { name: /steps/ }).first().click();
  const step = page.getByRole("region", { name: /^Sub-agent/ }).first();
  await expect(step).toContainText("its steps are not here");
  await expect(step.getByRole("link")).toHaveCount(0);
});
