import { requireSandbox } from "@coppice/testing";
import { expect, test } from "vitest";
import { asksPrice, recordingIn, user } from "./recording-support.ts";
import { ask, ownProduct, raw } from "./support.ts";

async function findingsIn({ client }, id) {
  const { findings } = await client.call("getRun", { id });
  return findings.map(({ severity, kind, message }) => `${severity} ${kind}: ${message}`).join("\n");
}

test("the demo model shows each kind, and its session is found by it, also after a restart", async (context) => {
  await requireSandbox(context);
  const product = await ownProduct({ demo: true });
  const listed = async (finding) =>
    (await product.client.call("listSessions", { query: { finding } })).sessions.map(({ title }) => title);
  const { sessionId } = await ask(product, { text: "calculate 6*7" });
  for (const [kind, text] of Object.entries({
    hidden_failure: "show me a hidden failure",
    result_cut: "show me a cut result",
    no_network: "show me no network",
    unmended_failure: "演示未补救的失败",
    unsupported_figure: "show me an unsupported figure",
  })) {
    expect(await findingsIn(product, (await ask(product, { text })).runId)).toContain(`fault ${kind}`);
    expect(await listed(kind)).toContain(text);
  }
  expect(await listed("fault")).toHaveLength(5);

  const text = `${"The shop sells fruit. ".repeat(5)}Never round prices.`;
  const changed = await ask(product, { sessionId, text, systemPrompt: "Use no tools." });
  expect(await findingsIn(product, changed.runId)).toMatch(/says “Use no tools.”.*\nnote cache_miss.*system prompt/);
  const off = await ask(product, { sessionId, text: "calculate 1+1", toolsOff: ["calculator"] });
  expect(await findingsIn(product, off.runId)).toContain("calculator was off");
  expect(await listed("cache_miss")).toEqual(["calculate 6*7"]);
  const { runId } = await product.client.call("compact", { id: sessionId, body: {} });
  await expect.poll(() => findingsIn(product, runId)).toMatch(/fault lost_to_compaction.*“Never round prices.”/);

  await product.restart();
  expect((await product.run(["sessions", "--finding", "lost_to_compaction"])).stdout).toMatch(/^.*calculate 6\*7\n$/);
  expect(await raw(product, "/api/sessions?finding=nope")).toMatchObject({
    status: 400,
    text: expect.stringContaining("hidden_failure"),
  });
});

test("a recorded agent's clock in its prompt, and an error with no flag, are found", async () => {
  const product = await ownProduct();
  const agent = recordingIn(product);
  const system = (time) => ({ role: "system", content: `You sell fruit. A box is $4,312. It is ${time}.` });
  product.model.script(asksPrice("fig"), "A box is $4,312.", "Bye.");
  const messages = [user("buy"), await agent.ask([system("10:01"), user("buy")])];
  messages.push({ role: "tool", tool_call_id: "call_fig", content: "Error: no such fruit" });
  messages.push(await agent.ask([system("10:02"), ...messages]), user("thanks"));
  await agent.ask([system("10:03"), ...messages]);
  await expect.poll(async () => (await agent.session()).tree).toHaveLength(6);
  const { entries } = await agent.session();
  expect(await findingsIn(product, entries[0].runId)).toMatch(
    /^fault hidden_failure.*no such fruit.*\nfault cache_miss.*system prompt.*10:01.*10:02.*$/,
  );
  expect(await findingsIn(product, entries.at(-1).runId)).toMatch(/fault cache_miss.*10:02.*10:03/);
});
