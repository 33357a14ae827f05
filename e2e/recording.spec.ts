import { calling, type Step } from "@coppice/testing";
import { expect, test } from "./fixtures.ts";

interface Reply {
  content: string | null;
  tool_calls?: { id: string; function: { name: string; arguments: string } }[];
}

/** An agent that knows nothing of Coppice. Its tool `delegate` starts a sub-agent. Gives the calls that it ran. */
async function agent(url: string, task: string, system = "You handle refunds."): Promise<string[]> {
  const messages: object[] = [
    { role: "system", content: system },
    { role: "user", content: task },
  ];
  const tools = ["look_up", "delegate"].map((name) => ({
    type: "function",
    function: { name, parameters: { type: "object" } },
  }));
  const ran: string[] = [];
  for (;;) {
    const response = await fetch(`${url}/chat/completions`, {
      method: "POST",
      headers: { "content-type": "application/json" },
      body: JSON.stringify({ model: "own-model", stream: true, messages, tools }),
    });
    if (!response.ok) return [...ran, `refused with ${response.status}`];
    const reply: Reply = { content: "" };
    for (const line of (await response.text()).split("\n").filter((text) => text.startsWith("data: {"))) {
      const delta = JSON.parse(line.slice(6)).choices[0]?.delta ?? {};
      reply.content += delta.content ?? "";
      for (const { index, id, function: part } of delta.tool_calls ?? []) {
        reply.tool_calls ??= [];
        reply.tool_calls[index] ??= { id, function: { name: part.name, arguments: "" } };
        reply.tool_calls[index].function.arguments += part.arguments ?? "";
      }
    }
    messages.push({ role: "assistant", ...reply });
    if (!reply.tool_calls) return ran;
    for (const { id, function: call } of reply.tool_calls) {
      ran.push(`${call.name} ${call.arguments}`);
      if (call.name === "delegate") await agent(url, JSON.parse(call.arguments).prompt, "You check policies.");
      messages.push({ role: "tool", tool_call_id: id, content: "It costs 30." });
    }
  }
}

const lookUp = (order: number): Step => calling({ name: "look_up", args: { order } });

test("a recording is read, held, edited and rerun", async ({ app, page, product }) => {
  await expect(app.chat).toContainText("coppice record -- node agent.mjs");
  const command = ["node", "agent.mjs", "it's $HOME"];
  const { name, sessionId } = await product.client.call("startRecording", { body: { name: "refunds", command } });
  const url = `${product.url}/record/${name}/openai`;
  const breakpoints = async () => (await product.client.call("getRecording", { id: sessionId ?? "", query: {} })).pause;
  await app.open(`${product.url}/s/${sessionId}`);
  await expect(app.chat).toContainText("Waiting for the agent's first request");

  await page.getByRole("switch", { name: "Hold every reply" }).click();
  await expect.poll(breakpoints).toBe(true);
  const prompt = "Check the refund policy for late orders.";
  product.model.script(
    lookUp(1),
    lookUp(2),
    calling({ name: "delegate", args: { prompt } }),
    "Policy allows it.",
    "Refunded.",
  );
  const first = agent(url, "Refund my order");
  const card = page.getByRole("region", { name: "Held reply" });
  await expect(card).toContainText("look_up");
  await expect(app.status).toHaveText("Waiting for you");
  await expect(app.button("Recording")).toHaveAccessibleDescription("Recording of node agent.mjs");
  await expect(page.getByRole("button", { name: /^Permissions/ })).toHaveCount(0);
  await expect(app.tools).not.toContainText("calculator");

  await app.button("Hold replies that call delegate").click();
  await expect(app.button("Hold replies that call delegate")).toHaveAttribute("aria-pressed", "false");
  await expect.poll(breakpoints).toEqual(["look_up"]);
  await page.keyboard.type("gwr");
  await expect(app.chat).toContainText("2 of 2");
  await expect(card).toContainText('{"order":2}');
  await expect(card).toBeFocused();
  await page.keyboard.type("e");
  await card.getByLabel("Arguments").fill("[7]");
  await expect(app.button("Send this instead")).toBeDisabled();
  await card.getByLabel("Arguments").fill('{"order":7}');
  await page.keyboard.press("Control+Enter");
  expect(await first).toEqual(['look_up {"order":7}', `delegate ${JSON.stringify({ prompt })}`]);

  await expect(app.answers.last()).toContainText("Refunded.");
  await app.chat.getByRole("button", { name: /2 steps/ }).click();
  await expect(app.chat.getByRole("group", { name: "Branches" })).toHaveCount(1);
  await expect(app.node(/^Sub-agent /)).toHaveCount(1);
  await expect(app.node(/1 sub-agent/)).not.toContainText("branches");
  await app.button("Open the sub-agent").click();
  await expect(app.chat).toContainText("A sub-agent begins here");
  await expect(app.answers.last()).toContainText("Policy allows it.");
  await app.button("Back to current").click();

  await app.button("Open the inspector").click();
  await expect(page.getByRole("dialog").getByRole("region", { name: "What fills the context" })).toBeVisible();
  await page.keyboard.press("Escape");

  product.model.script("Refunded again.");
  await app.answers.last().getByRole("button", { name: "Regenerate" }).click();
  await expect(app.answers.last()).toContainText("Refunded again.");
  expect(product.model.requests.at(-1)).toEqual(product.model.requests.at(-2));

  await app.chat.getByRole("button", { name: /2 steps/ }).click();
  await app.button("Edit step").first().click();
  await app.chat.getByLabel("Arguments").fill('{"order":8}');
  await app.button("Save and rerun…").click();
  const dialog = page.getByRole("dialog", { name: "Rerun from here" });
  await dialog.getByLabel(/^Offline/).check();
  const { leafId } = await product.client.call("sessionOverview", { id: sessionId ?? "" });
  await expect(dialog).toContainText(
    `coppice record --name refunds --from ${leafId} --offline -- node agent.mjs 'it'\\''s $HOME'`,
  );
  await app.button("Close").click();

  await app.button("Hold replies that call look_up").click();
  await expect.poll(breakpoints).toBe(false);
  const rerun = await product.client.call("startRecording", {
    body: { name: "refunds", replayTo: leafId, offline: true },
  });
  expect(await agent(`${product.url}/record/${rerun.name}/openai`, "Refund my order")).toEqual([
    'look_up {"order":8}',
    "refused with 409",
  ]);
  await expect(page.getByRole("region", { name: "Last rerun" })).toContainText("1 reply from the record. Then it");
  await expect(app.chat).toContainText("From the record in the last rerun");
  await expect(app.timeline).toContainText("from the record");

  await page.getByRole("switch", { name: "Go on with Coppice's agent and tools" }).click();
  await expect(app.tools).toContainText("calculator");
});

test("runs at once stay apart, and an agent that was pointed by hand is replayed", async ({ app, page, product }) => {
  const url = `${product.url}/record/by-hand/openai`;
  const { sessionId: id = "" } = await product.client.call("startRecording", { body: { name: "by-hand" } });
  await product.client.call("changeRecording", { id, body: { pause: true } });
  await app.open(`${product.url}/s/${id}`);
  const cards = page.getByRole("region", { name: "Held reply" });
  product.model.script("First answer.", "Second answer.");
  const first = agent(url, "First task");
  await expect(cards).toHaveCount(1);
  const second = agent(url, "Second task");
  await expect(cards).toHaveCount(2);
  await expect(app.questions).toHaveText(["First task"]);
  await app.button("Watch").click();
  await expect(app.questions).toHaveText(["Second task"]);
  await app.button("Let go").first().click();
  await expect(cards).toHaveCount(1);
  await app.button("Let go").click();
  await Promise.all([first, second]);

  await app.answers.getByRole("button", { name: "Rerun from here" }).click();
  await app.button("Turn the replay on").click();
  const bar = page.getByRole("region", { name: "Replay" });
  await expect(bar).toContainText("Second answer.");
  await app.button("Turn off").click();
  await expect(bar).toHaveCount(0);

  await product.client.call("changeRecording", { id, body: { pause: false } });
  product.model.script("Billing here.");
  const messages = [
    ["system", "You handle billing."],
    ["user", "Second task"],
    ["assistant", "Second answer."],
    ["user", "And my bill?"],
  ].map(([role, content]) => ({ role, content }));
  const body = JSON.stringify({ model: "own-model", stream: true, messages });
  await (await fetch(`${url}/chat/completions`, { method: "POST", body })).text();
  await app.open(`${product.url}/s/${id}`);
  await expect(app.chat.getByText("Handoff: the system prompt and tools changed")).toHaveCount(1);
  await app.button("Settings").click();
  await expect(page.getByRole("textbox", { name: "System prompt" })).toHaveValue("You handle billing.");

  await fetch(`${url}/chat/completions`, { method: "POST", body: '{"odd":"body"}' });
  await app.button("Recording").click();
  await page.getByRole("listitem").filter({ hasText: "Raw request" }).getByRole("button").click();
  await expect(page.getByRole("dialog", { name: "Request inspector" })).toContainText('"odd"');
});
