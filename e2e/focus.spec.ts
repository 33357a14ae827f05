import { pausing } from "@coppice/testing";
import { expect, test } from "./fixtures.ts";
import { KeyboardUser } from "./keyboard-user.ts";

test("the message box takes the focus after Regenerate, Stop and Save", async ({ app, product }) => {
  product.model.script("First.", "Second.", pausing("Working").step);
  await app.ask("hello");
  await app.button("Regenerate").press("Enter");
  await expect(app.answers).toHaveText(["Second."]);
  await expect(app.message).toBeFocused();

  await app.button("Edit answer").click();
  await app.chat.getByRole("textbox", { name: "Edited text" }).fill("Mine.");
  await app.button("Save").press("Enter");
  await expect(app.answers).toHaveText([/Edited by you.*Mine/]);
  await expect(app.message).toBeFocused();

  await app.send("more");
  await app.button("Stop").press("Enter");
  await expect(app.chat).toContainText("Stopped.");
  await expect(app.message).toBeFocused();
});

test("after a node's menu, the arrow keys move in the tree again", async ({ app, page, product }) => {
  product.model.script("First.");
  await app.ask("hello");
  await app.node("You hello").press("Shift+F10");
  await new KeyboardUser(page).pick("Compare with…");
  await expect(app.node("You hello")).toBeFocused();
  await page.keyboard.press("ArrowDown");
  await expect(app.node("First.")).toBeFocused();
});

test.describe("in a small window", () => {
  test.use({ productOptions: { demo: true }, viewport: { width: 1280, height: 800 } });

  for (const finding of ["Wrong arguments", "Failed", "Blocked", "Loop"]) {
    test(`the first click on the finding "${finding}" brings its step into view`, async ({ app }) => {
      await app.ask("show me trouble");
      await app.timeline
        .getByRole("list", { name: "Findings" })
        .getByRole("button", { name: new RegExp(`^${finding} `) })
        .click();
      await expect(app.chat.locator("[data-selected=true]").last()).toBeInViewport({ ratio: 0.9 });
      await expect(app.timeline.locator("[aria-current=true]")).toBeInViewport({ ratio: 0.9 });
    });
  }
});
