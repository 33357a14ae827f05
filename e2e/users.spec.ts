import { Client } from "@coppice/client";
import { type IdentityProvider, requireNginx, startIdentityProvider, startNginx } from "@coppice/testing";
import type { Page } from "@playwright/test";
import { audit } from "./audit.ts";
import { test as base, expect } from "./fixtures.ts";
import { Workbench } from "./workbench.ts";

const TOKEN = "a-long-token-for-this-test";
/** Each reply of the scripted model costs a dollar. */
const SETTINGS = {
  providers: { openai: { models: { scripted: { price: { input: 10_000, output: 0 } } } } },
  signIn: { domains: ["example.com"] },
};

const test = base.extend<{ provider: IdentityProvider }>({
  // biome-ignore lint/correctness/noEmptyPattern: Playwright reads a fixture's needs from the pattern
  async provider({}, use) {
    const provider = await startIdentityProvider({
      first: { email: "first@example.com", name: "First <b>user</b>" },
      second: { email: "second@example.com" },
      outsider: { email: "outsider@example.org" },
    });
    await use(provider);
    provider.stop();
  },
  productOptions: ({ provider }, use) =>
    use({ env: { COPPICE_TOKEN: TOKEN, ...provider.env }, home: { "coppice.json": JSON.stringify(SETTINGS) } }),
});

async function signInAs(app: Workbench, account: string, button = "Continue"): Promise<void> {
  await app.button("Sign in").click();
  await app.page.getByLabel("Account").fill(account);
  await app.button(button).click();
}

async function useToken(page: Page, token: string): Promise<void> {
  await page.getByLabel("Token", { exact: true }).fill(token);
  await page.keyboard.press("Enter");
}

test("people sign in at the provider, are told why not, and find nothing of the one before", async ({
  page,
  product,
  provider,
}) => {
  const app = new Workbench(page);
  const alert = page.getByRole("alert");
  const bar = page.getByRole("contentinfo");
  const callbacks: string[] = [];
  page.on("request", (request) => request.url().includes("/signin?code=") && callbacks.push(request.url()));
  await page.goto(`${product.url}/new?view=changes`);
  await app.button("Sign in").click();
  await expect(alert).toContainText("Cannot use the sign-in provider");
  await provider.serve(`${product.url}/signin`);
  await signInAs(app, "first", "Refuse");
  await expect(alert).toContainText("Not assigned to this application");
  await signInAs(app, "outsider");
  await expect(alert).toContainText("outsider@example.org may not sign in here");
  await signInAs(app, "first");
  await expect(bar).toContainText("First <b>user</b>");
  await expect(page).toHaveURL(`${product.url}/new?view=changes`);

  await app.open(`${product.url}/new`);
  await app.message.fill("my private draft");
  await bar.getByRole("button", { name: "First" }).click();
  await app.button("Get a token").click();
  await app.button("Make a token").click();
  const token = await page.getByText(/^cpu_/).innerText();
  await audit(page, "a new token");
  await new Client({ url: product.url, token }).call("prompt", { body: { text: "my private words" } });
  await expect(page.getByRole("dialog", { name: "Your account" })).toContainText("$1.00");
  await app.button("Done").click();
  await app.button("Sign out").click();
  await expect(page).toHaveURL(`${product.url}/`);
  await expect(app.button("Sign in")).toBeVisible();
  expect(await page.evaluate(() => JSON.stringify(localStorage))).not.toContain("private");

  await page.goto(callbacks.at(-1) ?? "");
  await expect(alert).toContainText("used already");
  await signInAs(app, "second");
  await expect(bar).toContainText("second@example.com");

  // This one's login ends with no sign-out.
  await app.ask("other private words");
  await app.message.fill("another private draft");
  await page.context().clearCookies();
  await page.reload();
  await useToken(page, TOKEN);
  await expect(bar).toContainText("Administrator");
  await expect(page).toHaveURL(`${product.url}/`);
  expect(await page.evaluate(() => JSON.stringify(localStorage) + document.body.innerHTML)).not.toContain("private");
});

test("signing in works through nginx with TLS", async ({ browser, product, provider }) => {
  requireNginx(test.info());
  const nginx = await startNginx(product.url);
  const context = await browser.newContext({ ignoreHTTPSErrors: true });
  try {
    const url = `https://127.0.0.1:${nginx.port}`;
    product.env.COPPICE_PUBLIC_URL = url;
    await Promise.all([product.restart(), provider.serve(`${url}/signin`)]);
    const app = new Workbench(await context.newPage());
    await app.page.goto(url);
    await signInAs(app, "first");
    await app.ask("hello");
    expect(await context.cookies(`${url}/api`)).toMatchObject([{ secure: true, httpOnly: true, sameSite: "Strict" }]);
  } finally {
    await context.close();
    await nginx.stop();
  }
});

test("the administrator adds, limits and removes a user, who sees only what they may do", async ({
  page,
  browser,
  product,
}) => {
  const admin = new Workbench(page);
  await page.goto(product.url);
  await useToken(page, TOKEN);
  await expect(admin.button("New session in a folder")).toBeVisible();
  await admin.button("Administrator").press("Enter");
  await admin.button("Add a user").press("Enter");
  await page.keyboard.type("tester");
  await page.getByLabel("US$ a month").pressSequentially("1\n");
  const token = await page.getByText(/^cpu_/).innerText();
  await admin.button("Done").press("Enter");
  await expect(admin.button("Add a user")).toBeFocused();
  await expect(page.locator("body")).not.toContainText(token);
  await audit(page, "the users");

  const theirs = await (await browser.newContext()).newPage();
  const user = new Workbench(theirs);
  const forbidden: string[] = [];
  theirs.on("response", (response) => response.status() === 403 && forbidden.push(response.url()));
  await theirs.goto(product.url);
  await useToken(theirs, token);
  await user.ask("hello");
  await expect(theirs.getByRole("contentinfo")).toContainText("tester $1.00 of $1.00");
  await user.message.fill("one too many");
  await user.message.press("Enter");
  await expect(theirs.getByRole("alert")).toContainText("Not sent. You have reached your limit of $1");
  await expect(user.message).toHaveValue("one too many");

  const closed = /session in a folder|Add a tool|Add a database|Connect a model|Free unused space|Allow all|Machines/;
  const address = theirs.url();
  const expectNothingClosed = async (shown: string) => {
    await expect(theirs.getByText(shown).first()).toBeVisible();
    expect(await theirs.locator("body").ariaSnapshot()).not.toMatch(closed);
    expect(await theirs.content()).not.toContain(product.scratch);
    await theirs.keyboard.press("Escape");
  };
  await user.header.getByRole("button", { name: "Auto" }).click();
  await expectNothingClosed("Read only");
  await user.button("scripted").click();
  await expectNothingClosed("Reasoning");
  await theirs.keyboard.press("ControlOrMeta+k");
  await expectNothingClosed("Your account");
  await user.open(`${address}?view=changes`);
  await expect(theirs.getByRole("contentinfo")).toContainText("tester");
  await expectNothingClosed("No file has changed on this branch.");
  await user.open(`${address}?view=data`);
  await expectNothingClosed("Upload");
  await user.open(address);

  const manage = async (item: string) => {
    await expect(admin.modals).toHaveCount(1);
    await admin.button("Manage tester").press("Enter");
    await page.getByRole("menuitem", { name: item }).press("Enter");
  };
  const row = page.getByRole("listitem", { name: "tester" });
  await manage("Set limits");
  await page.getByLabel("US$ a month").fill("5");
  await admin.button("Save").click();
  await expect(row).toContainText("$1.00 of $5.00");
  await user.ask("one too many");
  await user.message.fill("a draft that outlasts the login");

  await manage("Remove");
  await admin.button("Remove").click();
  await expect(row).toContainText("Removed");
  await expect(theirs.getByRole("note")).toContainText("You were signed out");
  await expect(theirs).toHaveTitle("Sign in · Coppice");
  await manage("Let back in");
  await admin.button("Let back in").click();
  await useToken(theirs, await page.getByText(/^cpu_/).innerText());
  await expect(user.message).toHaveValue("a draft that outlasts the login");
  expect(forbidden).toEqual([]);
  await theirs.context().close();
});
