import { calling } from "@coppice/testing";
import { expect, test } from "vitest";
import { contains, ended, experiment } from "../experiment-support.ts";
import { ask, ownProduct, sessionOf } from "../support.ts";

test("a trial from the middle of a task can be bisected, and kept with the files that it started from", async () => {
  const product = await ownProduct();
  const { client, model } = product;
  const write = (content: string) => calling({ name: "write_file", args: { path: "a", content } });
  model.script(write("first"), "done");
  const { sessionId, entries } = await ask(product, { text: "go" });
  model.script(write("spoiled"), "done");
  const [trial] = (await experiment(client, { cases: [{ sessionId, parentId: entries[2].id }] })).trials;

  model.answer = ({ messages }) =>
    messages.at(-2).tool_calls[0].function.name === "read_file"
      ? String(messages.at(-1).content)
      : calling({ name: "read_file", args: { path: "a" } });
  const graders = contains("first");
  const { cause } = await ended(
    client,
    await client.call("bisectRun", { id: trial.runId, body: { graders, samples: 1 } }),
  );
  expect(cause.entryId).toBe((await sessionOf(product, trial.sessionId)).entries[3].id);
  const again = await experiment(client, { cases: [{ sessionId: trial.sessionId, parentId: entries[2].id }], graders });
  expect(again.trials).toMatchObject([{ outcome: "passed" }]);
  await expect(ask(product, { sessionId: again.experimentId, text: "more" })).rejects.toThrow(
    /is an experiment.*trial/,
  );
});
