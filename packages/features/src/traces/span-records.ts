import { isDeepStrictEqual } from "node:util";
import { hexId, type ModelSpan, type ToolSpan } from "@coppice/formats/otel";
import type { AgentMessage, Instructions, MessageEntry, SessionEntry, ToolCall } from "@coppice/protocol";
import { isPrompt, isUnfinished, makeRunId, messageIn, toolCallsOf } from "@coppice/protocol";
import type { LogRecord, SessionState } from "@coppice/session";
import { instructionsOnPath, lastEntryIdOf, newId } from "@coppice/session";
import { CLOSENESS, closenessOf } from "../recording/threading/closeness.ts";
import { ConversationTree } from "../recording/threading/conversation-tree.ts";
import { Search } from "../recording/threading/search.ts";
import { entriesOf, isReply, pairResults } from "../recording/threading/steps.ts";

const NO_CONTENT =
  "This trace holds no messages. To see them, run the agent with " +
  "OTEL_INSTRUMENTATION_GENAI_CAPTURE_MESSAGE_CONTENT=SPAN_ONLY, or switch on its instrumentation's recording of inputs and outputs.";

const iso = (ms: number): string => new Date(ms).toISOString();
const noteIdOf = ({ traceId }: ModelSpan | ToolSpan): string => hexId(12, traceId);

export function keyOf({ traceId, spanId }: ModelSpan | ToolSpan): string {
  return `${traceId}-${spanId}`;
}

function changeFrom(before: Instructions, { systemPrompt, tools }: Instructions): Instructions | undefined {
  const changed = {
    ...(systemPrompt !== before.systemPrompt && { systemPrompt }),
    ...(!isDeepStrictEqual(tools, before.tools) && { tools }),
  };
  return Object.keys(changed).length ? changed : undefined;
}

/** Turns one span into the records that a session lacks of it. */
export class SpanRecords {
  readonly #tree: ConversationTree;

  constructor(private readonly state: SessionState) {
    this.#tree = ConversationTree.of(state);
  }

  ofModel(span: ModelSpan): LogRecord[] {
    if (!span.messages.length) return this.#withoutContent(span, [span.reply]);
    const { reply } = span;
    const steps = pairResults([...span.messages, reply].map((message) => ({ message })));
    const searched = isUnfinished(reply) ? steps.slice(0, -1) : steps;
    const { at, entries: known } = new Search(this.#tree, searched, {
      closeness: (sent, entry) => this.#closeness(sent, entry),
    }).below(null);
    const revised: MessageEntry[] = [];
    // Another span may have stored this request's new messages already. This span's version of them wins.
    const firstOwn = steps.slice(0, -1).findLastIndex(isReply) + 1;
    for (const [index, entry] of known.entries()) {
      const sent = steps[index]?.message;
      if (!entry || sent?.role === "assistant") continue;
      const { message } = entry;
      const isTimed = message.role === "toolResult" && message.durationMs !== undefined;
      const timestamp =
        isTimed || index < firstOwn || entry.timestamp < iso(span.start) ? entry.timestamp : iso(span.start);
      const seen =
        message.role === "toolResult" && sent?.role === "toolResult"
          ? { ...message, content: sent.content, isError: message.isError || sent.isError }
          : message;
      if (timestamp !== entry.timestamp || !isDeepStrictEqual(seen, message))
        revised.push({ ...entry, timestamp, message: seen });
    }
    const stored = known[steps.length - 1];
    const entries = entriesOf(this.state, at, steps.slice(known.length), iso(span.start));
    const last = stored ?? entries.at(-1);
    if (last?.type !== "message" || !isReply(last)) return [this.#seen(span, revised)];
    const instructions = changeFrom(instructionsOnPath(this.state, stored ? stored.parentId : at), span);
    const told = { ...last, timestamp: iso(span.end), message: { ...last.message, instructions } };
    if (!stored) return [...this.#inRuns(span, [...entries.slice(0, -1), told]), this.#seen(span, revised)];
    const thoughts = reply.content.filter(({ type }) => type === "thinking");
    const content = [...thoughts, ...last.message.content.filter(({ type }) => type !== "thinking")];
    revised.push({ ...told, message: { ...reply, content, instructions } }, ...this.#repliesAfter(stored, span));
    const spent: LogRecord[] = reply.usage
      ? [{ type: "usage", timestamp: told.timestamp, runId: stored.runId ?? "", usage: reply.usage }]
      : [];
    return [...spent, this.#seen(span, revised)];
  }

  /** No records until the call, and the results of the calls before it, are on the tree. */
  ofTool(span: ToolSpan): LogRecord[] {
    const { call, start, end, error, result: text } = span;
    const outcome = { isError: error !== undefined, durationMs: end - start };
    const content = text ? [{ type: "text", text } as const] : [];
    const message: AgentMessage = { role: "toolResult", toolCallId: call.id, toolName: call.name, content, ...outcome };
    for (const { reply, index } of this.#callsLike(span)) {
      let [parent, result]: (MessageEntry | undefined)[] = [undefined, reply];
      for (let step = 0; step <= index; step++) {
        parent = result;
        result = parent && this.#tree.childrenOf(parent.id).find((child) => child.message.role === "toolResult");
      }
      if (!parent) return [];
      if (result?.message.role !== "toolResult")
        return [
          ...this.#inRuns(span, entriesOf(this.state, parent.id, [{ message, callIndex: index }], iso(end))),
          this.#seen(span),
        ];
      if (result.message.durationMs !== undefined) continue;
      const known = { ...result.message, ...outcome, isError: outcome.isError || result.message.isError };
      return [this.#seen(span, [{ ...result, timestamp: iso(end), message: known }])];
    }
    if (!this.state.entriesById.has(noteIdOf(span))) return [];
    const model = this.state.runAt(noteIdOf(span))?.start.model ?? "unknown";
    return this.#withoutContent(span, [{ role: "assistant", content: [call], model, stopReason: "toolUse" }, message]);
  }

  /** A tool's span may word a result differently, so its text is used only until a request shows what the model saw. */
  #closeness(sent: AgentMessage, entry: MessageEntry): number {
    const { message } = entry;
    if (sent.role !== "toolResult" || message.role !== "toolResult") return closenessOf(sent, message);
    const exact = closenessOf({ ...sent, isError: message.isError }, message);
    return exact || this.#isAnswered(entry) ? exact : CLOSENESS.sameIds;
  }

  #isAnswered(entry: MessageEntry): boolean {
    const below = [...this.#tree.childrenOf(entry.id)];
    for (const next of below) {
      if (isReply(next)) return true;
      below.push(...this.#tree.childrenOf(next.id));
    }
    return false;
  }

  /** The calls that a tool's span may be of, the latest first. Without an id, only its name and time can tell. */
  *#callsLike({ call, start }: ToolSpan): Generator<{ reply: MessageEntry; index: number }> {
    for (const reply of this.state.entries.toReversed()) {
      if (reply.type !== "message") continue;
      // A call whose id was missing or repeated is stored under a made-up one, so it is matched by name and time.
      const fits = ({ id, name }: ToolCall): boolean =>
        call.id && !id.startsWith(`call_${reply.id}`)
          ? id === call.id
          : name === call.name && reply.timestamp <= iso(start + 1);
      for (const [index, each] of toolCallsOf(reply.message).entries()) if (fits(each)) yield { reply, index };
    }
  }

  /** With no history to place it by, a span goes after what has arrived of its trace so far. */
  #withoutContent(span: ModelSpan | ToolSpan, messages: AgentMessage[]): LogRecord[] {
    const id = noteIdOf(span);
    const run = this.state.runOf(this.state.entriesById.get(id));
    const message: AgentMessage = { role: "user", content: [{ type: "text", text: NO_CONTENT }] };
    const note: SessionEntry = {
      type: "message",
      id,
      parentId: this.state.leafId,
      timestamp: iso(span.start),
      message,
    };
    const steps = pairResults(messages.map((each) => ({ message: each })));
    const entries = entriesOf(this.state, run ? lastEntryIdOf(run) : id, steps, iso(span.start)).map((entry, index) =>
      index === steps.length - 1 ? { ...entry, timestamp: iso(span.end) } : entry,
    );
    return [...this.#inRuns(span, run ? entries : [note, ...entries]), this.#seen(span)];
  }

  /**
   * Revises the later replies that arrived before this span. Each stores only how its instructions changed, so that
   * must be worked out again.
   */
  #repliesAfter(entry: MessageEntry, span: ModelSpan): MessageEntry[] {
    const revised: MessageEntry[] = [];
    const below = [...this.#tree.childrenOf(entry.id)];
    for (const next of below) {
      if (!isReply(next) || !(next.message.usage || next.message.instructions)) {
        below.push(...this.#tree.childrenOf(next.id));
        continue;
      }
      const instructions = changeFrom(span, instructionsOnPath(this.state, next.id));
      revised.push({ ...next, message: { ...next.message, instructions } });
    }
    return revised;
  }

  #seen(span: ModelSpan | ToolSpan, revised: MessageEntry[] = []): LogRecord {
    return { type: "span", timestamp: iso(span.end), key: keyOf(span), revised };
  }

  /** Each prompt begins a run. Other entries lengthen the run that they follow, whose end is then written again. */
  #inRuns(span: ModelSpan | ToolSpan, entries: SessionEntry[]): LogRecord[] {
    const above = this.state.runOf(this.state.entriesById.get(entries[0]?.parentId ?? ""));
    let runId = above?.start.recorded && lastEntryIdOf(above) === entries[0]?.parentId ? above.start.id : undefined;
    const recorded = {
      role: "main",
      client: span.type === "model" ? span.client : above?.start.recorded?.client,
    } as const;
    const model = span.type === "model" ? span.reply.model : (above?.start.model ?? "unknown");
    const records: LogRecord[] = [];
    for (const [index, entry] of entries.entries()) {
      const { id, parentId, timestamp } = entry;
      if (runId === undefined || isPrompt(entry)) {
        runId = makeRunId(this.state.id, newId());
        records.push({
          type: "run",
          id: runId,
          parentId,
          timestamp: iso(span.start),
          fork: false,
          recorded,
          model,
          settings: {},
        });
      }
      records.push({ ...entry, runId });
      if (index < entries.length - 1 && !isPrompt(entries[index + 1])) continue;
      const message = messageIn(entry);
      const error =
        message && isUnfinished(message) ? { code: "provider_error", message: span.error ?? "" } : undefined;
      records.push({ type: "run_end", runId, timestamp, leafId: id, status: error ? "failed" : "completed", error });
    }
    return records;
  }
}
