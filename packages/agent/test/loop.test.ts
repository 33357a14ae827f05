import { textOf } from "@coppice/protocol";
import { expect, test } from "vitest";
import { MAX_RESULT_BYTES, ModelError } from "../src/index.ts";
import { aborted, agent, call, says, text, tool } from "./support.ts";

test("a run with one tool call yields its events in the documented order", async () => {
  const run = agent([says(call(0, "write")), says(text("an"), text("swer"))], { tools: [tool("write", false)] });
  const { entries, done } = await run.toEnd();
  expect(run.events.map((event) => event.type).join(" ")).toBe(
    [
      "run_start message_start message_end",
      "turn_start phase model_request message_start message_update message_end",
      "phase tool_permission tool_execution_start tool_execution_end message_start message_end turn_end",
      "turn_start phase model_request message_start message_update message_update message_end turn_end",
      "run_done",
    ].join(" "),
  );
  expect(entries.map((entry) => entry.parentId)).toEqual([null, ...entries.slice(0, -1).map((entry) => entry.id)]);
  expect(done).toMatchObject({ status: "completed", answer: "answer" });
});

test("every kind of bad call becomes a result that the model reads", async () => {
  const tools = [
    tool("fine", false),
    tool("secret", false),
    tool("broken", false, () => {
      throw new Error("it broke");
    }),
  ];
  const permit = async ({ name }) => ({ action: name === "secret" ? "block" : "allow", reason: "not that one" });
  const deep = `{"n":${"[".repeat(9000)}${"]".repeat(9000)}}`;
  const calls = [
    ["nope"],
    ["fine", { n: "x" }],
    ["fine", '{"n":'],
    ["fine", "[1]"],
    ["fine", deep],
    ["secret"],
    ["broken"],
    ["fine", ""],
  ];
  const run = agent([says(...calls.map(([name, args], index) => call(index, name, args)))], {
    tools,
    host: { permit },
  });
  const { results, done } = await run.toEnd();
  expect(results.map((result) => result.failure)).toEqual([
    "unknown_tool",
    ...Array(4).fill("bad_arguments"),
    "blocked",
    "failed",
    undefined,
  ]);
  expect(textOf(results[0])).toContain("fine, secret, broken");
  expect(run.ofType("tool_execution_start").map((event) => event.toolCallId)).toEqual(["c6", "c7"]);
  expect(run.ofType("tool_execution_end")).toHaveLength(8);
  expect(done.status).toBe("completed");
});

test("a call that the token limit cut before its arguments began is not run as {}", async () => {
  const run = agent([() => [call(0, "write", ""), { kind: "finish", stopReason: "length" }]], {
    tools: [tool("write", false)],
  });
  expect((await run.toEnd()).results[0].failure).toBe("bad_arguments");
});

test("empty and repeated call ids are replaced", async () => {
  const scripts = [says(call(0, "t", {}, "same"), call(1, "t", {}, "")), says(call(0, "t", {}, "same"))];
  const ids = (await agent(scripts, { tools: [tool("t", true)] }).toEnd()).results.map((result) => result.toolCallId);
  expect(ids[0]).toBe("same");
  expect(new Set(ids.filter(Boolean)).size).toBe(3);
});

test("a long result keeps its head and tail, in whole characters", async () => {
  const run = agent([says(call(0, "t"))], { tools: [tool("t", true, () => `head${"🌳".repeat(50_000)}tail.`)] });
  const result = textOf((await run.toEnd()).results[0]);
  expect(result).toMatch(/^head(🌳)+\n\[\d+ of 200009 bytes were cut.*\n(🌳)+tail\.$/u);
  expect(Buffer.byteLength(result)).toBeLessThanOrEqual(MAX_RESULT_BYTES);
});

test("a failing model's half answer is kept, and the run fails in its words", async () => {
  const run = agent([
    function* () {
      yield text("half");
      throw new ModelError("overloaded");
    },
  ]);
  const { messages, done } = await run.toEnd();
  expect(messages.at(-1)).toMatchObject({ stopReason: "error", content: [{ text: "half" }] });
  expect(run.ofType("error")).toMatchObject([{ code: "provider_error", message: "overloaded" }]);
  expect(done.status).toBe("failed");
});

test("a cancel reaches the running tool, and later calls get results without running", async () => {
  const tools = [
    tool("wait", false, (_, { signal, onOutput }) => {
      onOutput("working");
      return aborted(signal);
    }),
    tool("later", false),
  ];
  const run = agent([says(call(0, "wait"), call(1, "later"))], { tools });
  const { results, done } = await run.toEnd((event) => event.type === "tool_execution_update" && run.cancel());
  expect(results.map((result) => result.failure)).toEqual(["cancelled", "cancelled"]);
  expect(run.ofType("tool_execution_start")).toHaveLength(1);
  expect(run.ofType("error")).toEqual([]);
  expect(done.status).toBe("cancelled");
});

test("a cancel after any event ends the run once, with every started message and turn closed", async () => {
  const start = () =>
    agent([says(text("so"), call(1, "read"), call(2, "write"))], { tools: [tool("read", true), tool("write", false)] });
  const whole = start();
  await whole.toEnd();
  for (let after = 1; after < whole.events.length; after++) {
    const run = start();
    const { done } = await run.toEnd(() => run.events.length === after && run.cancel());
    expect(run.ofType("run_done")).toEqual([done]);
    expect(run.ofType("message_end")).toHaveLength(run.ofType("message_start").length);
    expect(run.ofType("turn_end")).toHaveLength(run.ofType("turn_start").length);
  }
});

test("a consumer that leaves ends the model request", async () => {
  let request: AbortSignal | undefined;
  const { loop } = agent([
    (signal) => {
      request = signal;
      return [text("more"), text("more")];
    },
  ]);
  for await (const event of loop) if (event.type === "message_update") break;
  expect(request?.aborted).toBe(true);
});
