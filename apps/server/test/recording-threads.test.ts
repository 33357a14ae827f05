import { anthropicEvents, calling, responsesEvents, sending } from "@coppice/testing";
import fc from "fast-check";
import { expect, test } from "vitest";
import { asksPrice, post, recordingIn, said, user } from "./recording-support.ts";
import { ownProduct, sharedProduct } from "./support.ts";

const product = await sharedProduct();
const { client, model } = product;
const result = (reply, content: string, index = 0) => ({
  role: "tool",
  tool_call_id: reply.tool_calls[index].id,
  content,
});
const pathOf = ({ messages }) => messages.map(({ content }) => content.at(-1).text ?? content.at(-1).name);
const CLAUDE = { "x-claude-code-session-id": "s1", "user-agent": "claude-cli/2" };

test("however the requests of several conversations interleave, each message is stored once, under its own history", async () => {
  // The provider gives every call the same id, as local servers do.
  model.answer = ({ messages }) => {
    const [task, steps] = [String(messages[0].content), messages.filter(({ role }) => role === "tool").length];
    return steps < Number(task.at(-1)) ? asksPrice(`${task}/${steps}`, "call_0") : `end of ${task}`;
  };
  const orders = fc.array(fc.constantFrom("a1", "b2", "c3"), { minLength: 8, maxLength: 14 });
  await fc.assert(
    fc.asyncProperty(orders, async (order) => {
      const agent = recordingIn(product);
      const [histories, expected] = [new Map(), new Map()];
      const advance = async (task: string) => {
        const messages = histories.get(task) ?? [user(task)];
        const lines = expected.get(task) ?? [task];
        const reply = await agent.ask(messages);
        const depth = " ".repeat(messages.length);
        if (reply.tool_calls) lines.push(`${depth}price(${task}/${(messages.length - 1) / 2})`, `${depth} costs`);
        else lines.push(`${depth}end of ${task}`);
        expected.set(task, lines);
        histories.set(task, reply.tool_calls && [...messages, reply, result(reply, "costs")]);
      };
      for (const task of order) await advance(task);
      for (const task of histories.keys()) while (histories.get(task)) await advance(task);
      await agent.ask([user("z0")]);
      const { tree, entries } = await agent.holding("end of z0");
      expect(tree).toEqual([...[...expected.values()].flat(), "z0", " end of z0"]);
      const answers = tree.filter((line) => line.includes("end of"));
      expect(new Set(entries.map(({ runId }) => runId)).size).toBe(answers.length);
    }),
    { numRuns: 6, seed: Number(process.env.SEED ?? 1) },
  );
  model.answer = () => undefined;
});

test("results in another order, arguments written anew, a reply in two messages and a handoff make no branch", async () => {
  const agent = recordingIn(product);
  model.script(
    (reply) => {
      reply.text("<think>hm</think>Looking. ");
      calling(
        { name: "price", args: '{ "item": "fig", "n": 1 }', id: "a" },
        { name: "price", args: { item: "pear" }, id: "b" },
      )(reply);
    },
    "handed over",
    "bye",
  );
  const reply = await agent.ask([user("go")]);
  reply.tool_calls[0].function.arguments = '{"n":1,"item":"fig"}';
  const history = [user([{ type: "text", text: "go" }]), said("Looking."), { ...reply, content: null }];
  await agent.ask([
    { role: "system", content: "Second agent" },
    ...history,
    result(reply, "two", 1),
    result(reply, "one"),
  ]);
  await agent.ask([...history, result(reply, "one"), result(reply, "two", 1), said("handed over"), user("thanks")]);
  const { tree, entry } = await agent.holding("bye");
  expect(tree.map((line) => line.trim())).toEqual([
    "go",
    "Looking.  price(fig,1) price(pear)",
    "one",
    "two",
    "handed over",
    "thanks",
    "bye",
  ]);
  expect(tree.at(-1)).toBe("      bye");
  expect([entry("one").message.toolCallId, entry("handed over").message.instructions]).toEqual([
    "a",
    { systemPrompt: "Second agent" },
  ]);
});

test("a history that is trimmed, cleared or summarised goes on where it was, and one that is rewritten is a branch", async () => {
  const agent = recordingIn(product);
  model.script(asksPrice("fig"), "r1", "r2", "r3", "r4", "r5", "other");
  const call = await agent.ask([user("u1")]);
  await agent.ask([user("u1"), call, result(call, "a long result")]);
  await agent.ask([user("u1"), call, result(call, "[cleared]"), said("r1"), user("u2")]);
  await agent.ask([user("u2"), said("r2"), user("u3")]);
  await agent.ask([user("In short: figs"), user("u3"), said("r3"), user("u4")]);
  await agent.ask([user("In short: figs"), user("u3"), said("r3"), user("u4"), said("r4"), user("u5")]);
  await agent.ask([user("changed"), call, result(call, "a long result"), said("r1"), user("u2")]);
  const { tree, entry } = await agent.holding("other");
  const first = [
    "u1",
    "price(fig)",
    "a long result",
    "r1",
    "u2",
    "r2",
    "u3",
    "r3",
    "u4",
    "compaction: In short: figs",
    "r4",
    "u5",
    "r5",
  ];
  const indented = (lines: string[]) => lines.map((line, depth) => " ".repeat(depth) + line);
  expect(tree).toEqual([
    ...indented(first),
    ...indented(["changed", "price(fig)", "a long result", "r1", "u2", "other"]),
  ]);
  expect(entry("compaction: In short: figs").firstKeptEntryId).toBe(entry("u3").id);
});

test("Claude Code: a title stays aside, a sub-agent hangs under its call, and a compaction in mid-run is linked", async () => {
  const agent = recordingIn(product);
  const sent = [];
  const ask = async (messages, reply, { headers = {}, ...more } = {}) => {
    model.script(sending(anthropicEvents([reply])));
    const tools = [{ name: "Agent", input_schema: { type: "object" } }];
    const body = { model: "c", max_tokens: 9, stream: true, tools, messages, ...more };
    sent.push({ body, headers: { ...CLAUDE, ...headers }, reply });
    await (await post(`${agent.url}/v1/messages?beta=true`, body, { ...CLAUDE, ...headers })).text();
  };
  const noted = (...texts: string[]) =>
    user(["<system-reminder>Be kind.</system-reminder>", ...texts].map((text) => ({ type: "text", text })));
  const prompt = [noted("find it"), { role: "system", content: "It is Monday." }];
  const call = said([{ type: "tool_use", id: "t1", name: "Agent", input: { prompt: "look in src" } }]);
  const found = {
    type: "tool_result",
    tool_use_id: "t1",
    content: "in src/a.ts\n<system-reminder>Hm.</system-reminder>",
  };
  const summary = "This session is being continued from a previous conversation. It was found.";
  const child = { headers: { "x-claude-code-agent-id": "a1" } };

  await ask([user("find it")], { text: "A title" }, { tools: undefined, output_config: { format: {} } });
  await ask(prompt, { id: "t1", name: "Agent", args: '{"prompt":"look in src"}' });
  await ask([noted("look in src")], { text: "Which file?" }, child);
  await ask([noted("look in src"), said("Which file?"), user("Any")], { text: "src/a.ts" }, child);
  await ask([...prompt, call, user([found, { type: "text", text: "CRITICAL: Respond with TEXT ONLY." }])], {
    text: "It was found.",
  });
  await ask([noted(summary)], { text: "Found." });
  await ask([noted(summary), said("Found."), user("thanks")], { text: "Welcome." });
  await ask([user("find it")], { text: "Another title" }, { tools: undefined });

  const session = await agent.holding("Another title");
  expect(session.tree).toEqual([
    ...["find it", " A title", " Another title", "find it", " Agent(look in src)"],
    ...["  look in src", "   Which file?", "    Any", "     src/a.ts"],
    ...["  in src/a.ts", "   CRITICAL: Respond with TEXT ONLY.", "    It was found."],
    ...[`   compaction: ${summary}`, "    Found.", "     thanks", "      Welcome."],
  ]);
  expect(pathOf(session)).toEqual(["find it", "Agent", "in src/a.ts", "Found.", "thanks", "Welcome."]);
  expect(session.entry("Found.").runId).toBe(session.entry("Agent(look in src)").runId);
  const { runs } = await client.call("getRecording", { id: session.id });
  expect(runs.map(({ recorded }) => recorded.toolCallId ?? recorded.role)).toEqual([
    "side",
    "t1",
    "t1",
    "side",
    "side",
  ]);

  // All of it replays in another home.
  const own = await ownProduct();
  const file = await (await fetch(`${product.url}/api/sessions/${session.id}/export?format=jsonl`)).text();
  const [{ id: sessionId }] = (await (await post(`${own.url}/api/sessions/import`, file)).json()).sessions;
  const { name } = await own.client.call("startRecording", {
    body: { name: "ci", sessionId, offline: true, replayTo: session.leafId },
  });
  for (const { body, headers, reply } of sent.slice(1)) {
    const response = await post(`${own.url}/record/${name}/demo/v1/messages`, body, headers);
    expect([response.status, await response.text()]).toEqual([200, expect.stringContaining(reply.text ?? reply.id)]);
  }
});

test("with no header to tell, an agent that is another's tool hangs under the call, and a title stays aside", async () => {
  const agent = recordingIn(product);
  model.script(asksPrice("ask the expert"), "Three.", "It costs three.", "Fruit prices");
  const system = (content: string) => ({ role: "system", content });
  const call = await agent.ask([system("Boss"), user("price?")]);
  await agent.ask([system("Expert"), user("ask the expert")], { tools: undefined });
  await agent.ask([system("Boss"), user("price?"), call, result(call, "Three.")]);
  await agent.ask([system("Write a title"), user("price?")], { tools: undefined });
  const session = await agent.holding("Fruit prices");
  expect(session.tree).toEqual([
    ...["price?", " price(ask the expert)", "  ask the expert", "   Three.", "  Three.", "   It costs three."],
    ...["price?", " Fruit prices"],
  ]);
  expect(pathOf(session).at(-1)).toBe("It costs three.");
});

test("Responses: references to earlier replies are followed, and are spelled out where the provider cannot know them", async () => {
  const agent = recordingIn(product);
  const ask = async (body, reply?, id?: string) => {
    const events = reply && responsesEvents([{ thinking: "hm", seal: "sealed" }, reply]);
    if (events)
      model.script(
        sending(
          JSON.parse(JSON.stringify(events).replaceAll(/"(rs|fc|msg)_/g, `"$1_${id}_`)).map((event) =>
            event.response ? { ...event, response: { ...event.response, id } } : event,
          ),
        ),
      );
    const tools = [{ type: "function", name: "price", parameters: { type: "object" } }];
    return (await post(`${agent.url}/responses`, { model: "r", tools, stream: events !== undefined, ...body }))
      .json()
      .catch(() => undefined);
  };
  const output = (text: string) => ({ type: "function_call_output", call_id: "c1", output: text });
  await ask({ input: "fig?" }, { id: "c1", name: "price", args: '{"item":"fig"}' }, "one");
  await ask({ previous_response_id: "one", input: [output("3")] }, { text: "Three." }, "two");
  const references = (...ids: string[]) => ids.map((id) => ({ type: "item_reference", id }));
  const history = [
    user("fig?"),
    ...references("rs_one_0", "fc_one_1"),
    output("3"),
    ...references("rs_two_0", "msg_two_1"),
  ];
  await ask({ input: [...history, user("sure?")] }, { text: "Yes." }, "three");
  const { id, tree, entry } = await agent.holding("Yes.");
  expect(tree).toEqual(["fig?", " price(fig)", "  3", "   Three.", "    sure?", "     Yes."]);

  const { leafId } = await client.call("editEntry", { id, entryId: entry("3").id, body: { text: "9" } });
  await agent.change({ replayTo: leafId });
  const replayed = await ask({ input: "fig?" });
  expect(replayed).toMatchObject({
    id: "one",
    output: [{ encrypted_content: "sealed" }, { id: "fc_one_1", arguments: '{"item":"fig"}' }],
  });
  await ask({ previous_response_id: "one", input: [output("3")] }, { text: "Nine." }, "four");
  expect(model.lastRequest).not.toHaveProperty("previous_response_id");
  expect(model.lastRequest.input).toEqual([{ type: "message", ...user("fig?") }, ...replayed.output, output("9")]);
  expect((await agent.holding("Nine.")).entry("Nine.").parentId).toBe(leafId);
});
