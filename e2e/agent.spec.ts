import { calling, failing, pausing, type SentBody } from "@coppice/testing";
import { expect, test } from "./fixtures.ts";

const delegate = (task: string, more = {}) => ({ name: "delegate", args: { task, readOnly: true, ...more } });
const taskOf = ({ messages }: SentBody): string => String(messages.find(({ role }) => role === "user")?.content);
const isFirst = ({ messages }: SentBody): boolean => !messages.some(({ role }) => role === "tool");

test.use({
  productOptions: {
    files: {
      "src/AGENTS.md": "Use tabs.",
      "src/a.js": "one",
      ".claude/commands/review.md": "Hidden by the home's.",
      ".claude/commands/git/log.md": "Explain !`git log`",
    },
    home: {
      "agents/scout.md": "---\ndescription: Looks around\n---\nBe brief.",
      "agents/broken.md": "No front matter.",
      "commands/review.md": "---\ndescription: Review a file\nargument-hint: [file]\n---\nReview $1 for $2.",
      "commands/empty.md": "",
    },
  },
});

test("eight sub-agents are watched, answered, stopped and retried, each alone", async ({ app, page, product }) => {
  const slow = ["s1", "s2", "s3", "s4", "s5"].map((task) => ({ task, pause: pausing("Slow ", "answer.") }));
  let isMended = false;
  product.model.answer = (body) => {
    const task = taskOf(body);
    if (task === "fails") return isMended ? "Mended." : failing(400, "No such model.");
    if (task === "fetches")
      return isFirst(body) ? calling({ name: "fetch_url", args: { url: product.url } }) : "Denied.";
    if (task === "asks") return isFirst(body) ? calling({ name: "ask_user", args: { question: "Which?" } }) : "Heard.";
    return slow.find((each) => each.task === task)?.pause.step;
  };
  const tasks = [delegate("fails"), delegate("asks", { agent: "scout" }), delegate("fetches")];
  product.model.script(calling(...tasks, ...slow.map(({ task }) => delegate(task))), "First.", "Second.");
  await app.send("split it up");
  const steps = app.chat.getByRole("region", { name: /^Sub-agent/ });
  await expect(steps).toHaveCount(8);
  await page.reload();
  await expect(steps.nth(0)).toContainText("No such model.");
  await expect(steps.nth(1).getByRole("region", { name: "Question" })).toContainText("Which?");
  await expect(steps.nth(2).getByRole("region", { name: "Approval" })).toBeVisible();
  await expect(steps.nth(3)).toContainText("Thinking…");
  await expect(app.chat).toContainText("2 sub-agents wait for you.");
  await expect(page).toHaveTitle(/^Waiting for you/);

  await steps.nth(2).getByRole("button", { name: "Stop this sub-agent" }).click();
  await expect(app.chat).toContainText("A sub-agent waits for you.");
  await app.message.fill("The left one");
  await app.message.press("Enter");
  await expect(steps.nth(1)).toContainText(/scout.*1 step · 220 tokens.*Heard\./);
  await expect(app.status).toHaveText("Running tools");
  for (const { pause } of slow) pause.resume();
  await expect(app.answers.last()).toHaveText("First.");
  await expect(app.timeline).toContainText(/total: 1,000 in.*own: 200 in.*Sub-agents: 800 in/);
  await app.timeline.getByRole("button", { name: /^delegate asks/ }).click();
  await app.timeline
    .getByRole("region", { name: "Steps of scout" })
    .getByRole("button", { name: /^ask_user/ })
    .click();

  await expect(app.chat).toContainText("You answered: The left one");
  await expect(app.message).toBeHidden();
  await expect(
    page.getByRole("button", {
      name: /^(Edit|Regenerate|Restore|Try several|Compact|Bisect|(Message|Answer) actions)/,
    }),
  ).toHaveCount(0);
  await app.node(/asks/).click();
  await expect(app.chat).toContainText("Read-only, up to");
  await page.getByRole("link", { name: "Back to the main agent" }).click();

  isMended = true;
  const asked = product.model.requests.length;
  await steps.nth(0).getByRole("button", { name: "Retry this sub-agent" }).click();
  await expect(app.answers.last()).toHaveText("Second.");
  expect(product.model.requests.slice(asked).map(taskOf)).toEqual(["fails", "split it up"]);
  expect(JSON.stringify(product.model.lastRequest)).toMatch(/Mended\..*Heard\..*was stopped/);
});

test("a command, questions, to-dos that follow the branch, and the agents", async ({ app, page, product }) => {
  await expect(app.tools.getByRole("list", { name: "Agents" })).toContainText(/broken\.md It must.*scout Looks around/);
  await app.tools.getByRole("button", { name: /delegate/ }).click();
  await expect(app.tools.getByRole("button", { name: /^Run/ })).toHaveCount(0);

  await app.message.fill("/empty");
  await app.message.press("Enter");
  await expect(app.chat).toContainText(/Not sent.*empty\.md.*no prompt/);
  await app.message.fill("/");
  await expect(page.getByRole("option")).toHaveText([
    /^\/empty/,
    /^\/git:log.*not run/,
    "/review [file] Review a file",
  ]);
  await app.message.pressSequentially("re\nsrc/a.js dead code");

  const todos = (...statuses: string[]) => ({
    name: "update_todos",
    args: { todos: statuses.map((status, index) => ({ text: `Step ${index + 1}`, status })) },
  });
  const ask = { name: "ask_user", args: { question: "How deep?", options: ["Skim", "In full"] } };
  const read = { name: "read_file", args: { path: "src/a.js" } };
  product.model.script(calling(todos("active", "pending"), read, ask), calling(todos("done", "done"), ask), "Clean.");
  await app.message.press("Enter");
  await expect(app.questions).toHaveText("Review src/a.js for dead code.");
  const list = app.chat.getByRole("region", { name: "To-dos" });
  await expect(list.getByRole("listitem")).toHaveText(["Step 1", "Step 2"]);
  await expect(app.chat).toContainText("the instructions in src/AGENTS.md");
  await expect(app.chat.getByRole("region", { name: "Question" })).toBeVisible();
  await app.message.blur();
  for (const key of "gw2") await page.keyboard.press(key);
  await expect(list).toHaveText(/2 of 2 done$/);
  await app.button("Skip").click();
  await expect(app.answers.last()).toHaveText("Clean.");
  await expect(app.chat).toContainText(/You answered: In full.*skipped/);

  await page.reload();
  await expect(list).toContainText("2 of 2 done");
  await app.node(/Review src/).click();
  await expect(list).toBeHidden();
});
