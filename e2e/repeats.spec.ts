import { type Product, pausing } from "@coppice/testing";
import type { Locator, Page } from "@playwright/test";
import { expect, test } from "./fixtures.ts";

const sessionsOf = async (product: Product) => (await product.client.call("listSessions")).sessions;

/** Gives a function that clicks the place where the target is at present, whatever is there by then. */
async function aimAt(target: Locator) {
  await target.hover();
  const { mouse } = target.page();
  return async (clickCount: number) => {
    await mouse.down({ clickCount });
    await mouse.up({ clickCount });
  };
}

/** The server gets the next such request, and the page never hears back. */
function loseAnswer(page: Page, path: string, meanwhile?: () => Promise<unknown>) {
  return page.route(
    (url) => url.pathname.endsWith(path),
    async (route) => {
      if (route.request().method() !== "POST") return route.fallback();
      await route.fetch();
      await meanwhile?.();
      await route.abort();
    },
  );
}

test.describe("a double click", () => {
  for (const [kind, count] of [
    ["that the system counts as one", 2],
    ["that it takes for two single clicks", 1],
  ] as const) {
    test(`on Send ${kind} does not stop the run`, async ({ app, page, product }) => {
      await page.clock.install();
      const { sessionId } = await product.client.call("prompt", { body: { text: "hello" } });
      await app.open(`${product.url}/s/${sessionId}`);
      await expect(app.answers).toHaveText(["ok"]);
      const answer = pausing("Working", " to the end.");
      product.model.script(answer.step);
      await app.message.fill("go");
      const click = await aimAt(app.button("Send"));
      // After such a leap the page takes its stream for dead. It must be back before the time between the clicks begins.
      await page.clock.pauseAt(Date.now() + 60_000);
      await expect(app.status).toHaveText("Offline");
      await page.clock.runFor(1000);
      await expect(app.status).toHaveText("Ready");
      await click(1);
      await expect.poll(() => product.model.requests).toHaveLength(2);
      // The page's time moves a frame at a time, so the second click is a quick one however slow the machine is.
      await expect(async () => {
        await page.clock.runFor(16);
        await expect(app.button("Stop")).toBeVisible({ timeout: 1000 });
      }).toPass();
      await click(count);
      await page.clock.resume();
      await expect(app.button("Stop")).toBeEnabled();
      answer.resume();
      await expect(app.answers).toHaveText(["ok", "Working to the end."]);
    });
  }

  test("on Create makes one session, and so does Enter pressed twice", async ({ app, page, product }) => {
    const folder = page.getByRole("textbox", { name: "Folder" });
    await app.button("New session in a folder").click();
    await folder.fill(product.folder);
    await app.button("Create").dblclick();
    await expect(app.header).toContainText(product.folder);
    await app.ask("hello");
    expect(await sessionsOf(product)).toHaveLength(1);

    await app.button("New session in a folder").click();
    await folder.fill(product.folder);
    await Promise.all([page.keyboard.press("Enter"), page.keyboard.press("Enter")]);
    await expect(app.questions).toHaveCount(0);
    await app.ask("again");
    expect(await sessionsOf(product)).toHaveLength(2);
  });

  test("on Run 3 forks starts three, while Add a fork counts each click", async ({ app, page, product }) => {
    await app.message.fill("hello");
    await app.button("Try several").click();
    await app.button("Add a fork").dispatchEvent("click", { detail: 1 });
    await app.button("Add a fork").dispatchEvent("click", { detail: 2 });
    await app.button("Remove fork 4").click();
    await app.button("Run 3 forks").dblclick();
    await expect(page.getByRole("button", { name: /^Pick fork/, disabled: false })).toHaveCount(3);
    expect(await sessionsOf(product)).toHaveLength(1);
    expect(product.model.requests).toHaveLength(3);
  });

  test("on Regenerate gives one more answer", async ({ app, product }) => {
    product.model.script("First.", "Second.");
    await app.ask("hello");
    const click = await aimAt(app.button("Regenerate"));
    await click(1);
    await expect(app.answers).toHaveText(["Second."]);
    await expect(app.status).toHaveText("Ready");
    await app.button("Regenerate").hover();
    await click(2);
    await app.ask("next");
    expect(product.model.requests).toHaveLength(3);
  });
});

test.describe("when the server's answer is lost", () => {
  test("a message that arrived leaves the box, in a new session and an old one", async ({ app, page, product }) => {
    await loseAnswer(page, "/api/runs");
    await app.ask("first");
    await app.ask("second");
    await expect(app.chat.getByRole("alert")).toHaveCount(0);
    expect(product.model.requests).toHaveLength(2);
    expect(await sessionsOf(product)).toHaveLength(1);
  });

  test("and the server is gone, the message leaves the box once it is back", async ({ app, page, product }) => {
    await app.ask("first");
    await loseAnswer(page, "/api/runs", async () => {
      await expect(app.answers).toHaveCount(2);
      await product.kill();
    });
    await app.message.fill("second");
    await app.message.press("Enter");
    await expect(app.chat.getByRole("alert")).toContainText("Not sent.");
    await expect(app.message).toHaveValue("second");
    await product.serve();
    await expect(app.message).toHaveValue("");
    await expect(app.chat.getByRole("alert")).toHaveCount(0);
    await expect(app.questions).toHaveText(["first", "second"]);
  });

  test("to a reload, the message does not come back as a draft", async ({ app, page }) => {
    await app.ask("first");
    await page.route("**/api/runs?*", (route) => void route.fetch().catch(() => undefined));
    await app.message.fill("second");
    await app.message.press("Enter");
    await expect(app.answers).toHaveCount(2);
    await expect(app.message).toHaveValue("second");
    await page.reload();
    await expect(app.answers).toHaveCount(2);
    await expect(app.message).toHaveValue("");
  });

  test("forks that started are shown", async ({ app, page, product }) => {
    await loseAnswer(page, "/api/forks");
    await app.message.fill("hello");
    await app.button("Try several").click();
    await app.button("Run 2 forks").click();
    await expect(page.getByRole("region", { name: "Fork 2" })).toContainText("ok");
    await expect(page.getByRole("dialog")).toHaveCount(0);
    expect(await sessionsOf(product)).toHaveLength(1);
  });
});
