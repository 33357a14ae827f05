import { calling, pausing } from "@coppice/testing";
import { TelegramStandIn } from "../apps/channels/test/stand-ins/telegram.ts";
import { optionsWithChannel } from "../apps/channels/test/with-channel.ts";
import { test as base, expect } from "./fixtures.ts";

const test = base.extend<{ telegram: TelegramStandIn }>({
  // biome-ignore lint/correctness/noEmptyPattern: Playwright reads a fixture's needs from this pattern.
  async telegram({}, use) {
    const telegram = await new TelegramStandIn().start();
    await use(telegram);
    telegram.network.close();
  },
  productOptions: ({ telegram }, use) => use(optionsWithChannel(telegram, {}, { env: { COPPICE_PERMISSIONS: "ask" } })),
});

test("a chat shows live on the page, and goes on from the branch that is picked there", async ({
  app,
  product,
  telegram,
}) => {
  const first = pausing("One", " done");
  product.model.script(first.step, "Two done", "Three done");
  telegram.say({ text: "first" });
  await expect(app.sessions.getByRole("img", { name: "From Telegram" })).toBeVisible();
  await app.sessions.getByRole("link", { name: "first" }).click();
  await expect(app.answers).toHaveText(["One"]);
  first.resume();
  await expect(app.status).toHaveText("Ready");
  telegram.say({ text: "second" });
  await expect(app.answers).toHaveText(["One done", "Two done"]);
  await expect(app.status).toHaveText("Ready");

  await app.node(/One done/).click();
  await expect(app.questions).toHaveText(["first"]);
  telegram.say({ text: "third" });
  await expect(app.questions).toHaveText(["first", "third"]);
  await expect.poll(() => telegram.textsIn()).toEqual(["One done", "Two done", "Three done"]);
});

test("a call that is allowed on the page loses its buttons in the chat", async ({ app, product, telegram }) => {
  const buttons = () => [...telegram.messages.values()].flatMap((message) => message.buttons);
  product.model.script(calling({ name: "write_file", args: { path: "note.txt", content: "hi" } }), "Saved.");
  telegram.say({ text: "save it" });
  await expect.poll(buttons).toHaveLength(3);
  await app.sessions.getByRole("link", { name: "save it" }).click();
  await app.button("Allow once").click();
  await expect.poll(() => telegram.textsIn().join("\n")).toMatch(/✓ Allowed.*Saved/s);
  expect(buttons()).toEqual([]);
});
