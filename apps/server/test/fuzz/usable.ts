import { readFileSync } from "node:fs";
import { join } from "node:path";
import { IMAGE_TYPES, parseJson, RunStreamEvent, routes } from "@coppice/protocol";
import { ACCIDENT, calling, type Product, type SentMessage } from "@coppice/testing";
import { expect } from "vitest";
import { ask, eventsOf, raw, sessionOf } from "../support.ts";

/** The lines of the log and the journal of a run with a plan, a tool call and a checkpoint. */
export async function recordedSession(product: Product) {
  product.model.script(
    calling({ name: "submit_plan", args: { goal: "Write", steps: [{ title: "a", purpose: "b" }] } }),
    calling({ name: "write_file", args: { path: "a.txt", content: "a" } }),
    "Done",
  );
  const { sessionId, runId } = await ask(product, { text: "go", plan: true, systemPrompt: "Be brief", temperature: 0 });
  await ask(product, { sessionId, text: "again", parentId: null });
  const recordsIn = (path: string) =>
    readFileSync(path, "utf8").replaceAll(sessionId, "KEY").trim().split("\n").map(parseJson);
  const journalName = `runs/${runId.replace(sessionId, "KEY")}.jsonl`;
  return {
    log: recordsIn(product.logPath(sessionId)),
    journal: recordsIn(join(product.home, "sessions", sessionId, "runs", `${runId}.jsonl`)),
    journalName,
  };
}

function expectValidMessages(messages: SentMessage[]) {
  const ids = messages.flatMap(({ tool_calls = [] }) => tool_calls.map(({ id }) => id));
  expect(new Set(ids).size).toBe(ids.length);
  const owed: string[] = [];
  for (const { role, tool_call_id, tool_calls = [], content } of messages) {
    if (role === "tool") expect(tool_call_id).toBe(owed.shift());
    else expect(owed).toEqual([]);
    for (const { id, function: call } of tool_calls) {
      expect([id, parseJson(call.arguments)]).toEqual([expect.stringMatching(/./s), expect.any(Object)]);
      owed.push(id);
    }
    expect(tool_calls.length > 0 || content !== null).toBe(true);
  }
  expect(owed).toEqual([]);
}

/** It and its runs open in every view, and it exports in every format. No fault of ours shows in any. */
export async function expectReadable(product: Product, id: string) {
  const read = async (path: string, schema?: { parse(value: unknown): unknown }) => {
    const { status, text } = await raw(product, `/api/${path}`);
    expect(status, `${path} ${text}`).toBe(200);
    if (schema) expect(text).not.toMatch(ACCIDENT);
    return schema?.parse(JSON.parse(text));
  };
  const { entries } = await sessionOf(product, id);
  for (const view of ["Overview", "Path", "Tree"])
    await read(`sessions/${id}/${view.toLowerCase()}`, routes[`session${view}`].response);
  const { runs } = await read(`sessions/${id}/recording`, routes.getRecording.response);
  for (const runId of new Set([...entries.flatMap((entry) => entry.runId ?? []), ...runs.map((run) => run.runId)])) {
    // A damaged entry may name a run that never was.
    if ((await raw(product, `/api/runs/${runId}`)).status === 404) continue;
    await read(`runs/${runId}`, routes.getRun.response);
    await read(`runs/${runId}/requests`);
    const events = (await eventsOf(product, runId)).map((event) => RunStreamEvent.parse(event));
    expect(JSON.stringify(events)).not.toMatch(ACCIDENT);
  }
  for (const format of ["markdown", "html", "openai", "bundle"]) await read(`sessions/${id}/export?format=${format}`);
}

/** It opens in every view, exports in every format, and can go on with a request that a provider would take. */
export async function expectUsable(product: Product, id: string, { isImported = false } = {}) {
  const { entries } = await sessionOf(product, id);
  for (const name of ["sessionOverview", "sessionPath", "sessionTree"] as const)
    routes[name].response.parse(await product.client.call(name, { id }));
  for (const runId of new Set(isImported ? entries.flatMap((entry) => entry.runId ?? []) : [])) {
    routes.getRun.response.parse(await product.client.call("getRun", { id: runId }));
    expect((await eventsOf(product, runId)).map((event) => RunStreamEvent.parse(event).type).at(-1)).toBe("run_done");
  }
  for (const format of ["jsonl", "markdown", "html", "openai"]) {
    const { status, text } = await raw(product, `/api/sessions/${id}/export?format=${format}`);
    expect(status, text).toBe(200);
    if (format === "openai") expectValidMessages(JSON.parse(text).messages);
  }

  product.model.requests.length = 0;
  const settings = { plan: false, files: "keep" };
  const answer = await raw(product, "/api/prompt?session=none", {
    body: JSON.stringify({ sessionId: id, text: "Go on", ...settings }),
  });
  expect(answer.text).not.toMatch(ACCIDENT);
  // A log may name a model, a tool or a folder that is not here, and then says so.
  if (!isImported && [400, 404, 422].includes(answer.status)) return;
  expect(answer.status, answer.text).toBe(200);
  const { messages } = product.model.lastRequest;
  expectValidMessages(messages);
  const sent = JSON.stringify(messages);
  expect(sent, "half a character").not.toMatch(/(?<!\\)\\ud[89a-f]/);
  for (const { function: call } of messages.flatMap(({ tool_calls = [] }) => tool_calls))
    expect(call.name).toMatch(/^[\w-]{1,64}$/);
  if (isImported) for (const [, type] of sent.matchAll(/"url":"data:([^;]*);/g)) expect(IMAGE_TYPES).toContain(type);
}
