import { pathTo, textOf, toolCallsOf } from "@coppice/protocol";
import { isSelfContained } from "@coppice/session";
import fc from "fast-check";
import { expect, test } from "vitest";
import { buildContext } from "../src/index.ts";
import { agent } from "./support.ts";

const words = fc.constantFrom("", " ", "word", "树🌳", "half \ud83c", "\udf33");
const callId = fc.constantFrom("", "a", "b", "call_1");
const textBlock = words.map((text) => ({ type: "text", text }));
const block = fc.oneof(
  textBlock,
  words.map((thinking) => ({ type: "thinking", thinking })),
  fc.tuple(callId, words).map(([id, word]) => ({ type: "toolCall", id, name: "t", arguments: { [word]: [word] } })),
);
const message = fc.oneof(
  fc.record({ role: fc.constant("user"), content: fc.tuple(textBlock), steering: fc.constantFrom(true, undefined) }),
  fc.record({
    role: fc.constant("assistant"),
    content: fc.array(block, { maxLength: 4 }),
    stopReason: fc.constantFrom("stop", "toolUse", "length", "error", "aborted"),
  }),
  fc.record({ role: fc.constant("toolResult"), toolCallId: callId, content: fc.tuple(textBlock) }),
);
const fields = fc.oneof(
  { weight: 5, arbitrary: message.map((message) => ({ type: "message", message })) },
  // The first kept entry may be of any kind, on another branch, or missing.
  fc.record({ type: fc.constant("compaction"), summary: words, firstKeptEntryId: fc.nat(20).map((n) => `e${n}`) }),
  words.map((goal) => ({ type: "plan", plan: { goal, steps: [{ title: goal, purpose: goal }] } })),
  fc.record({ type: fc.constant("verdict"), missing: words, sentBack: fc.boolean() }),
);
const tree = fc
  .array(fc.tuple(fields, fc.nat(2)), { minLength: 1, maxLength: 20 })
  .map((nodes) =>
    nodes.map(([fields, back], n) => ({ id: `e${n}`, parentId: n > back ? `e${n - back - 1}` : null, ...fields })),
  );

function expectWellFormed(messages) {
  expect(messages[0].role).toBe("user");
  expect(messages.at(-1).role).not.toBe("assistant");
  const ids = messages.flatMap(toolCallsOf).map((call) => call.id);
  expect(new Set(ids.filter(Boolean)).size).toBe(ids.length);
  expect(messages.filter((message) => message.role === "toolResult")).toHaveLength(ids.length);
  for (const [index, message] of messages.entries()) {
    if (message.role !== "assistant") continue;
    const calls = toolCallsOf(message);
    expect(messages.slice(index + 1, index + 1 + calls.length).map((next) => next.toolCallId)).toEqual(
      calls.map((call) => call.id),
    );
    expect(messages[index - 1].role).not.toBe("assistant");
    expect(["error", "aborted"]).not.toContain(message.stopReason);
    expect(calls.length > 0 || textOf(message).trim() !== "").toBe(true);
  }
  // JSON.stringify escapes a surrogate only where it stands alone.
  expect(JSON.stringify(messages)).not.toMatch(/(?<!\\)\\ud[89a-f]/);
}

test("for any tree and any leaf, every request is well formed", () =>
  fc.assert(
    fc.asyncProperty(
      tree,
      fc.boolean(),
      fc.constantFrom(undefined, 250, 600),
      async (entries, hasPrompt, contextWindow) => {
        const byId = new Map(entries.map((entry) => [entry.id, entry]));
        for (const { id } of entries) {
          const run = agent([], {
            path: pathTo(byId, id),
            plan: true,
            judge: true,
            contextWindow,
            ...(!hasPrompt && { prompt: undefined }),
          });
          await run.toEnd();
          for (const { messages } of run.requests) expectWellFormed(messages);
          for (const { contextTokens } of run.ofType("model_request"))
            expect(contextTokens).toBeLessThanOrEqual(contextWindow ?? Infinity);
          expect(run.ofType("error").filter(({ code }) => code !== "context_overflow")).toEqual([]);
        }
      },
    ),
  ));

const user = (text, more = {}) => ({ role: "user", content: [{ type: "text", text }], ...more });
const reply = (text, stopReason = "stop") => ({ role: "assistant", content: [{ type: "text", text }], stopReason });
const contextOf = (...messages) => buildContext(messages.map((message) => ({ type: "message", message }))).map(textOf);

test("a finished conversation is sent as it is", () => {
  expect(contextOf(user("a"), reply("b"), user("c"))).toEqual(["a", "b", "c"]);
});

test("the model is told that a request which was left is no longer pending", () => {
  const told = ["a", expect.stringContaining("no longer pending"), "c"];
  expect(contextOf(user("a"), user("c"))).toEqual(told);
  expect(contextOf(user("a"), reply("half", "aborted"), user("c"))).toEqual(told);
});

test("a steering message leaves the request before it pending", () => {
  expect(contextOf(user("a"), user("c", { steering: true }))).toEqual(["a", "c"]);
});

test("a call whose result is on another branch gets one that says so", () => {
  const calls = ["x", "y"].map((id) => ({ type: "toolCall", id, name: "t", arguments: {} }));
  const first = { role: "toolResult", toolCallId: "x", content: [{ type: "text", text: "real" }] };
  const context = contextOf(user("a"), { role: "assistant", content: calls, stopReason: "toolUse" }, first);
  expect(context).toEqual(["a", "", "real", expect.stringContaining("no result")]);
});

test("an end of a path that stands alone gives the context of the whole path", () => {
  let shortened = 0;
  fc.assert(
    fc.property(fc.array(fields, { minLength: 12, maxLength: 24 }), (nodes) => {
      const path = nodes.map((node, n) => ({ id: `e${n}`, parentId: n ? `e${n - 1}` : null, ...node }));
      for (const tail of path.map((_, n) => path.slice(n + 1)).filter(isSelfContained)) {
        expect(buildContext(tail)).toEqual(buildContext(path));
        shortened++;
      }
    }),
    { numRuns: 500 },
  );
  expect(shortened).toBeGreaterThan(50);
});
