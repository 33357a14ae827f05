import { expect, test } from "./fixtures.ts";

test.use({ productOptions: { demo: true } });

test("what the demo model remembers is recalled in the chat, and edited, traced and deleted in Memory", async ({
  app,
  page,
  product,
}) => {
  await app.ask("remember that we deploy to the cluster larkspur");
  const origin = new URL(page.url()).pathname;
  await app.open(`${product.url}/new`);
  await app.ask("Which cluster do we use?");
  await expect(app.chat).toContainText("I remember this");
  await app.button("Recalled 1 memory").click();
  await app.button("Edit this memory").click();

  const dialog = page.getByRole("dialog", { name: "Memory" });
  const memories = dialog.getByRole("list", { name: "Memories" }).getByRole("listitem");
  const write = async (text: string) => {
    const field = dialog.getByLabel("Text of the memory");
    await field.fill(text);
    await page.keyboard.press("Enter");
    await expect(field).toBeHidden();
  };
  await write("The cluster is now <b>foxglove</b>");
  await expect(memories).toHaveText([/<b>foxglove<\/b>.*From a session · edited/]);
  await dialog.getByRole("button", { name: "Add" }).click();
  await write("Backups run on Fridays");
  await expect(memories).toHaveCount(2);

  await dialog.getByRole("searchbox").fill("backup deployments");
  await expect(memories).toHaveText([/Fridays.*Added by you/]);
  await expect(dialog.getByRole("list", { name: "In past sessions" })).toContainText("we deploy to");
  await app.button("Delete this memory").click();
  await dialog.getByRole("button", { name: "Delete", exact: true }).click();
  await expect(memories).toHaveText(["No memory matches."]);

  await dialog.getByRole("searchbox").clear();
  await dialog.getByRole("link", { name: "From a session" }).click();
  await expect(page).toHaveURL(new RegExp(`${origin}\\?node=`));
  await expect(app.chat).toContainText("remember that we deploy");
});
