import { calling } from "@coppice/testing";
import { expect, test } from "vitest";
import { contains, ended } from "../experiment-support.ts";
import { ask, ownProduct } from "../support.ts";

test("bisect names the spoiling reply, the answer itself, or nothing", async () => {
  const own = await ownProduct();
  let spoilsAt: number | undefined;
  own.model.answer = ({ messages }) => {
    const results = messages.filter(({ role }) => role === "tool").map(({ content }) => content);
    if (results.length === 5) return spoilsAt === 5 || results.includes("13") ? "bad" : "good";
    return calling({
      name: "calculator",
      args: { expression: results.length === spoilsAt ? "13" : `${results.length}` },
    });
  };
  const bisect = async (at: number | undefined, value = "good", maxCost?: number) => {
    spoilsAt = at;
    const { runId: id, entries } = await ask(own, { text: "count" });
    spoilsAt = undefined;
    const body = { graders: contains(value), samples: 2, maxCost };
    const { experimentId } = await own.client.call("bisectRun", { id, body });
    const { cause, verdict, status } = await ended(own.client, { experimentId });
    return [status, cause && entries.findIndex((entry) => entry.id === cause.entryId), verdict];
  };
  expect(await bisect(0)).toEqual([
    "completed",
    1,
    "Step 1 spoiled the run: “calculator 13”. From before it, 2 of 2 pass. From after it, 0 of 2.",
  ]);
  expect(await bisect(3)).toEqual(["completed", 7, expect.stringMatching(/^Step 4 /)]);
  expect(await bisect(5)).toEqual(["completed", 11, expect.stringMatching(/^Step 6 spoiled the run: “bad”/)]);
  expect(await bisect(undefined)).toEqual(["completed", null, expect.stringContaining("passes these graders")]);
  // With no known price, maxCost lets only the first trials start. They may be enough.
  expect(await bisect(2, "good", 1)).toEqual(["cancelled", null, expect.stringContaining("maxCost cannot be kept")]);
  expect(await bisect(2, "perfect", 1)).toEqual(["completed", null, expect.stringContaining("from its very start")]);
});
