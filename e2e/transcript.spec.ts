import { mkdtemp, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { calling, pausing, type Reply } from "@coppice/testing";
import { expect, test } from "./fixtures.ts";

const PIXEL = "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg==";
const read = (path: string) => ({ name: "read_file", args: { path } });

/** A step that hands its reply to the test. */
function held() {
  let step: (reply: Reply) => void = () => {};
  const reply = new Promise<Reply>((resolve) => {
    step = resolve;
  });
  return { step, reply };
}

test.use({
  permissions: ["clipboard-read", "clipboard-write"],
  productOptions: { files: { "cart.ts": "const total = round(price);\n", "long.txt": "line\n".repeat(1500) } },
});

test("Markdown hides half-written markup and keeps finished blocks while it streams", async ({
  app,
  page,
  product,
}) => {
  const answer = held();
  product.model.script(answer.step);
  await app.send("explain");
  const reply = await answer.reply;
  reply.delta({ reasoning_content: "Private thoughts" });
  reply.text("# Title\n\n**重要。**次に\n\nThis is **bo");
  await expect(app.answers.locator("strong")).toHaveText(["重要。", "bo"]);
  const cursor = `getComputedStyle(document.querySelector("[aria-busy] [data-streaming] > p:last-child"), "::after").width`;
  expect(await page.evaluate(cursor)).toBe("2px");
  const heading = await app.answers.getByRole("heading").elementHandle();

  reply.text("ld**\n\n```ts\nconst a = 1;\nlet b\n``");
  await expect(app.answers.locator("pre")).toHaveText("const a = 1;\nlet b");
  await expect(app.answers.locator(".hljs-keyword").first()).toHaveText("const");
  reply.text("`\n\n| a | b |\n|---|--:|\n| 1 | 2 |");
  await expect(app.answers.getByRole("cell")).toHaveText(["1", "2"]);
  await expect(app.answers.getByRole("cell").last()).toHaveCSS("text-align", "right");
  expect(await heading?.evaluate((element) => element.isConnected)).toBe(true);

  reply.finish();
  await expect(app.status).toHaveText("Ready");
  expect(await heading?.evaluate((element) => element.isConnected)).toBe(true);
  await app.answers.getByRole("button", { name: "Copy", exact: true }).click();
  await expect.poll(() => page.evaluate("navigator.clipboard.readText()")).toBe("const a = 1;\nlet b");
  await expect(app.answers).not.toContainText("Private thoughts");
  await app.button("Reasoning").click();
  await expect(app.answers).toContainText("Private thoughts");
});

test("a link whose address comes many blocks later works once the answer has ended", async ({ app, product }) => {
  const answer = pausing("See [the guide][1].\n\nOne.\n\nTwo.\n\nThree.\n\n", "[1]: https://example.com/guide\n");
  product.model.script(answer.step);
  await app.send("explain");
  await expect(app.answers.getByText("Three.", { exact: true })).toBeVisible();
  answer.resume();
  await expect(app.answers.getByRole("link")).toHaveAttribute("href", "https://example.com/guide");
});

test("HTML and script links are inert, and an image waits for a click", async ({ app, page, product }) => {
  const fetched: string[] = [];
  await page.route("**/chart.png", (route) => {
    fetched.push(route.request().url());
    return route.fulfill({ contentType: "image/png", body: Buffer.from(PIXEL, "base64") });
  });
  product.model.script(`<b>raw</b> [bad](javascript:void(0)) [good](${product.url}) ![chart](/chart.png)`);
  await app.ask("show");
  await expect(app.answers.getByRole("link")).toHaveText(["good"]);
  await expect(app.answers).toContainText("<b>raw</b> bad");
  expect(fetched).toEqual([]);
  await app.answers.getByRole("button", { name: /Load image/ }).click();
  await expect(app.answers.getByRole("img", { name: "chart" })).toBeVisible();
  await expect.poll(() => fetched.length).toBe(1);
});

test("a card shows its arguments as they stream, then a diff", async ({ app, product }) => {
  const call = held();
  product.model.script(call.step, "Done.");
  await app.send("fix it");
  const reply = await call.reply;
  const start = { name: "edit_file", arguments: '{"path":"cart.ts","oldText":"rou' };
  reply.delta({ tool_calls: [{ index: 0, id: "edit", type: "function", function: start }] });
  await app.chat.getByRole("button", { name: /running edit_file cart.ts/ }).click();
  await expect(app.chat.getByRole("definition")).toHaveText(["cart.ts", "rou"]);
  await expect(app.button("Edit message")).toBeDisabled();

  reply.delta({ tool_calls: [{ index: 0, function: { arguments: 'nd","newText":"floor"}' } }] });
  reply.finish("tool_calls");
  await expect(app.chat.getByRole("button", { name: /1 step · 1 edit \+1 −1/ })).toBeVisible();
  await expect(app.chat.locator("del")).toHaveText("round");
  await expect(app.chat.locator("ins")).toHaveText("floor");
});

test("steps fold into a line that counts failures, and results suit their tool", async ({ app, product }) => {
  product.model.script(calling(read("cart.ts"), read("long.txt"), read("missing.txt"), read("../out")), "Read.");
  await app.ask("read them");
  await expect(app.answers).toHaveText(["Read."]);
  await expect(app.node("4 steps read_file 1 failed 1 blocked")).toBeVisible();
  await expect(app.tools.getByRole("button", { name: /read_file.*4 calls 1 failed 1 blocked/ })).toBeVisible();
  await app.chat.getByRole("button", { name: /^4 steps ?, 1 failed ?, 1 blocked · \d/ }).click();
  await app.chat.getByRole("button", { name: /done read_file cart.ts/ }).click();
  await expect(app.chat.locator(".hljs-keyword")).toHaveText("const");
  await app.chat.getByRole("button", { name: /done read_file long.txt/ }).click();
  const lineCount = async () => (await app.chat.locator("pre").last().innerText()).split("\n").length;
  await expect.poll(lineCount).toBe(200);
  await app.chat.getByRole("button", { name: /Show more/ }).click();
  await expect.poll(lineCount).toBe(800);
});

test("a step picked in the tree is unfolded and opened, with its image", async ({ app, product }) => {
  product.model.script(calling(read("dot.png")), "A dot.");
  const workspace = await mkdtemp(join(product.home, "..", "images-"));
  await writeFile(join(workspace, "dot.png"), Buffer.from(PIXEL, "base64"));
  const { sessionId } = await product.client.call("createSession", { body: { workspace } });
  await app.open(`${product.url}/s/${sessionId}`);
  await app.ask("look");
  await expect(app.answers).toHaveText(["A dot."]);
  await app.node(/1 step/).press("ArrowRight");
  await app.node(/^Result/).click();
  await expect(app.answers.getByRole("img", { name: "Image 1" })).toBeVisible();
});

test("an edited message keeps its image, and the switch leads to each branch's end", async ({ app, product }) => {
  product.model.script("First answer.", "Follow-up answer.", "Second answer.");
  const images = [{ mimeType: "image/png" as const, data: PIXEL }];
  const { sessionId } = await product.client.call("prompt", { body: { text: "first", images } });
  await app.open(`${product.url}/s/${sessionId}`);
  await app.ask("follow up");
  await app.button("Edit message").first().click();
  const field = app.chat.getByRole("textbox", { name: "Edited text" });
  await expect(field).toBeFocused();
  await field.fill("second");
  await field.dispatchEvent("keydown", { key: "Enter", keyCode: 229 });
  await field.press("Enter");
  await expect(app.answers).toHaveText(["Second answer."]);
  await expect(app.questions.getByRole("img", { name: "Image 1" })).toBeVisible();
  expect(JSON.stringify(product.model.lastRequest)).toContain(PIXEL);
  await expect(app.chat).toContainText("2 of 2");

  await app.button("Previous branch").click();
  await expect(app.answers).toHaveText(["First answer.", "Follow-up answer."]);
  await expect(app.chat).toContainText("1 of 2");
  await expect(app.button("Previous branch")).toBeFocused();
});

test("an earlier answer is regenerated, and siblings show how their settings differ", async ({ app, product }) => {
  product.model.script("One.", "Later.", "Two.", "Three.");
  await app.ask("count");
  await app.ask("go on");
  await app.button("Regenerate").first().click();
  await expect(app.answers).toHaveText(["Two."]);
  await expect(app.status).toHaveText("Ready");
  const { entries } = await product.client.call("prompt", {
    body: { parentId: (await product.client.call("currentSession")).entries?.[0]?.id, temperature: 0.3 },
  });
  expect(entries).toHaveLength(6);
  await expect(app.chat.getByRole("group", { name: "Branches" })).toContainText("3 of 3");
  await expect(app.chat.getByRole("definition")).toHaveText("0.3 (branch 2: default)");
});

test("a run goes on from an edited result, and regenerating keeps the edit", async ({ app, product }) => {
  product.model.script(calling(read("missing.txt")), "Not there.", "It says hello.", "Still hello.");
  await app.ask("read it");
  await app.chat.getByRole("button", { name: /^1 step/ }).click();
  await app.chat.getByRole("button", { name: /failed read_file/ }).click();
  await app.button("Edit result").click();
  await app.chat.getByRole("textbox", { name: "Edited text" }).fill("hello");
  await app.chat.getByRole("checkbox", { name: "Is an error" }).uncheck();
  await app.button("Save and run").click();
  await expect(app.answers.last()).toHaveText("It says hello.");
  await expect(app.chat.getByRole("button", { name: /^1 step · edited by you/ })).toBeVisible();
  await app.button("Regenerate").click();
  await expect(app.answers.last()).toHaveText("Still hello.");
  expect(product.model.lastRequest?.messages.at(-1)).toMatchObject({ role: "tool", content: "hello" });
});

test("an edited answer is marked, and is what the model is sent next", async ({ app, product }) => {
  await app.ask("hello");
  await app.button("Edit answer").click();
  await app.page.keyboard.press("Escape");
  await expect(app.button("Edit answer")).toBeFocused();
  await app.page.keyboard.press("Enter");
  await app.chat.getByRole("textbox", { name: "Edited text" }).fill("Ahoy.");
  await app.button("Save").click();
  await expect(app.answers).toHaveText([/Edited by you\s*Ahoy\./]);
  await app.ask("again");
  expect(product.model.lastRequest?.messages.at(-2)).toMatchObject({ role: "assistant", content: "Ahoy." });
});

test("a steering message is marked, and there is a way back down", async ({ app, page, product }) => {
  const answer = pausing("line\n\n".repeat(60));
  product.model.script(answer.step, "Steered.");
  const { runId, sessionId } = await product.client.call("startRun", { body: { text: "talk" } });
  await app.open(`${product.url}/s/${sessionId}`);
  await app.answers.getByText("line").last().hover();
  await page.mouse.wheel(0, -10_000);
  await expect(app.questions).toBeInViewport();
  await product.client.call("steerRun", { id: runId, body: { text: "shorter" } });
  answer.resume();
  await expect(app.status).toHaveText("Ready");
  await app.button("Jump to latest").click();
  await expect(app.chat.getByText("Steered the run")).toBeInViewport();
  await expect(app.button("Jump to latest")).toBeHidden();
});
