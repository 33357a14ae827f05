import { calling } from "@coppice/testing";
import { expect, test } from "./fixtures.ts";

test.beforeEach(async ({ app, product }) => {
  product.model.script("Shared.", "Cold.", "Warm.");
  await app.ask("first");
  await app.ask("second");
  await expect(app.answers).toHaveText(["Shared.", "Cold."]);
  const { sessions } = await product.client.call("listSessions");
  const id = sessions[0]?.id ?? "";
  const { entries } = await product.client.call("sessionPath", { id, query: {} });
  await product.client.call("startRun", { body: { sessionId: id, parentId: entries[2]?.id, temperature: 1.5 } });
  await expect(app.answers).toHaveText(["Shared.", "Warm."]);
  await expect(app.status).toHaveText("Ready");
});

test("two picked nodes are read from where they part, and either is taken up", async ({ app, page }) => {
  const [first, second] = [
    page.getByRole("region", { name: "Branch A" }),
    page.getByRole("region", { name: "Branch B" }),
  ];
  await app.node("Answer Cold.").click({ button: "right" });
  await page.getByRole("menuitem", { name: "Compare with…" }).click();
  await expect(page).toHaveURL(/compare=/);
  await app.node("Answer Warm.").click();
  await expect(page).toHaveURL(/compare=.+&with=/);
  await page.reload();

  await expect(app.chat).toContainText("part after “second”");
  await expect(first.getByRole("article")).toHaveText(["Cold."]);
  await expect(second.getByRole("article")).toHaveText(["Warm."]);
  await expect(app.chat.getByRole("row", { name: "Temperature default 1.5" })).toBeVisible();
  await expect(first).toContainText("100 tokens in, 10 out");

  await app.button("Go on with A").click();
  await expect(app.answers).toHaveText(["Shared.", "Cold."]);
  await page.goBack();
  await expect(first).toBeVisible();
  await page.keyboard.press("Escape");
  await expect(app.message).toBeVisible();
});

test("the switch between branches compares them, with the edit of the system prompt and the judge's tokens", async ({
  app,
  page,
  product,
}) => {
  product.model.script("Arr.", calling({ name: "submit_verdict", args: { passed: true, missing: "" } }));
  await app.chat.getByRole("button", { name: /^Settings/ }).click();
  await app.chat.getByRole("switch", { name: "Judge" }).click();
  const prompt = app.chat.getByRole("textbox", { name: "System prompt" });
  await prompt.fill(`${await prompt.inputValue()} Talk like a pirate.`);
  await app.chat.getByRole("switch", { name: "bash" }).click();
  await app.button("Regenerate with these").click();
  await expect(app.answers.last()).toContainText("Arr.");
  await app.button("Compare").click();
  await expect(app.chat.getByRole("row", { name: /^System prompt.*Talk like a pirate/ })).toBeVisible();
  await expect(app.chat.getByRole("row", { name: "Tools with bash without bash" })).toBeVisible();
  await expect(page.getByRole("region", { name: "Branch A" })).toContainText("Warm.");
  await expect(page.getByRole("region", { name: "Branch B" })).toContainText("200 tokens in, 20 out");
});

test("at 390 px the two branches are stacked", async ({ app, page }) => {
  await page.setViewportSize({ width: 390, height: 800 });
  await app.button("Tree").click();
  await app.node("Answer Cold.").getByRole("button", { name: "Node actions" }).click();
  await page.getByRole("menuitem", { name: "Compare with current" }).click();
  await expect(app.button("Go on with B")).toBeInViewport({ ratio: 1 });
  const [first, second] = [
    await app.button("Go on with A").boundingBox(),
    await app.button("Go on with B").boundingBox(),
  ];
  expect(second?.x).toBeCloseTo(first?.x ?? 0, -1);
  expect(second?.y).toBeGreaterThan(first?.y ?? 0);
});
