import type {
  AssistantMessage,
  Instructions,
  OutlineEvent,
  Recorded,
  RunSettings,
  SentRequest,
  SessionEntry,
  ToolCall,
} from "@coppice/protocol";
import { isUnfinished, messageIn, textOf, toolCallsOf, upFrom } from "@coppice/protocol";
import { type Setback, setbacksOf } from "./setbacks.ts";
import { readingOf, type Step } from "./step.ts";

export type Entries = ReadonlyMap<string, SessionEntry>;

/** What only the server knows of a run. */
export interface Background {
  settings?: RunSettings;
  /** The tools that its settings left out. */
  toolsOff?: readonly string[];
  /** The requests of the run's turns. */
  requests?: readonly SentRequest[];
  /** The request of the last reply before the run, and that reply. */
  before?: { request: SentRequest; reply: AssistantMessage };
}

export interface Reply {
  seq: number;
  entryId: string;
  message: AssistantMessage;
}

/** One run, read once for all kinds of finding. */
export interface Trace extends Background {
  events: readonly OutlineEvent[];
  entries: Entries;
  recorded?: Recorded;
  /** Coppice's own loop ran it. */
  isOwn: boolean;
  /** Excludes replies that the user replaced. */
  replies: Reply[];
  /** Excludes steps that were stopped. */
  steps: Step[];
  setbacks: Setback[];
  /** Only a completed run has one. */
  answer?: Reply;
}

/** The arguments as the model wrote them, for a call that never started. */
function argumentsOf(entries: Entries, resultId: string, callId: string): ToolCall["arguments"] {
  for (const entry of upFrom(entries, resultId)) {
    const message = messageIn(entry);
    if (message?.role === "assistant") return toolCallsOf(message).find(({ id }) => id === callId)?.arguments ?? {};
  }
  return {};
}

/** A recorded agent's system prompt or tools. Each reply holds only what changed. */
export function instructionOf<Name extends keyof Instructions>(
  { entries, recorded }: Trace,
  { entryId }: Reply,
  name: Name,
): Instructions[Name] {
  for (const entry of recorded ? upFrom(entries, entryId) : []) {
    const message = messageIn(entry);
    const found = message?.role === "assistant" ? message.instructions?.[name] : undefined;
    if (found !== undefined) return found;
  }
  return undefined;
}

export function traceOf(events: readonly OutlineEvent[], entries: Entries, background: Background): Trace {
  const recorded = events.find((event) => event.type === "run_start")?.recorded;
  const isOwn = !recorded && events.some(({ type }) => type === "model_request");
  const started = new Map<string, ToolCall["arguments"]>();
  const endedAt = new Map<string, number>();
  const replies: Reply[] = [];
  const steps: Step[] = [];
  for (const event of events) {
    if (event.type === "tool_execution_start") started.set(event.toolCallId, event.args);
    if (event.type === "tool_execution_end") endedAt.set(event.toolCallId, event.seq);
    if (event.type !== "message_end") continue;
    const { seq, entryId, editedFrom } = event;
    const message = messageIn(entries.get(entryId));
    if (message?.role === "assistant") {
      if (editedFrom && replies.at(-1)?.entryId === editedFrom) replies.pop();
      replies.push({ seq, entryId, message });
    } else if (message?.role === "toolResult" && message.failure !== "cancelled") {
      const id = message.toolCallId;
      const reading = readingOf(message, started.get(id) ?? argumentsOf(entries, entryId, id), !!recorded);
      steps.push({ ...reading, seq: endedAt.get(id) ?? seq, entryId, turn: replies.length });
      started.delete(id);
    }
  }
  const last = replies.at(-1);
  const status = events.findLast((event) => event.type === "run_done")?.status;
  const isCompleted = status === "completed";
  const answer =
    isCompleted && last && !isUnfinished(last.message) && !toolCallsOf(last.message).length ? last : undefined;
  const prompt = messageIn(entries.get(events.find((event) => event.type === "message_end")?.entryId ?? ""));
  const setbacks = setbacksOf(steps, {
    prompt: prompt?.role === "user" ? textOf(prompt) : "",
    answer: answer ? textOf(answer.message) : "",
    isStopped: status === "cancelled" || (isCompleted && !answer),
  });
  return { ...background, events, entries, recorded, isOwn, replies, steps, setbacks, answer };
}
