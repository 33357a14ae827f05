import { expect, test } from "vitest";
import { gistOf } from "../src/findings/index.ts";

const UNREACHED = "curl: (6) Could not resolve host: shop.example";

test.each([
  ["curl shop.example", `Fetching\n${UNREACHED}`, true, UNREACHED, ["no_network"]],
  ["cat old.log", UNREACHED, false, UNREACHED, []],
  ["npm test | tail", "> vitest\nTests  2 failed | 3 passed", false, "Tests 2 failed | 3 passed", []],
  ["./dump", "\u001b[1mone\u001b[0m\n[output truncated]", false, "one [output truncated]", ["result_cut"]],
])("the row of %s", (command, text, isError, preview, kinds) => {
  const result = { role: "toolResult", toolCallId: "c", toolName: "bash", content: [{ type: "text", text }], isError };
  expect(gistOf(result, { command })).toEqual({ preview, kinds });
});
