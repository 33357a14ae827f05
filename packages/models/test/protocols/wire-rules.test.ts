import { buildContext } from "@coppice/agent";
import { sending } from "@coppice/testing";
import fc from "fast-check";
import { expect, test } from "vitest";
import { text, user } from "../support.ts";
import { ANTHROPIC, CHAT, connectTo, RESPONSES } from "./adapters.ts";

const words = fc.oneof(fc.constantFrom("", " \n"), fc.string({ unit: "grapheme", maxLength: 4 }));
const parts = fc.array(fc.oneof(words.map(text), fc.constant({ type: "image", mimeType: "image/png", data: "AAAA" })), {
  maxLength: 2,
});
const said = fc.oneof(
  fc.record({ text: words }),
  fc.record({ thinking: words, seal: fc.constantFrom(undefined, "sealed") }),
  fc.record({
    id: fc.constantFrom("call_1", "functions.read:0", "x".repeat(70)),
    name: fc.constantFrom("add", "a.b c", "n".repeat(80)),
    args: fc.constantFrom('{"a":1}', '{"a":', ""),
  }),
);
const adapters = [CHAT, ANTHROPIC, RESPONSES];
const turns = fc.array(
  fc.record({
    by: fc.constantFrom(0, 1, 2),
    prompts: fc.array(parts, { maxLength: 2 }),
    said: fc.array(said, { maxLength: 4 }),
    result: parts,
  }),
  { minLength: 2, maxLength: 8 },
);

function expectCalls(calls: [id: string, name: string][], answered: string[], maxIdLength: number) {
  const ids = calls.map(([id]) => id);
  expect(answered).toEqual(ids);
  expect(new Set(ids).size).toBe(ids.length);
  for (const [id, name] of calls) {
    expect(id.length).toBeLessThanOrEqual(maxIdLength);
    expect(name).toMatch(/^[\w-]{1,64}$/);
  }
}

/** Each checks a body, and gives its messages as a flat list, cache markers aside. */
const RULES = {
  "chat-completions"({ messages }) {
    const calls = messages.flatMap((message) => message.tool_calls ?? []).map((call) => [call.id, call.function.name]);
    expectCalls(
      calls,
      messages.flatMap((message) => message.tool_call_id ?? []),
      40,
    );
    return messages;
  },

  anthropic({ messages }) {
    const of = (message, kind) => (message?.content ?? []).filter(({ type }) => type === kind);
    expect(messages.at(-1).role).toBe("user");
    for (const [at, message] of messages.entries()) {
      expect(message.role).toBe(at % 2 ? "assistant" : "user");
      expect(message.content.at(-1).type).not.toBe("thinking");
      const calls = of(message, "tool_use").map(({ id, name }) => [id, name]);
      const results = of(messages[at + 1], "tool_result");
      expectCalls(
        calls,
        results.map((result) => result.tool_use_id),
        64,
      );
      expect(messages[at + 1]?.content.slice(0, calls.length) ?? []).toEqual(results);
    }
    const blocks = messages.flatMap(({ content }) => content);
    for (const block of blocks.flatMap((one) => [one, ...(one.content ?? [])])) {
      if (block.type === "text") expect(block.text).toMatch(/\S/);
      if (block.type === "thinking") expect(block.signature).toBe("sealed");
      if (block.type === "tool_use") expect(block.id).toMatch(/^[\w-]+$/);
    }
    expect(blocks.filter((block) => block.cache_control).length).toBeLessThanOrEqual(3);
    return blocks.map(({ cache_control: _, ...block }) => block);
  },

  responses({ input }) {
    const of = (kind) => input.filter(({ type }) => type === kind);
    const calls = of("function_call").map((call) => [call.call_id, call.name]);
    expectCalls(
      calls,
      of("function_call_output").map((output) => output.call_id),
      64,
    );
    for (const [at, item] of input.entries()) {
      if (item.type === "reasoning") {
        expect(item.encrypted_content).toBe("sealed");
        expect(input[at + 1].id).toBeDefined();
      } else if (item.id) expect(input[at - 1].id).toBeDefined();
    }
    return input;
  },
};

test("whatever was said, by whichever provider, a request obeys its wire's rules and begins with the one before", async () => {
  const connections = await Promise.all(adapters.map((adapter) => connectTo(adapter)));
  await fc.assert(
    fc.asyncProperty(turns, async (script) => {
      const history = [user("hi")];
      const before = adapters.map(() => []);
      for (const { by, prompts, said, result } of script) {
        history.push(...prompts.map((content) => ({ role: "user", content, steering: true })));
        const context = buildContext(history.map((message) => ({ type: "message", message })));
        // The request itself is kept, as a run keeps it: with the words that it needed to be complete.
        history.splice(0, history.length, ...context.map((message) => ({ ...message, steering: true })));
        const { protocol, events } = adapters[by];
        const { body, messages } = await connections[by].turn(sending(events(said)), { messages: context });
        const sent = RULES[protocol](body);
        expect(sent.slice(0, before[by].length)).toEqual(before[by]);
        before[by] = sent;
        const [reply, ...results] = messages.slice(context.length);
        history.push(reply, ...results.map((one) => ({ ...one, content: result })));
      }
    }),
    { numRuns: 50 },
  );
});
