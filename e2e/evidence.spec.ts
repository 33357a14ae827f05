import { calling } from "@coppice/testing";
import { audit } from "./audit.ts";
import { expect, test } from "./fixtures.ts";

const log = Array.from({ length: 5000 }, (_, n) => (n === 399 ? "fatal: the Quokka is asleep" : `entry ${n} is fine`));
test.use({ productOptions: { files: { "app.log": log.join("\n"), "AGENTS.md": "Mind the house rules." } } });

test("a search and an explanation lead into a result, and the chat says what the model lost", async ({
  app,
  page,
  product,
}) => {
  test.setTimeout(120_000);
  product.model.script(calling({ name: "read_file", args: { path: "app.log" } }), "All is well.");
  await app.ask("is anything wrong?");
  await app.chat.getByRole("button", { name: /1 step/ }).click();
  await expect(
    app.chat.getByRole("button", { name: /read_file app.log entry 0 is fine.* Cut: the model got only part/ }),
  ).toBeVisible();

  await app.button("Open the inspector").click();
  await expect(page.getByRole("dialog")).toContainText(
    /Built in.*You are a careful.*AGENTS\.md.*Mind the house rules/s,
  );
  await page.keyboard.press("Escape");

  const args = {
    step: 3,
    quotation: "the Quokka  is asleep",
    why: "It read past <b>this</b>.",
    advice: "Search the log.",
  };
  product.model.script(calling({ name: "submit_explanation", args }));
  await app.chooseOn("Answer", "Explain this run");
  await expect(page.getByRole("button", { name: /Read by .*scripted/ })).toBeVisible();
  await page.getByLabel("What went wrong?").fill("The log has an error.");
  await audit(page, "asking for an explanation");
  await page.keyboard.press("Enter");
  const guess = app.chat.getByRole("region", { name: "Explanation" });
  await expect(guess).toBeInViewport();
  await page.reload();
  await expect(guess).toContainText(/A guess.*the Quokka is asleep.*It read past <b>this<\/b>/);
  await guess.getByRole("button", { name: "Show the step" }).click();
  const found = app.chat.getByText("Line 400fatal: the Quokka is asleep");
  await expect(found).toBeInViewport();
  await audit(page, "an explanation");
  await app.button("Test this").click();
  await page.getByRole("menuitem", { name: "Bisect this run" }).click();
  await expect(page.getByRole("dialog")).toBeVisible();
  await page.keyboard.press("Escape");

  product.model.script("Nothing more.", "The log was read.");
  await app.ask("anything else?");
  await product.client.call("compact", { id: page.url().split("/").at(-1) ?? "", body: {} });
  const dimmed = app.chat.getByRole("group", { name: "The model no longer sees this" });
  await expect(dimmed.filter({ hasText: "All is well." })).toHaveCount(1);
  await expect(dimmed.filter({ hasText: /anything else|Nothing more/ })).toHaveCount(0);
  await audit(page, "a compacted chat");

  await app.button("New session").click();
  await page.getByRole("searchbox", { name: "Search sessions" }).fill("quokka wrong");
  await app.sessions.getByRole("link", { name: "is anything wrong?" }).click();
  await expect(found).toBeInViewport();
  await page.reload();
  await page.getByRole("searchbox", { name: "Filter the tree" }).fill('read_file "quokka is"');
  await expect(app.tree.getByRole("treeitem")).toHaveText([/fatal: the Quokka is asleep/]);
  await app.node(/Quokka/).click();
  await expect(found).toBeInViewport();
});

test("calls that the user changes or adds are run, and the others keep their results", async ({
  app,
  page,
  product,
}) => {
  const sum = (expression: string, id: string) => ({ name: "calculator", args: { expression }, id });
  product.model.script(calling(sum("1+1", "a"), sum("2+2", "b")), "Done.", "Done again.");
  await app.ask("add");
  await app.chat.getByRole("button", { name: /2 steps/ }).click();
  await app.chat.getByRole("button", { name: /calculator 1\+1/ }).click();
  await app.button("Edit step").click();
  await page.getByRole("group", { name: "Call 1" }).getByLabel("Arguments").fill('{"expression":"5+5"}');
  await app.button("Add a call").click();
  await expect(app.button("Save and run")).toBeDisabled();
  await page.keyboard.type("calculator");
  await page.getByRole("group", { name: "Call 3" }).getByLabel("Arguments").fill('{"expression":"7+7"}');
  await app.button("Save and run").click();
  await expect(app.answers.last()).toContainText("Done again.");
  const results = product.model.lastRequest?.messages.filter(({ role }) => role === "tool");
  expect(results?.map(({ content }) => content)).toEqual(["10", "4", "14"]);
});
