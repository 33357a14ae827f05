import { calling, failing, ModelServer, pausing } from "@coppice/testing";
import { expect, onTestFinished, test } from "vitest";
import { createChatCompletionsModel, defineTool, entryOf, type RunOptions, runAgent, z } from "../src/agent.ts";

async function prepare() {
  const server = await ModelServer.start();
  onTestFinished(() => server.close());
  const model = createChatCompletionsModel({ model: "scripted", baseUrl: server.url });
  const sent: string[] = [];
  const send = defineTool({
    name: "send",
    description: "Sends a letter.",
    schema: z.object({ to: z.string() }),
    execute: ({ to }) => `Sent, as number ${sent.push(to)}.`,
  });
  async function run(options: Partial<RunOptions>) {
    const events = [];
    for await (const event of runAgent({ model, tools: [send], ...options })) events.push(event);
    return { events, entries: events.flatMap((event) => entryOf(event) ?? []) };
  }
  return { server, model, sent, run };
}

const sending = (to: string) => calling({ name: "send", args: { to } });

test("events are numbered from 1, and a run reads only the path to the last entry", async () => {
  const { server, run } = await prepare();
  server.script("first answer", "left behind", "kept", "last");
  const first = await run({ prompt: "one" });
  expect(first.events.map(({ seq }) => seq)).toEqual(first.events.map((_, index) => index + 1));
  const left = await run({ prompt: "two", entries: first.entries });
  const kept = await run({ prompt: "three", entries: first.entries });
  await run({ prompt: "four", entries: [...first.entries, ...left.entries, ...kept.entries] });
  const said = server.lastRequest?.messages.slice(1).map(({ content }) => content);
  expect(said).toEqual(["one", "first answer", "three", "kept", "four"]);
});

test("only the calls that are permitted run", async () => {
  const { server, sent, run } = await prepare();
  server.script(sending("all"), sending("me"), "Done.");
  const { events } = await run({ prompt: "go", permit: async (call) => call.arguments.to === "me" });
  expect(sent).toEqual(["me"]);
  expect(events.at(-1)).toMatchObject({ type: "run_done", status: "completed", answer: "Done." });
});

test("the signal ends a run that is waiting for permission", async () => {
  const { server, sent, run } = await prepare();
  server.script(sending("me"));
  const stop = new AbortController();
  const permit = () => new Promise<boolean>(() => setImmediate(() => stop.abort()));
  const { events } = await run({ prompt: "go", permit, signal: stop.signal });
  expect(events.at(-1)).toMatchObject({ status: "cancelled" });
  expect(sent).toEqual([]);
});

test("leaving the loop hangs up on the model", async () => {
  const { server, model } = await prepare();
  const pause = pausing("Well");
  server.script(pause.step);
  for await (const event of runAgent({ model, prompt: "go" })) if (event.type === "message_update") break;
  await expect(pause.closed).resolves.toBeDefined();
});

test("a provider's failure is an event, and having nothing to ask is thrown", async () => {
  const { server, run } = await prepare();
  server.script(failing(401, "Wrong key"));
  const { events } = await run({ prompt: "go" });
  expect(events.slice(-2)).toMatchObject([{ type: "error", code: "provider_error" }, { status: "failed" }]);
  await expect(run({ prompt: " " })).rejects.toThrow("needs a prompt");
});
