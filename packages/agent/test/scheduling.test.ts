import { setImmediate as nextTick } from "node:timers/promises";
import { expect, test } from "vitest";
import { ModelError } from "../src/index.ts";
import { aborted, agent, call, gate, STOP, says, tool } from "./support.ts";

test("reads start while the model is talking, run side by side, and enter the history in call order", async () => {
  const secondRan = gate();
  const tools = [
    tool("first", true, () => secondRan.opened.then(() => "1")),
    tool("second", true, () => `${secondRan.open()}`),
  ];
  const script = async function* () {
    yield call(0, "first", '{"n":');
    yield call(1, "second");
    await secondRan.opened;
    yield { kind: "toolCall", index: 0, delta: "1}" };
    yield STOP;
  };
  const { results } = await agent([script], { tools }).toEnd();
  expect(results.map((result) => [result.toolName, result.isError])).toEqual([
    ["first", false],
    ["second", false],
  ]);
});

test("a write waits for the message and the calls before it, and holds back those after", async () => {
  const run = agent([says(call(0, "read"), call(1, "write"), call(2, "read"))], {
    tools: [tool("read", true), tool("write", false)],
  });
  await run.toEnd();
  const at = (type, id) =>
    run.events.findIndex((event) => event.type === type && (event.toolCallId ?? event.message?.toolCallId) === id);
  expect(at("tool_execution_start", "c1")).toBeGreaterThan(at("message_end", "c0"));
  expect(at("tool_execution_start", "c2")).toBeGreaterThan(at("message_end", "c1"));
});

test("a tool with effects does not start until its start has been taken", async () => {
  let hasRun = false;
  const write = tool("write", false, () => {
    hasRun = true;
    return "";
  });
  let hadRunAtStart: boolean | undefined;
  await agent([says(call(0, "write"))], { tools: [write] }).toEnd(async (event) => {
    await nextTick();
    if (event.type === "tool_execution_start") hadRunAtStart = hasRun;
  });
  expect([hadRunAtStart, hasRun]).toEqual([false, true]);
});

test("a read that started early is aborted, and leaves no entry, when its message fails", async () => {
  const started = gate();
  const read = tool("read", true, (_, { signal }) => {
    started.open();
    return aborted(signal);
  });
  const script = async function* () {
    yield call(0, "read");
    await started.opened;
    throw new ModelError("dropped");
  };
  const run = agent([script], { tools: [read] });
  const { results, done } = await run.toEnd();
  expect(results).toEqual([]);
  expect(run.ofType("tool_execution_end")).toMatchObject([{ failure: "cancelled" }]);
  expect(done.status).toBe("failed");
});

test("text after a whole object spoils the call, even though it had started", async () => {
  const run = agent([says(call(0, "read", "{}"), { kind: "toolCall", index: 0, delta: "{}" })], {
    tools: [tool("read", true)],
  });
  expect((await run.toEnd()).results[0].failure).toBe("bad_arguments");
});
