import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { ImportReport, messagesOf, textOf } from "@coppice/protocol";
import { findingsOf } from "@coppice/session/findings";
import { expect, test } from "vitest";
import { ask, lastSent, ownProduct, raw, sessionOf, sharedProduct, startPausedRun, textsOf } from "./support.ts";

const product = await sharedProduct();

const timestamp = "2025-03-01T10:00:00.000Z";
const lines = (...records: object[]) => records.map((record) => `${JSON.stringify(record)}\n`).join("");
const header = (id: string) => ({ type: "session", version: 3, id, timestamp, cwd: "/home/me/shop" });
const entry = (id: string, parentId: string | null, message: object) => ({
  type: "message",
  id,
  parentId,
  timestamp,
  message,
});
const user = (content: string) => ({ role: "user", content });
const reply = (text: string) => ({ role: "assistant", model: "theirs", content: [{ type: "text", text }] });
const calling = (args: object = { path: "a.txt" }) => ({
  role: "assistant",
  model: "theirs",
  stopReason: "toolUse",
  content: [{ type: "toolCall", id: "c1", name: "read", arguments: args }],
});
const failure = { role: "toolResult", toolCallId: "c1", content: "no such file", isError: true };

const logPath = (id: string) => join(product.home, "sessions", `${id}.jsonl`);
const send = (body: string, to = product) => raw(to, "/api/sessions/import?name=mine.jsonl", { body });

async function importing(body: string, to = product) {
  const report = ImportReport.parse(JSON.parse((await send(body, to)).text));
  return { ...report, session: await sessionOf(to, report.sessions[0]?.id ?? "") };
}

test("a pi session gets a timeline, and is answered again by the server's own model", async () => {
  const { format, session } = await importing(
    lines(
      header("timeline"),
      { type: "model_change", id: "m", parentId: null },
      entry("u", "m", user("Read it")),
      entry("a", "u", calling()),
      entry("r", "a", failure),
      entry("b", "r", reply("It is gone")),
      { type: "label", id: "l", parentId: "b", targetId: "a", label: "here" },
      { type: "session_info", id: "i", parentId: "l", name: "Lost file" },
    ),
  );
  expect([format, session.title, session.leafId]).toEqual(["pi", "Lost file", "b"]);
  expect(session.events.filter(({ type }) => /^(turn|tool|run)_/.test(type))).toMatchObject([
    { type: "run_start", model: "theirs" },
    { type: "turn_start" },
    { type: "tool_execution_start", args: { path: "a.txt" } },
    { type: "tool_execution_end", toolName: "read" },
    { type: "turn_end" },
    { type: "turn_start", turn: 2 },
    { type: "turn_end" },
    { type: "run_done", status: "completed" },
  ]);
  const entries = new Map(session.entries.map((entry) => [entry.id, entry]));
  expect(findingsOf(session.events, entries)).toMatchObject([{ message: expect.stringMatching(/^read a\.txt: \w/) }]);
  expect(JSON.parse((await raw(product, `/api/sessions/${session.sessionId}/overview`)).text).labels).toEqual({
    a: "here",
  });

  product.model.script("Again");
  const retried = await raw(product, `/api/runs/${session.events[0]?.runId}/retry`, { body: "{}" });
  for await (const _ of product.client.follow(JSON.parse(retried.text).runId));
  expect(lastSent(product)).toEqual(["Read it"]);
  expect(product.model.lastRequest?.model).not.toBe("theirs");
});

test("pi's first version is a chain, and its compaction counts records", async () => {
  const { session } = await importing(
    lines(
      { type: "session", id: "v1", timestamp, cwd: "/" },
      ...[user("one"), reply("1"), user("two"), reply("2")].map((message) => ({ type: "message", message })),
      { type: "compaction", summary: "Counted to one", firstKeptEntryIndex: 3, tokensBefore: 9 },
    ),
  );
  product.model.script("3");
  await ask(product, { sessionId: session.sessionId, text: "three" });
  expect(JSON.stringify(lastSent(product))).toMatch(/^[^1]*Counted to one[^1]*two.*"2","three"/);
});

test("a damaged tree is mended, and every repair is counted", async () => {
  const deep = JSON.parse(`${'{"a":'.repeat(100)}1${"}".repeat(100)}`);
  const file = lines(
    header("damaged"),
    entry("b", "a", reply("early")),
    entry("a", null, user("late")),
    entry("a", null, user("twice")),
    entry("c", "lost", user("orphan")),
    entry("d", "e", calling(deep)),
    entry("e", "d", reply("circle")),
    { type: "novelty" },
  );
  const { session, warnings } = await importing(`\uFEFF${file.replaceAll("\n", "\r\n\r\n")}{"type":"mess`);
  expect(session.entries.map(({ id, parentId }) => `${parentId}>${id}`).join(" ")).toBe("null>a a>b a>c c>d d>e");
  expect(messagesOf(session.entries)[3]?.content).toMatchObject([{ rawArguments: JSON.stringify(deep) }]);
  expect(warnings.map((warning) => warning.slice(-3))).toEqual(Array(6).fill(": 1"));
});

test("importing again adds only what is new, and leaves the leaf of a user who has gone on", async () => {
  const records = [
    header("growing"),
    entry("u", null, user("Read it")),
    entry("a", "u", calling()),
    entry("r", "a", failure),
    entry("b", "r", reply("Gone")),
    entry("v", "b", user("Sure?")),
    entry("c", "v", reply("Yes")),
  ];
  const { sessionId } = (await importing(lines(...records.slice(0, 3)))).session;
  const grown = await importing(lines(...records.slice(0, 5)));
  expect(grown).toMatchObject({ sessions: [{ id: sessionId, entries: 2 }], session: { leafId: "b" } });
  expect(grown.session.events.filter(({ type }) => type === "run_done")).toMatchObject([{ status: "completed" }]);
  expect((await importing(lines(...records.slice(0, 5)))).counts).toMatchObject({ imported: 0, unchanged: 1 });

  const run = await startPausedRun(product, { sessionId });
  expect(await send(lines(...records))).toMatchObject({ status: 409, error: { code: "session_busy" } });
  run.pause.resume();
  for await (const _ of run.stream);
  const { session } = await importing(lines(...records));
  expect(session.messages.map(textOf).at(-1)).toBe("Half done");
  expect(textsOf(session.entries).slice(-2)).toEqual(["Sure?", "Yes"]);
});

test("Coppice's own log gives the same tree and settings, and none of its rights", async () => {
  product.model.script("1", "2", "3");
  const { sessionId: id, leafId } = await ask(product, { text: "one", temperature: 0.5, model: "chosen" });
  await ask(product, { sessionId: id, text: "two" });
  await ask(product, { sessionId: id, text: "other", parentId: leafId });
  await raw(product, "/api/branch", { body: JSON.stringify({ sessionId: id, leafId }) });
  const original = await sessionOf(product, id);
  const log = readFileSync(logPath(id), "utf8");
  expect((await importing(log)).sessions).toMatchObject([{ id, entries: 0 }]);

  await product.client.call("deleteSession", { id });
  const rights = lines({ type: "permissions", timestamp, mode: "auto" });
  const { session } = await importing(log.replace('"session",', '"session","workspace":"/",') + rights);
  const tree = ({ entries }: typeof session) => entries.map((item) => ({ ...item, runId: undefined }));
  expect([tree(session), session.leafId, session.title]).toEqual([tree(original), leafId, original.title]);
  expect(readFileSync(logPath(session.sessionId), "utf8")).not.toMatch(/"workspace"|"permissions"|"checkpoint"/);
  product.model.script("4");
  await ask(product, { sessionId: session.sessionId, text: "more" });
  expect(product.model.lastRequest).toMatchObject({ temperature: 0.5, model: expect.not.stringMatching("chosen") });
  expect((await send(log.replace('"version":1', '"version":2'))).error.message).toMatch(/version 2.*Upgrade/);
});

test("OpenAI messages pair calls with results, in any wrapping", async () => {
  const call = (args: string) => ({
    role: "assistant",
    content: null,
    tool_calls: [{ id: "x", function: { name: "f", arguments: args } }],
  });
  const result = { role: "tool", tool_call_id: "x", content: "ok" };
  const messages = [
    { role: "system", content: "Be brief" },
    { role: "user", content: [{ type: "image_url", image_url: { url: "data:image/png;base64,AAAA" } }] },
    call('{"n":1}'),
    result,
    call("{oops"),
    result,
    { role: "assistant", function_call: { name: "g", arguments: "{}" } },
    { role: "function", name: "g", content: "old" },
  ];
  const { session } = await importing(JSON.stringify(messages, null, 2));
  expect(session.messages).toMatchObject([
    { content: [{ type: "image", data: "AAAA" }] },
    { content: [{ id: "x", arguments: { n: 1 } }] },
    { toolCallId: "x", toolName: "f" },
    { content: [{ id: "x_2", rawArguments: "{oops" }] },
    { toolCallId: "x_2" },
    { content: [{ id: "call_3" }] },
    { toolCallId: "call_3", toolName: "g" },
  ]);
  for (const file of [JSON.stringify({ messages }, null, 1), lines({ messages }), lines(...messages)])
    expect((await importing(file)).sessions).toMatchObject([{ id: session.sessionId, entries: 0 }]);
  const several = lines({ messages: [user("a")] }, { messages: 7 }, { messages: [] }, { messages: [user("b")] });
  expect((await importing(several)).counts).toEqual({ imported: 2, unchanged: 0, skipped: 1, failed: 1 });
});

test("a request that was never answered keeps its system prompt", async () => {
  const { session } = await importing(JSON.stringify([{ role: "system", content: "Rhyme" }, user("Unanswered")]));
  product.model.script("Done");
  await ask(product, { sessionId: session.sessionId, text: "Well?" });
  expect(product.model.lastRequest?.messages[0]?.content).toBe("Rhyme");
});

test("an unknown file leaves nothing behind, and an import does not become the current session", async () => {
  const own = await ownProduct();
  const { status, error } = await send("a,b\n1,2\n", own);
  expect([status, error.message]).toEqual([400, expect.stringMatching(/"mine.jsonl".*Coppice, pi.*OpenAI messages/)]);
  expect((await send('[{"name":"admin","role":"user"}]', own)).status).toBe(400);
  expect(readdirSync(join(own.home, "sessions"))).not.toContainEqual(expect.stringContaining(".jsonl"));
  const { session } = await importing(lines(header("aside"), entry("u", null, user("hello"))), own);
  own.model.script("hi");
  expect((await ask(own, { sessionId: undefined, text: "hi" })).sessionId).not.toBe(session.sessionId);
});

test("OpenAI messages make one session, whether the copy with the first reply comes first or last", async () => {
  const idOf = async (...messages: object[]) => (await importing(JSON.stringify(messages))).session.sessionId;
  const short = await idOf(user("Hazel?"));
  expect(await idOf(user("Hazel?"), reply("Yes."))).toBe(short);
  expect(await idOf(user("Hazel?"), reply("Yes."), user("Sure?"))).toBe(short);
  expect((await sessionOf(product, short)).entries).toHaveLength(3);

  const long = await idOf(user("Willow?"), reply("Yes."));
  expect(await idOf(user("Willow?"))).toBe(long);
  expect(await idOf(user("Willow?"), reply("No."))).not.toBe(long);
});

test("a Codex file that reads differently from its earlier import loses nothing", async () => {
  const says = (role: string, text: string) => ({
    type: "response_item",
    payload: { type: "message", role, content: [{ text }] },
  });
  const file = (...items: object[]) => lines({ type: "session_meta", payload: { id: "mended" } }, ...items);
  const torn = await importing(file(says("assistant", "One"), says("user", "Two")));
  const mended = file(says("user", "Zero"), says("assistant", "One"), says("user", "Two"));
  const { session, warnings } = await importing(mended);
  expect(messagesOf(session.entries).map(textOf)).toEqual(["Zero", "One", "Two"]);
  expect(session.sessionId).not.toBe(torn.session.sessionId);
  expect(warnings).toEqual([expect.stringContaining("a session of their own")]);
  expect((await importing(mended)).session.sessionId).toBe(session.sessionId);
});
