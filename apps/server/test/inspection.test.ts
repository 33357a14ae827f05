import { symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { routes } from "@coppice/protocol";
import { calling, failing, Product, requireSandbox } from "@coppice/testing";
import { Validator } from "@seriousme/openapi-schema-validator";
import { afterAll, expect, test } from "vitest";
import { ask } from "./support.ts";

const product = await Product.start({ files: { "a.txt": "one" } });
const { client, model } = product;
afterAll(() => product.dispose());

const prompt = (more = {}) => client.call("prompt", { body: { text: "go", sessionId: "new", ...more } });
const read = (path) => calling({ name: "read_file", args: { path } });

async function findingsAfter(...steps) {
  model.script(...steps);
  const { runId, events } = await prompt();
  const { findings } = await client.call("getRun", { id: runId });
  return findings.map(
    ({ kind, seq, message }) => `${kind} at ${events.find((event) => event.seq === seq).type}: ${message}`,
  );
}

test("each finding names its cause and points at its event", async () => {
  expect(await findingsAfter("words")).toEqual([expect.stringMatching(/^no_tool_call at message_end/)]);
  expect(await findingsAfter(read(7), read("gone"), read("../out"), "done")).toEqual([
    expect.stringMatching(/^bad_arguments at tool_execution_end: read_file: .*path/),
    expect.stringMatching(/^tool_failed at tool_execution_end: read_file gone: .*does not exist/),
    expect.stringMatching(/^tool_blocked at tool_execution_end: .*outside the workspace/),
  ]);
  expect(await findingsAfter(failing(400, "no such model"))).toEqual([
    expect.stringMatching(/^run_failed at error: .*no such model/),
  ]);
});

test("a call that was written as text is a finding", async () => {
  const stray = '<tool_call>{"name": "read_file", "arguments": {"path": "a.txt"}}</tool_call>';
  expect(await findingsAfter(stray, read("a.txt"), "done")).toEqual([
    expect.stringMatching(/^call_as_text at message_end.*read_file/),
    expect.stringMatching(/^call_in_text at message_end/),
  ]);
});

test("an answer that goes on from a tool's result, edited or not, is not said to have called none", async () => {
  model.script(read("a.txt"), "done");
  const { sessionId, entries } = await ask(product, { text: "go" });
  const kindsFrom = async (parentId) => {
    const { runId } = await ask(product, { sessionId, parentId });
    return (await client.call("getRun", { id: runId })).findings.map(({ kind }) => kind);
  };
  const edited = await client.call("editEntry", { id: sessionId, entryId: entries[2].id, body: { text: "other" } });
  expect(await kindsFrom(edited.leafId)).toEqual([]);
  expect(await kindsFrom(entries[3].id)).toEqual([]);
  expect(await kindsFrom(entries[0].id)).toEqual(["no_tool_call"]);
});

test("a failed command is quoted from its first complaint, or else from its start", async (context) => {
  await requireSandbox(context);
  const printing = (lines) => calling({ name: "bash", args: { command: `printf '${lines}'; false` } });
  expect(await findingsAfter(printing("banner\\nnot ok 1 - adds"), printing("one\\ntwo"), "done")).toEqual([
    expect.stringMatching(/: not ok 1 - adds .*Exit code 1/),
    expect.stringMatching(/^unmended_failure.*“not ok 1 - adds”/),
    expect.stringMatching(/: one two .*Exit code 1/),
  ]);
});

test("a repeat is a loop only while its result stays the same", async () => {
  expect(await findingsAfter(read("a.txt"), read("a.txt"), read("a.txt"), "done")).toEqual([
    expect.stringMatching(/^loop/),
  ]);
  const afterChange = (text) => (reply) => {
    writeFileSync(join(product.folder, "a.txt"), text);
    read("a.txt")(reply);
  };
  expect(await findingsAfter(afterChange("1"), afterChange("2"), afterChange("3"), "done")).toEqual([]);
});

test("requests come back exactly as the provider got them, all or one", async () => {
  model.script(read("a.txt"), "done");
  const { runId: id, events } = await prompt({ toolDescriptions: { read_file: "Reads." }, temperature: 0.2 });
  const { requests } = await client.call("runRequests", { id });
  expect(JSON.stringify(requests.map(({ body }) => body))).toBe(JSON.stringify(model.requests.slice(-2)));
  const { requestId } = events.findLast((event) => event.type === "model_request");
  expect((await client.call("runRequests", { id, query: { requestId } })).requests).toEqual([requests[1]]);
});

test("AGENTS.md joins the system prompt, unless it is a link out of the workspace", async () => {
  const systemPromptIn = async (workspace) => {
    const { sessionId } = await client.call("createSession", { body: { workspace } });
    await prompt({ sessionId, systemPrompt: "Mine." });
    return model.lastRequest.messages[0].content;
  };
  writeFileSync(join(product.scratch, "AGENTS.md"), "\uFEFFUse tabs.\r\nBe kind.\r\n");
  symlinkSync(join(product.scratch, "AGENTS.md"), join(product.folder, "AGENTS.md"));
  expect(await systemPromptIn(product.scratch)).toMatch(/^Mine\.\n\n.*\n\nUse tabs\.\nBe kind\.$/);
  expect(await systemPromptIn(product.folder)).toBe("Mine.");
});

test("the OpenAPI document is valid and has every route", async () => {
  const document = await client.call("openapi");
  expect(await new Validator().validate(document)).toEqual({ valid: true });
  const operations = Object.values(document.paths).flatMap(Object.values);
  expect(operations.map(({ operationId }) => operationId).sort()).toEqual(
    [...Object.keys(routes), "receiveTraces"].sort(),
  );
});
