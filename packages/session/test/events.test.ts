import { AgentEvent } from "@coppice/protocol";
import { expect, test } from "vitest";
import { findingsOf } from "../src/findings/index.ts";
import { closingEvents, entryOf } from "../src/index.ts";
import { at, run, runEnd, stateOf } from "./records.ts";

const text = (words) => [{ type: "text", text: words }];
const reply = (content, stopReason) => ({
  type: "message",
  message: { role: "assistant", model: "m", content, stopReason },
});
const result = { role: "toolResult", toolCallId: "c", toolName: "bash", content: text("exit 1"), isError: true };
const entries = [
  { type: "message", message: { role: "user", content: text("Go") } },
  { type: "plan", plan: { goal: "g", steps: [{ title: "one", purpose: "p" }] } },
  reply([{ type: "toolCall", id: "c", name: "bash", arguments: { command: "false" } }], "toolUse"),
  { type: "message", message: { ...result, failure: "failed" } },
  { type: "compaction", summary: "so far", firstKeptEntryId: "2", tokensBefore: 9 },
  { type: "branch_summary", summary: "elsewhere", fromId: "0" },
  reply(text("Done"), "stop"),
  { type: "verdict", messageId: "6", passed: true, missing: "", retryCount: 0, sentBack: false },
].map((entry, index) => ({
  ...entry,
  id: `${index}`,
  parentId: index ? `${index - 1}` : null,
  timestamp: at(index),
  runId: "r",
}));
const state = stateOf([run("r", null), ...entries, runEnd("r", "7")]);
const whole = closingEvents("s", state.runs.get("r"), []);

test("every kind of entry becomes valid events that give the same entry back", () => {
  expect(whole.map((event) => AgentEvent.safeParse(event).error)).toEqual(whole.map(() => undefined));
  expect(whole.flatMap((event) => entryOf(event) ?? [])).toEqual(entries);
  expect(whole.at(-1)).toMatchObject({ type: "run_done", status: "completed", answer: "Done" });
});

test("wherever a journal breaks off, it is closed with no gap, and each entry and call ends once", () => {
  for (let length = 1; length <= whole.length; length++) {
    const kept = whole.slice(0, length);
    const events = [...kept, ...closingEvents("s", state.runs.get("r"), kept)];
    const count = (type) => events.filter((event) => event.type === type).length;
    expect(events.map(({ seq }) => seq)).toEqual(events.map((_, index) => index + 1));
    expect(events.flatMap((event) => entryOf(event) ?? [])).toEqual(entries);
    expect([count("tool_execution_end"), count("run_done"), count("turn_end")]).toEqual([1, 1, count("turn_start")]);
  }
});

test("a finding points at the event that shows it", () => {
  const [finding, ...others] = findingsOf(whole, state.entriesById);
  expect([finding.kind, whole[finding.seq - 1].type, others]).toEqual(["tool_failed", "tool_execution_end", []]);
});
