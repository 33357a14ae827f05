import {
  type AgentEvent,
  type AgentMessage,
  type AssistantMessage,
  type EventOf,
  isUnfinished,
  messageIn,
  messagesOf,
  type SessionEntry,
  type ToolCall,
  type ToolResultMessage,
  toolCallsOf,
  type Usage,
} from "@coppice/protocol";
import type { Tool } from "./tool.ts";
import { stoppedAfter, type ToolOutcome } from "./tool-outcome.ts";

/** A call that had started, or even ended, and whose result is no entry yet. */
interface CutCall {
  hasStarted: boolean;
  output: string;
  end?: EventOf<"tool_execution_end">;
}

/** Where a run stood when its server was lost. */
export interface Resumption {
  /** The last turn that began, or 0. */
  turn: number;
  isTurnOpen: boolean;
  /** That turn's whole reply, unless the run has gone on from it. */
  reply?: AssistantMessage;
  /** Nothing is left to do: the reply has been judged, or the summary that the run was started for is written. */
  isSettled: boolean;
  spent: Usage;
  doneCalls: { call: ToolCall; result: ToolResultMessage }[];
  /** The calls that have a result. */
  resultIds: ReadonlySet<string>;
  cutCalls: ReadonlyMap<string, CutCall>;
  /** A message whose start was announced, and whose end was not. */
  begun?: Pick<EventOf<"message_start">, "messageId" | "role">;
}

function cutCallsIn(events: readonly AgentEvent[], resultIds: ReadonlySet<string>): Map<string, CutCall> {
  const calls = new Map<string, CutCall>();
  for (const event of events) {
    if (!("toolCallId" in event) || !event.toolCallId || resultIds.has(event.toolCallId)) continue;
    const call = calls.get(event.toolCallId) ?? { hasStarted: false, output: "" };
    if (event.type === "tool_execution_start") call.hasStarted = true;
    else if (event.type === "tool_execution_update") call.output += event.delta;
    else if (event.type === "tool_execution_end") call.end = event;
    else continue;
    calls.set(event.toolCallId, call);
  }
  return calls;
}

/** `events` is the run's journal, and announces all of its `entries`. */
export function resumptionOf(entries: SessionEntry[], events: readonly AgentEvent[], spent: Usage): Resumption {
  const messages = messagesOf(entries);
  const calls = new Map(messages.flatMap(toolCallsOf).map((call) => [call.id, call]));
  const results = messages.filter((message) => message.role === "toolResult");
  const resultIds = new Set(results.map(({ toolCallId }) => toolCallId));

  const start = events.findLast((event) => event.type === "turn_start");
  const inTurn = start ? events.slice(events.lastIndexOf(start)) : [];
  const last = entries.at(-1);
  const ends = inTurn.filter((event) => event.type === "message_end");
  const said = ends.findLast(({ message }) => message.role !== "toolResult")?.message;
  const isSentBack = last?.type === "verdict" && last.sentBack;
  const begun = events.findLast((event) => event.type === "message_start");
  return {
    turn: start?.turn ?? 0,
    isTurnOpen: start !== undefined && !inTurn.some(({ type }) => type === "turn_end"),
    reply: said?.role === "assistant" && (said.callInText || !isUnfinished(said)) && !isSentBack ? said : undefined,
    isSettled: start ? last?.type === "verdict" && !isSentBack : last !== undefined && !messageIn(last),
    spent,
    doneCalls: results.flatMap((result) => {
      const call = calls.get(result.toolCallId);
      return call ? { call, result } : [];
    }),
    resultIds,
    cutCalls: cutCallsIn(events, resultIds),
    begun: entries.some(({ id }) => id === begun?.messageId) ? undefined : begun,
  };
}

/** Returns the id of the half-announced message if it matches this one, and forgets it so that it is used only once. */
export function takeBegunId(resumed: Resumption, role: AgentMessage["role"], id?: string): string | undefined {
  const { begun } = resumed;
  if (begun?.role !== role || (id !== undefined && id !== begun.messageId)) return undefined;
  resumed.begun = undefined;
  return begun.messageId;
}

const UNKNOWN =
  "The server stopped while this call was running, so its outcome is unknown. It was not run again. It may have had all, part or none of its effect: check before repeating it.";
const NOT_KEPT =
  "\n\n[The server stopped just after this call. What it changed in the workspace may be lost: check before you rely on it.]";

/** Undefined for a call that only reads, or asks the user, which is simply made again. */
export function outcomeOfCutCall(
  { hasStarted, output, end }: CutCall,
  { name }: ToolCall,
  tools: readonly Tool[],
): ToolOutcome | undefined {
  const hasEffects = hasStarted && !tools.some((tool) => tool.name === name && tool.readOnly);
  if (!end) return hasEffects ? stoppedAfter(output, UNKNOWN) : undefined;
  const { result, failure } = end;
  return { result: hasEffects ? withoutCheckpoint(result) : result, failure };
}

/** For a result whose files are only on the server that stopped. */
export function withoutCheckpoint(result: ToolOutcome["result"]): ToolOutcome["result"] {
  return { ...result, content: [...result.content, { type: "text", text: NOT_KEPT }] };
}
