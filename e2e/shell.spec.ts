import { pausing } from "@coppice/testing";
import { expect, test } from "./fixtures.ts";
import { holdRequests } from "./gate.ts";

const LIGHT = "rgb(255, 255, 255)";
const DARK = "rgb(21, 23, 22)";

test("the palette runs commands and finds sessions by what was said in them", async ({ app, page, product }) => {
  const search = page.getByRole("combobox", { name: "Search commands and sessions" });
  product.model.script("They grow on trees in orchards.");
  await app.ask("about apples");

  await page.keyboard.press("ControlOrMeta+k");
  await expect(search).toBeFocused();
  await page.keyboard.type("new sess");
  await search.press("Enter");
  await expect(app.header).toContainText("New session");

  await page.keyboard.press("ControlOrMeta+k");
  await search.fill("nothing says this");
  await expect(page.getByRole("dialog")).toContainText("No command or session matches");
  await search.fill("orchards");
  await expect(page.getByRole("option", { selected: true })).toContainText("about apples");
  await search.press("Enter");
  await expect(app.questions).toHaveText(["about apples"]);

  await app.button("Command palette").click();
  await search.fill("rename");
  await expect(page.getByRole("option", { selected: true })).toContainText("Rename");
  await search.press("Enter");
  await expect(page.getByRole("textbox", { name: "Title" })).toBeFocused();
});

test("shortcuts move the focus, and leave typing and input methods alone", async ({ app, page }) => {
  await app.message.pressSequentially("gs?");
  for (const composing of [{ isComposing: true }, { keyCode: 229 }]) {
    const isLeftAlone = await app.message.evaluate(
      (field, init) => field.dispatchEvent(new KeyboardEvent("keydown", init)),
      { key: "k", code: "KeyK", ctrlKey: true, bubbles: true, cancelable: true, ...composing },
    );
    expect(isLeftAlone).toBe(true);
  }
  await expect(app.message).toHaveValue("gs?");

  await app.message.blur();
  await page.keyboard.press("?");
  await expect(page.getByRole("dialog", { name: "Keyboard shortcuts" })).toContainText("Go to the timeline");
  await app.closeDialog();
  await page.keyboard.type("gs");
  await expect(page.getByRole("searchbox", { name: "Search sessions" })).toBeFocused();
  await page.getByRole("searchbox", { name: "Search sessions" }).blur();
  await page.keyboard.type("gc");
  await expect(app.message).toBeFocused();
});

test("the theme follows the system until one is chosen, which holds before the app has loaded", async ({
  app,
  page,
}) => {
  const body = page.locator("body");
  await expect(body).toHaveCSS("background-color", LIGHT);
  await page.emulateMedia({ colorScheme: "dark" });
  await expect(body).toHaveCSS("background-color", DARK);
  await app.button("Main menu").click();
  await page.getByRole("menuitemradio", { name: "Light theme" }).click();
  await expect(body).toHaveCSS("background-color", LIGHT);

  await page.route("**/assets/*.js", (route) => route.abort());
  await page.reload();
  await expect(body).toHaveCSS("background-color", LIGHT);
});

test("a menu that is opened before its code has come works by keys and by pointer", async ({ app, page }) => {
  const [button, menu] = [app.button("Main menu"), page.getByRole("menu", { name: "Main menu" })];
  const sendCode = await holdRequests(page, "**/assets/*.js");
  await button.press("Enter");
  sendCode();
  await expect(menu.getByRole("menuitem").first()).toBeFocused();
  await page.keyboard.press("Escape");
  await expect(button).toBeFocused();
  await button.click();
  await expect(menu).toBeInViewport({ ratio: 1 });
  await button.click();
  await expect(menu).toBeHidden();
});

test("all panes fit a laptop, and their sizes outlast a reload", async ({ app, page }) => {
  await page.setViewportSize({ width: 1280, height: 680 });
  await app.ask("hello");
  for (const pane of [app.chat, app.tree, app.timeline, app.tools]) await expect(pane).toBeInViewport();

  const separator = page.getByRole("separator", { name: "Resize the chat" });
  await separator.press("ArrowLeft");
  await expect(separator).toHaveAttribute("aria-valuenow", "55");
  await app.button("Session list").click();
  await page.reload();
  await expect(separator).toHaveAttribute("aria-valuenow", "55");
  await expect(app.sessions).toBeHidden();
});

test("the status bar and the list show a run, and then its tokens", async ({ app, page, product }) => {
  const pause = pausing("Let me");
  const bar = page.getByRole("contentinfo");
  product.model.script("First.", pause.step);
  await app.ask("one");
  await app.send("two");
  await expect(bar).toContainText(/Thinking.*Turn 1.*scripted/);
  await expect(app.sessions.getByRole("img", { name: "Running" })).toBeVisible();
  pause.resume();
  await expect(bar).toContainText(/Context.*110.*Session: 220 tokens/);
  await expect(app.sessions.getByRole("img", { name: "Running" })).toBeHidden();
});

test("the session list pages to its oldest session, also while it is being refreshed", async ({
  app,
  page,
  product,
}) => {
  await product.client.call("createSession", { body: { title: "The oldest" } });
  for (let count = 0; count < 120; count++)
    await product.client.call("createSession", { body: { title: `n${count}` } });
  const { sessions, nextCursor } = await product.client.call("listSessions");
  const scrollTo = (name?: string) =>
    expect(async () => {
      await page.mouse.wheel(0, 5000);
      await expect(app.sessions.getByRole("link", { name, exact: true })).toBeInViewport({ timeout: 200 });
    }).toPass({ intervals: [0] });

  // The list is refreshed when the stream connects.
  const sendStream = await holdRequests(page, "**/api/stream*");
  await page.reload();
  await app.sessions.getByRole("link").first().hover();
  const sendList = await holdRequests(page, "**/api/sessions");
  const refreshing = page.waitForRequest("**/api/sessions");
  sendStream();
  await refreshing;
  await scrollTo(sessions.at(-1)?.title);
  const paging = page.waitForRequest((request) => new URL(request.url()).searchParams.get("cursor") === nextCursor);
  sendList();
  await paging;
  await scrollTo("The oldest");
});

test("a part that cannot be loaded says so, and the page goes on", async ({ app, page }) => {
  await page.route("**/assets/palette-*.js", (route) => route.abort());
  await app.button("Command palette").click();
  await expect(page.getByRole("alert")).toContainText("could not be loaded");
  await app.ask("hello");
});

test("on a phone each pane takes the whole width, and the sessions lie in a drawer", async ({ app, page }) => {
  await page.setViewportSize({ width: 390, height: 760 });
  await app.ask("hello");
  for (const [name, pane] of Object.entries({ Timeline: app.timeline, Tools: app.tools, Chat: app.chat })) {
    await page.getByRole("navigation", { name: "Panes" }).getByRole("button", { name }).click();
    await expect(pane).toBeInViewport({ ratio: 1 });
    expect((await pane.boundingBox())?.width).toBe(390);
  }
  await app.button("Session list").click();
  await expect(app.sessions).toBeVisible();
  await page.keyboard.press("Escape");
  await expect(app.button("Session list")).toBeFocused();
  await app.button("Session list").click();
  await app.button("New session").click();
  await expect(app.sessions).toBeHidden();
  await expect(app.header).toContainText("New session");
});
