import {
  type AgentEvent,
  type Draft,
  type EventOf,
  growDraft,
  type Phase,
  type Question,
  type Recorded,
} from "@coppice/protocol";

export type ApprovalAsk = EventOf<"tool_permission"> & { question: Question };
export type Ask = ApprovalAsk | EventOf<"question">;

interface LiveCall {
  /** What it has printed so far. */
  output: string;
  /** Set from the call's end until its result is an entry. */
  end?: EventOf<"tool_execution_end">;
}

/** What is known of a run that is going on, and is not yet in its entries. */
export interface LiveRun {
  runId: string;
  /** The last event seen. */
  seq: number;
  model?: string;
  /** The run's prompt, while the run is still queued. */
  queuedText?: string;
  /** Set for a fork, which leaves the leaf alone. */
  forkId?: string;
  /** Set if the loop is another agent's. */
  recorded?: Recorded;
  /** The reply that is held at a breakpoint. */
  heldId?: string;
  phase?: Phase;
  turn: number;
  /** Its last entry, once it has one. */
  tipId?: string;
  /** The assistant message being streamed. */
  draft?: { messageId: string; blocks: Draft };
  /** The calls that wait for the user, its sub-agents' too, oldest first. */
  asks: readonly Ask[];
  /** By `toolCallId`. */
  calls: ReadonlyMap<string, LiveCall>;
}

function withCall(run: LiveRun, toolCallId: string, call: LiveCall | undefined): Pick<LiveRun, "calls"> {
  const calls = new Map(run.calls);
  if (call) calls.set(toolCallId, call);
  else calls.delete(toolCallId);
  return { calls };
}

function asksAfter({ asks }: LiveRun, event: AgentEvent): readonly Ask[] {
  // A run that was taken over asks again.
  const withAsk = (ask: Ask): Ask[] => [...asks.filter(({ toolCallId }) => toolCallId !== ask.toolCallId), ask];
  if (event.type === "tool_permission" && event.action === "ask" && event.question)
    return withAsk({ ...event, question: event.question });
  if (event.type === "question") return withAsk(event);
  if (!asks.length || !("toolCallId" in event)) return asks;
  // A sub-agent that is stopped while it waits sends no further event, so the end of its call withdraws its questions.
  const hasEnded = event.type === "tool_execution_end";
  return asks.filter(
    ({ toolCallId, via }) => toolCallId !== event.toolCallId && !(hasEnded && via === event.toolCallId),
  );
}

function changeOf(run: LiveRun, event: AgentEvent): Partial<LiveRun> {
  switch (event.type) {
    case "run_start":
      return { model: event.model, forkId: event.forkId, recorded: event.recorded, queuedText: undefined };
    case "paused":
      return { heldId: event.at };
    case "resumed":
      return { heldId: undefined };
    case "phase":
      return { phase: event.phase };
    case "turn_start":
      return { turn: event.turn };
    case "message_update": {
      const blocks = run.draft?.messageId === event.messageId ? run.draft.blocks : [];
      return { draft: { messageId: event.messageId, blocks: growDraft(blocks, event) } };
    }
    case "message_end":
      if (event.message.role === "toolResult") return withCall(run, event.message.toolCallId, undefined);
      return event.messageId === run.draft?.messageId ? { draft: undefined } : {};
    case "tool_execution_start":
      return withCall(run, event.toolCallId, { output: "" });
    case "tool_execution_update":
      return withCall(run, event.toolCallId, { output: (run.calls.get(event.toolCallId)?.output ?? "") + event.delta });
    case "tool_execution_end":
      return withCall(run, event.toolCallId, { output: "", end: event });
    default:
      return {};
  }
}

export function beforeFirstEvent(runId: string): LiveRun {
  return { runId, seq: 0, turn: 0, asks: [], calls: new Map() };
}

/** The run after one more event. Whatever the event did not touch keeps its identity. */
export function advanceRun(before: LiveRun | undefined, event: AgentEvent): LiveRun {
  const run = before ?? beforeFirstEvent(event.runId);
  return {
    ...run,
    ...changeOf(run, event),
    asks: asksAfter(run, event),
    seq: event.seq,
    tipId: "entryId" in event ? event.entryId : event.type === "replayed" ? event.at : run.tipId,
  };
}
