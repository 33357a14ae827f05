// A small valid conversation in each format, with as many kinds of record as the format has.

const timestamp = "2026-03-01T10:00:00.000Z";
const text = (words: string) => ({ type: "text", text: words });
const PIXEL = "iVBORw0KGgo=";
const IMAGE_URL = `data:image/png;base64,${PIXEL}`;

function chained(records: object[], id: string, parent: string, common = {}) {
  return records.map((record, at) => ({
    [id]: `n${at}`,
    [parent]: at ? `n${at - 1}` : null,
    timestamp,
    ...common,
    ...record,
  }));
}

const piSays = (role: string, content: unknown, more = {}) => ({
  type: "message",
  message: { role, content, ...more },
});
const pi = [
  { type: "session", version: 3, id: "KEY", timestamp, cwd: "/shop" },
  ...chained(
    [
      piSays("user", [text("go"), { type: "image", mimeType: "image/png", data: PIXEL }]),
      piSays(
        "assistant",
        [
          { type: "thinking", thinking: "hm" },
          { type: "toolCall", id: "A", name: "read", arguments: { path: "a" } },
        ],
        {
          model: "m",
          stopReason: "toolUse",
          usage: { input: 9, output: 2, cacheRead: 4, cacheWrite: 1, cost: { total: 0.1 } },
        },
      ),
      piSays("toolResult", [text("found")], { toolCallId: "A", toolName: "read", isError: false }),
      { type: "compaction", summary: "So far", firstKeptEntryId: "n1", tokensBefore: 90 },
      piSays("assistant", "Done", { usage: { input: 9, output: 2, cost: { total: 0.1 } } }),
      { type: "branch_summary", summary: "Elsewhere", fromId: "n4", parentId: "n2" },
      { type: "label", targetId: "n0", label: "Start" },
      piSays("bashExecution", undefined, { command: "ls", output: "a", exitCode: 1 }),
    ],
    "id",
    "parentId",
  ),
];

const claudeSays = (type: string, content: unknown, more = {}) => ({ type, message: { content, ...more } });
const usage = { input_tokens: 9, output_tokens: 2, cache_read_input_tokens: 4 };
const claudeCode = [
  ...chained(
    [
      claudeSays("user", [text("go"), { type: "image", source: { media_type: "image/png", data: PIXEL } }]),
      claudeSays("assistant", [{ type: "tool_use", id: "A", name: "Edit", input: { file_path: "a" } }], {
        id: "r1",
        model: "m",
        usage,
      }),
      claudeSays("assistant", [{ type: "tool_use", id: "B", name: "Task", input: {} }], { id: "r1" }),
      {
        ...claudeSays("user", [{ type: "tool_result", tool_use_id: "A", content: "done" }]),
        toolUseResult: {
          filePath: "a",
          structuredPatch: [{ oldStart: 1, oldLines: 1, newStart: 1, newLines: 1, lines: ["+a"] }],
        },
      },
      claudeSays("user", [
        { type: "tool_result", tool_use_id: "B", content: [text("no")], is_error: true },
        text("stop"),
      ]),
      {
        type: "system",
        subtype: "compact_boundary",
        parentUuid: null,
        logicalParentUuid: "n4",
        compactMetadata: { preTokens: 90 },
      },
      { ...claudeSays("user", "So far"), isCompactSummary: true },
      claudeSays("assistant", [text("Done")], { id: "r2", usage }),
      { ...claudeSays("user", "look around"), isSidechain: true, parentUuid: null },
    ],
    "uuid",
    "parentUuid",
    { sessionId: "KEY" },
  ),
  { type: "summary", summary: "A title", leafUuid: "n7" },
];

const item = (payload: object) => ({ timestamp, type: "response_item", payload });
const event = (payload: object) => ({ timestamp, type: "event_msg", payload });
const codexSays = (role: string, ...content: object[]) => item({ type: "message", role, content });
const codex = [
  { timestamp, type: "session_meta", payload: { id: "KEY", timestamp } },
  { timestamp, type: "turn_context", payload: { model: "m" } },
  codexSays("user", { text: "go" }, { image_url: IMAGE_URL }),
  item({ type: "reasoning", summary: [{ text: "hm" }] }),
  item({ type: "function_call", call_id: "A", name: "shell", arguments: '{"command":["ls"]}' }),
  item({ type: "local_shell_call", call_id: "B", action: { command: ["ls"] } }),
  event({ type: "token_count", info: { total_token_usage: usage, last_token_usage: usage } }),
  item({ type: "function_call_output", call_id: "A", output: '{"output":"a","metadata":{"exit_code":1}}' }),
  { timestamp, type: "compacted", payload: { message: "", replacement_history: [{ type: "compaction" }] } },
  codexSays("assistant", { text: "Done" }),
  codexSays("user", { text: "no" }),
  event({ type: "thread_rolled_back", num_turns: 1 }),
];

const node = (parent: string, role: string, content: object, more = {}) => ({
  parent,
  message: { author: { role }, create_time: 1772359200.5, content, ...more },
});
const chatgpt = [
  {
    id: "KEY",
    title: "A title",
    create_time: 1772359200,
    current_node: "e",
    mapping: {
      root: { parent: null, children: ["a"], message: null },
      a: node("root", "user", { parts: ["go", { content_type: "image_asset_pointer", asset_pointer: "x://file-1" }] }),
      b: node("a", "assistant", { thoughts: [{ summary: "hm", content: "so" }] }),
      c: node("b", "assistant", { text: "1 + 1" }, { recipient: "python" }),
      d: node("c", "tool", { text: "2" }),
      e: node(
        "d",
        "assistant",
        { parts: ["Two【1†a】"] },
        { metadata: { citations: [{ start_ix: 3, end_ix: 8, metadata: { url: "https://example.com" } }] } },
      ),
      f: node("a", "assistant", { parts: ["Another way"] }),
    },
  },
];

const openai = [
  { role: "system", content: "KEY" },
  { role: "user", content: [text("go"), { type: "image_url", image_url: { url: IMAGE_URL } }] },
  {
    role: "assistant",
    content: null,
    tool_calls: ["A", "B"].map((id) => ({ id, function: { name: "add", arguments: { a: [1] } } })),
  },
  { role: "tool", tool_call_id: "B", content: "1" },
  { role: "assistant", reasoning_content: "hm", function_call: { name: "add", arguments: "{}" } },
  { role: "function", name: "add", content: "2" },
  { role: "assistant", content: "Done" },
];

const asLines = (records: string[]) => `${records.join("\n")}\n`;
const asList = (records: string[]) => `[${records.join(",\n")}]`;

/** `KEY` stands where a format has what tells one conversation from another. */
export const SAMPLES = [
  { format: "pi", records: pi, write: asLines },
  { format: "claude-code", records: claudeCode, write: asLines },
  { format: "codex", records: codex, write: asLines },
  { format: "chatgpt", records: chatgpt, write: asList },
  { format: "openai", records: openai, write: asList },
];
