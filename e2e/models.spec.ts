import { anthropicEvents, ModelServer, responsesEvents, sending } from "@coppice/testing";
import { audit } from "./audit.ts";
import { expect, test } from "./fixtures.ts";

const KEY = "sk-page-0123456789abcdef";
const MODELS = [
  { id: "small", context_length: 32_000, pricing: { prompt: "0.0000005", completion: "0.000002" } },
  { id: "large" },
];
const CALL = { id: "call_1", name: "calculator", args: '{"expression":"6*7"}' };

test.describe("with only the demo", () => {
  test.use({ productOptions: { demo: true } });

  test("a model is connected, used at once, changed and removed", async ({ app, page, product }) => {
    Object.assign(product.model, { key: KEY, models: MODELS });
    const dialog = page.getByRole("dialog", { name: "Connect a model" });
    await app.button("Connect a model").click();
    await app.button("Groq").click();
    await dialog.getByLabel("Base URL").fill(product.model.url);
    await dialog.getByLabel("API key").fill("sk-mistyped");
    await app.button("Test").click();
    await expect(dialog.getByRole("alert")).toContainText("Incorrect API key provided");
    await audit(page, "a refused key");
    await dialog.getByLabel("API key").fill(KEY);
    await page.keyboard.press("Enter");
    await expect(dialog.getByRole("option", { name: "large" })).toContainText("unknown");
    await dialog.getByRole("option", { name: "small 32K · $0.50 / $2.00" }).click();
    await app.button("Save and use").click();
    await expect(app.chat).not.toContainText("no language model");
    await app.ask("hello");
    expect(product.model.lastRequest?.model).toBe("small");
    expect(product.model.lastHeaders.authorization).toBe(`Bearer ${KEY}`);

    await app.button("Command palette").click();
    await page.getByRole("option", { name: "Connect a model" }).click();
    await app.button("Change").click();
    await expect(dialog.getByLabel("API key")).toHaveValue("");
    await dialog.getByLabel("Base URL").fill(`${product.model.url}/elsewhere`);
    await expect(dialog).toContainText("will be dropped");
    await app.button("Test").click();
    await expect(dialog.getByRole("alert")).toContainText("No API key is set");
    await app.button("Back").click();
    await app.button("Remove").click();
    await app.button("Remove for good").click();
    await expect(app.chat).toContainText("groq:small (disconnected)");
  });

  for (const { preset, events, label, path } of [
    { preset: "Anthropic", events: anthropicEvents, label: "Signed reasoning", path: "/v1/messages" },
    { preset: "OpenAI", events: responsesEvents, label: "Encrypted reasoning", path: "/v1/responses" },
  ]) {
    test(`${preset} is connected in its own protocol, calls a tool, and is inspected`, async ({
      app,
      page,
      product,
    }) => {
      Object.assign(product.model, { key: KEY, isListPublic: true, models: MODELS });
      product.model.script(
        sending(events([{ text: "Hello." }])),
        sending(events([{ thinking: "Multiply.", seal: "s" }, CALL])),
        sending(events([{ text: "It is 42." }])),
      );
      const dialog = page.getByRole("dialog", { name: "Connect a model" });
      await app.button("Connect a model").click();
      await app.button(preset).click();
      await dialog.getByLabel("Base URL").fill(product.model.url);
      await dialog.getByLabel("API key").fill("sk-mistyped");
      await app.button("Test").click();
      await expect(dialog.getByRole("alert")).toContainText("Incorrect API key provided");
      await dialog.getByLabel("API key").fill(KEY);
      await app.button("Test").click();
      await expect(dialog.getByRole("status")).toContainText("small answers.");
      await dialog.getByRole("option", { name: "large" }).click();
      await app.button("Save and use").click();
      await expect(app.chat).not.toContainText("no language model");
      await app.ask("6*7?");
      await expect(app.chat).toContainText("It is 42.");
      expect(product.model.lastRequest?.model).toBe("large");

      await app.button("Open the inspector").click();
      const inspector = page.getByRole("dialog", { name: "Request inspector" });
      await expect(inspector).toContainText("Multiply.");
      const folded = inspector.locator("details:not([open]) > summary", { hasText: "Multiply." });
      for (const summary of await folded.all()) await summary.click();
      for (const words of [path, label, "Calls calculator as call_1", "Result of call_1"]) {
        await expect(inspector).toContainText(words);
      }
    });
  }
});

test("the picker changes provider and effort in the middle of a session", async ({ app, page, product }) => {
  const other = await ModelServer.start();
  try {
    other.models = MODELS;
    await product.client.call("connectProvider", { name: "lab", body: { baseUrl: other.url } });
    await app.ask("one");
    await app.button("scripted").click();
    await page.getByRole("dialog").getByLabel("Reasoning").selectOption("high");
    await page.getByRole("combobox", { name: "Search models" }).fill("lab lar");
    await expect(page.getByRole("option", { name: "large", selected: true })).toBeVisible();
    await page.keyboard.press("Enter");
    await expect(page.getByTitle("Choose the model")).toBeFocused();
    await expect(app.header).toContainText("Next: lab:large");
    await app.ask("two");
    expect(other.lastRequest).toMatchObject({ model: "large", reasoning_effort: "high", messages: { length: 4 } });
    await expect(app.header).not.toContainText("Next:");
  } finally {
    other.close();
  }
});

test("a provider at a new URL gets a new model, and can be made the default", async ({ app, page, product }) => {
  const other = await ModelServer.start();
  try {
    other.models = MODELS;
    await product.client.call("connectProvider", { name: "lab", body: { baseUrl: product.model.url, model: "old" } });
    const dialog = page.getByRole("dialog", { name: "Connect a model" });
    const openDialog = async () => {
      await app.button("Command palette").click();
      await page.getByRole("option", { name: "Connect a model" }).click();
    };
    await app.open(product.url);
    await openDialog();
    await app.button("Change").click();
    await dialog.getByLabel("Base URL").fill(other.url);
    await app.button("Test").click();
    await expect(app.button("Save and use")).toBeDisabled();
    await dialog.getByRole("option", { name: "large" }).click();
    await app.button("Save and use").click();
    await expect(dialog).toBeHidden();

    await openDialog();
    const row = dialog.getByRole("listitem", { name: "lab" });
    await row.getByRole("button", { name: "Make default" }).click();
    await expect(row.getByText("default", { exact: true })).toBeVisible();
    expect((await product.client.call("info", {})).model).toBe("lab:large");
  } finally {
    other.close();
  }
});

test("a session keeps its provider, and waits for a choice once that is removed", async ({ app, page, product }) => {
  const { client } = product;
  const lab = await ModelServer.start();
  const named = page.getByTitle("Choose the model");
  await client.call("connectProvider", { name: "lab", body: { baseUrl: lab.url, model: "big" } });
  await client.call("makeProviderDefault", { name: "lab" });
  await expect(named).toHaveText("lab:big");
  await app.ask("private");
  await client.call("makeProviderDefault", { name: "openai" });
  await app.ask("more");
  await expect(named).toHaveText("lab:big");

  await client.call("removeProvider", { name: "lab" });
  await expect(named).toHaveText("lab:big (disconnected)");
  await app.message.fill("and now?");
  await app.button("Send").click();
  await expect(page.getByRole("alert")).toContainText("Choose another model");
  expect([lab.requests.length, product.model.requests]).toEqual([2, []]);
  await app.button("Choose a model").click();
  await page.getByRole("group", { name: "openai" }).getByRole("option", { name: "scripted" }).click();
  await expect(app.button("Choose a model")).toBeHidden();
  await expect(named).toBeFocused();
  await app.ask("go on there");
  expect(JSON.stringify(product.model.lastRequest)).toContain("private");
  await lab.close();
});
