import { calling, pausing } from "@coppice/testing";
import { audit } from "./audit.ts";
import { expect, test } from "./fixtures.ts";
import { Workbench } from "./workbench.ts";

const TOKEN = "a-long-token-for-this-test";

test.use({ productOptions: { env: { COPPICE_TOKEN: TOKEN } } });

test("a link opens read-only and live at its node, can be copied by a user, and ends", async ({
  page,
  browser,
  product,
}) => {
  await page.request.post(product.client.url("login", {}), { data: { token: TOKEN } });
  const owner = new Workbench(page);
  await owner.open(product.url);
  const report = { path: "report.html", content: "<h1>Sales rose</h1>" };
  product.model.script(calling({ name: "write_file", args: report }), "First answer", "Second answer");
  await owner.ask("first");
  await owner.ask("second");
  await owner.node(/First answer/).click({ button: "right" });
  await page.getByRole("menuitem", { name: "Share from here…" }).click();
  await owner.button("Create link").click();
  const url = await page.getByRole("textbox", { name: "Link" }).inputValue();
  await audit(page, "a new link");

  const context = await browser.newContext();
  const tab = await context.newPage();
  const faults: string[] = [];
  tab.on("pageerror", (error) => faults.push(error.message));
  tab.on("response", (response) => response.status() >= 400 && faults.push(response.url()));
  tab.on(
    "request",
    (request) => (request.url() + request.headers().referer).includes("cps_") && faults.push(request.url()),
  );
  const reader = new Workbench(tab);
  await reader.open(url);
  await expect(reader.answers.last()).toHaveText("First answer");
  await expect(reader.chat.frameLocator("iframe").getByRole("heading")).toHaveText("Sales rose");
  await audit(tab, "a shared session");
  await reader.button("Open the inspector").click();
  await expect(tab.getByRole("dialog")).toContainText("first");
  await tab.keyboard.press("Escape");
  await reader.button("Changes").click();
  await expect(tab.getByRole("region", { name: "Changes" })).toContainText("Sales rose");
  await reader.button("Data").click();
  await expect(tab.getByRole("region", { name: "Data" })).toContainText("report.html");
  await reader.button("Chat").click();
  await reader.button("Go to the latest").click();

  const pause = pausing("Half ", "done");
  product.model.script(pause.step);
  await product.client.call("startRun", { body: { text: "third" } });
  await expect(reader.answers.last()).toContainText("Half");
  await expect(
    tab.getByRole("button", { name: /Stop|Send|Edit|Regenerate|Bisect|Compact|Upload|(Message|Answer) actions/ }),
  ).toHaveCount(0);
  pause.resume();
  await tab.reload();
  await expect(reader.answers.last()).toHaveText("Half done");
  expect(faults).toEqual([]);

  await reader.button("Copy and continue").click();
  await expect(reader.chat).toContainText("A copy needs an account");
  const { token } = await product.client.call("createUser", { body: { name: "reader" } });
  const second = await context.newPage();
  const copier = new Workbench(second);
  await second.goto(product.url);
  await second.getByLabel("Token", { exact: true }).fill(token);
  await second.keyboard.press("Enter");
  await expect(copier.message).toBeVisible();
  await copier.open(url.replace(/\?node=\w+/, ""));
  await copier.button("Copy and continue").click();
  await copier.ask("mine now");
  await expect(reader.questions).toHaveText(["first", "second", "third"]);

  await owner.button("End link").click();
  await expect(tab.getByRole("heading", { name: "This link has ended" })).toBeVisible();
  await audit(tab, "an ended link");
  await second.reload();
  await expect(copier.questions.last()).toHaveText("mine now");
  await context.close();
});
