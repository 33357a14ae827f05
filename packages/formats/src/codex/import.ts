import { createHash } from "node:crypto";
import { isObject, type ToolCall, textOf, toolCallOf } from "@coppice/protocol";
import { type Format, isoTime, type Tally } from "../imports/format.ts";
import { readRecords } from "../imports/read-json.ts";
import { contentOf, outcomeOf, summaryOf, typedContent } from "./content.ts";
import { type Parts, STEP_TYPES, Step, type TimedStep } from "./records.ts";
import { Thread } from "./thread.ts";

/** Says what each record of a file means for its conversation. */
class Rollout {
  readonly thread = new Thread();
  header: { key: string; createdAt: string | undefined } | undefined;
  title: string | undefined;
  readonly #tally: Tally;
  #searches = 0;
  #totalTokens = 0;

  constructor(tally: Tally) {
    this.#tally = tally;
  }

  add({ step, timestamp }: TimedStep): void {
    const { thread } = this;
    const call = (id: string, name: string, args: ToolCall["arguments"]): void =>
      thread.addToReply({ type: "toolCall", id, name, arguments: args }, timestamp);

    switch (step.type) {
      case "session_meta":
        if (step.history_base && !this.header) this.#tally.add("Sessions whose earlier history is in another file");
        this.header ??= { key: step.id, createdAt: isoTime(step.timestamp) || undefined };
        break;
      case "thread_name_updated":
        this.title = step.thread_name ?? undefined;
        break;
      case "turn_context":
        thread.model = step.model ?? thread.model;
        break;
      case "message": {
        const content = step.role === "user" ? typedContent(step) : [];
        this.#countUnreadable(step.content);
        const text = step.role === "assistant" && textOf({ content: contentOf(step.content) });
        if (text) thread.addToReply({ type: "text", text }, timestamp);
        else if (content.length) thread.addPrompt(content, timestamp);
        else if (step.role !== "assistant") this.#tally.add("Instructions and context that Codex added, left out");
        break;
      }
      case "agent_message":
        if (step.message.trim()) thread.addToReply({ type: "text", text: step.message }, timestamp);
        break;
      case "reasoning": {
        const parts = step.content?.length ? step.content : (step.summary ?? []);
        const thinking = parts.flatMap(({ text }) => text || []).join("\n\n");
        if (thinking) thread.addToReply({ type: "thinking", thinking }, timestamp);
        break;
      }
      case "function_call":
        thread.addToReply(
          toolCallOf({ text: step.arguments, toolCallId: step.call_id, toolName: step.name }),
          timestamp,
        );
        break;
      case "custom_tool_call":
        call(step.call_id, step.name, { input: step.input });
        break;
      case "local_shell_call":
        call(step.call_id, "shell", step.action);
        break;
      case "web_search_call": {
        const id = `web_search_${++this.#searches}`;
        call(id, "web_search", step.action);
        thread.addResult(id, outcomeOf("Codex does not record what a search found."), timestamp);
        break;
      }
      case "function_call_output":
      case "custom_tool_call_output":
        if (typeof step.output !== "string") this.#countUnreadable(step.output);
        thread.addResult(step.call_id, outcomeOf(step.output), timestamp);
        break;
      case "compacted": {
        const summary = summaryOf(step);
        if (!summary) this.#tally.add("Compactions with an encrypted summary, whose messages are kept instead");
        thread.compact(summary, timestamp);
        break;
      }
      case "thread_rolled_back":
        thread.rollBack(step.num_turns);
        break;
      case "token_count": {
        // The same count is written again whenever the rate limits change.
        if (!step.info || step.info.total_token_usage.input_tokens === this.#totalTokens) break;
        this.#totalTokens = step.info.total_token_usage.input_tokens;
        const { input_tokens: input, output_tokens: output, cached_input_tokens: cached } = step.info.last_token_usage;
        thread.addUsage({ input, output, cached });
      }
    }
  }

  #countUnreadable(parts: Parts): void {
    const unreadable = parts.filter(({ text, image_url }) => typeof (text ?? image_url) !== "string");
    this.#tally.add("Parts of messages that hold neither text nor an image, skipped", unreadable.length);
  }
}

/** Records of Codex's own state, and of its search among its tools. */
const BOOKKEEPING = new Set<unknown>([
  "ghost_snapshot",
  "world_state",
  "token_usage_record",
  "retained_context",
  "security_risk_score",
  "inter_agent_communication_metadata",
  "tool_search_call",
  "tool_search_output",
]);

const ENVELOPES = new Set<unknown>(["session_meta", "response_item"]);

function isBareHeader(record: Record<string, unknown>): boolean {
  return typeof record.id === "string" && "timestamp" in record && "instructions" in record && !("type" in record);
}

/** The earliest files have no envelope around their items. */
function payloadOf(record: Record<string, unknown>): Record<string, unknown> {
  const { type, payload } = record;
  if (!isObject(payload)) return isBareHeader(record) ? { ...record, type: "session_meta" } : record;
  return type === "response_item" || type === "event_msg" ? payload : { ...payload, type };
}

/** Unknown events are harmless, since events only repeat the items. An unknown item may be part of the conversation. */
function isBookkeeping(record: Record<string, unknown>, { type }: Record<string, unknown>): boolean {
  const isEvent = record.type === "event_msg" && isObject(record.payload) && typeof type === "string";
  return isEvent || BOOKKEEPING.has(type) || "record_type" in record;
}

/** Events repeat the items, except that a fork has the replies it inherited as events alone. */
function withoutEchoes(turn: TimedStep[], isFork: boolean): TimedStep[] {
  const said = new Set<string>();
  for (const { step } of turn) {
    if (step.type === "message" && step.role === "assistant")
      said.add(textOf({ content: contentOf(step.content) }).trim());
  }
  const isEcho = (text: string): boolean => (isFork ? said.has(text.trim()) : said.size > 0);
  return turn.filter(({ step }) => step.type !== "agent_message" || !isEcho(step.message));
}

async function* readTurns(path: string, tally: Tally): AsyncGenerator<TimedStep[]> {
  let turn: TimedStep[] = [];
  let headers = 0;
  for await (const record of readRecords(path, tally)) {
    const payload = payloadOf(record);
    if (!STEP_TYPES.has(payload.type) && isBookkeeping(record, payload)) continue;
    const step = Step.safeParse(payload).data;
    if (!step) {
      tally.add("Unknown or malformed records skipped");
      continue;
    }
    if (step.type === "session_meta") headers += payload.forked_from_id ? 2 : 1;
    if (step.type === "message" && step.role === "user" && typedContent(step).length) {
      yield withoutEchoes(turn, headers > 1);
      turn = [];
    }
    turn.push({ step, timestamp: isoTime(record.timestamp) });
  }
  yield withoutEchoes(turn, headers > 1);
}

export const format: Format = {
  name: "codex",
  title: "Codex",
  recognises: ({ records }) =>
    records.some((record) => (ENVELOPES.has(record.type) && isObject(record.payload)) || isBareHeader(record)),

  async *read(path, tally) {
    const rollout = new Rollout(tally);
    let first: TimedStep | undefined;
    for await (const turn of readTurns(path, tally)) {
      first ??= turn[0];
      for (const step of turn) rollout.add(step);
    }
    const { header, title, thread } = rollout;
    // If the header is damaged, the first record and its time tell this session from others.
    const key =
      header?.key ??
      createHash("sha256")
        .update(JSON.stringify([first]))
        .digest("hex")
        .slice(0, 24);
    yield { ...header, key, title, idsArePositions: true, ...thread.finish() };
  },
};
