import * as z from "zod";
import { compactionFields, Plan, verdictFields } from "./entries.ts";
import { Grading } from "./experiments.ts";
import { AgentMessage, Artifact, ToolFailure, ToolResult, Usage } from "./messages.ts";
import { Question } from "./permissions.ts";
import { departureFields, Recorded } from "./recordings.ts";
import { CheckResult, FinalStatus } from "./runs.ts";
import { ChildRun } from "./subagents.ts";

const stamp = { runId: z.string(), seq: z.number(), timestamp: z.number() };
const announcement = { entryId: z.string(), parentId: z.string().nullable() };
const call = { toolCallId: z.string(), toolName: z.string() };
const via = z.string().optional().describe("The call of `delegate` whose sub-agent asks.");

function event<const Type extends string, Fields extends z.ZodRawShape>(type: Type, fields: Fields) {
  return z.object({ type: z.literal(type), ...stamp, ...fields });
}

export const Phase = z.enum(["planning", "thinking", "tools", "validating", "compacting"]);
export type Phase = z.infer<typeof Phase>;

export const RequestPurpose = z.enum(["turn", "plan", "judge", "summary"]);
export type RequestPurpose = z.infer<typeof RequestPurpose>;

const MessageUpdate = event("message_update", {
  messageId: z.string(),
  kind: z.enum(["text", "thinking", "toolCall"]),
  index: z.number().describe("The content block that grows."),
  delta: z.string(),
  toolCallId: z.string().optional(),
  toolName: z.string().optional(),
}).describe("A piece of a reply. A call's first has its id and name.");
const ToolUpdate = event("tool_execution_update", { toolCallId: z.string(), delta: z.string() }).describe(
  "A piece of a call's live output.",
);
const MessageEnd = event("message_end", {
  messageId: z.string(),
  ...announcement,
  message: AgentMessage,
  editedFrom: z.string().optional(),
}).describe("The entry is on disk.");
const ToolEnd = event("tool_execution_end", {
  ...call,
  result: ToolResult,
  isError: z.boolean(),
  failure: ToolFailure.optional(),
}).describe("Comes for every call, also one that never started.");
export const RunDone = event("run_done", { status: FinalStatus, answer: z.string() }).describe(
  "The last event, exactly once. `answer` is empty unless the run completed.",
);

const smallEvents = [
  event("run_start", {
    sessionId: z.string(),
    model: z.string(),
    forkId: z.string().optional().describe("A fork's entries do not move the leaf."),
    recorded: Recorded.optional(),
  }),
  event("phase", { phase: Phase }),
  event("turn_start", { turn: z.number() }),
  event("turn_end", { turn: z.number() }),
  event("model_request", {
    requestId: z.string(),
    purpose: RequestPurpose,
    model: z.string().optional().describe("That of a trial's judge. Any other request goes to the run's."),
    contextTokens: z.number().optional().describe("An estimate."),
    contextWindow: z.number().optional(),
  }),
  event("model_response", { requestId: z.string(), usage: Usage.optional() }).describe("Ends a call that is no turn."),
  event("retry", {
    attempt: z.number().describe("The one that failed."),
    delayMs: z.number(),
    reason: z.string(),
  }).describe("A model call is tried again."),
  event("loop_guard", call).describe("A repeated call was not run."),
  event("notice", { message: z.string() }).describe("Something did not go as meant, and the run goes on."),
  event("message_start", { messageId: z.string(), role: z.enum(["user", "assistant", "toolResult"]) }).describe(
    "`messageId` is the id that its entry will have.",
  ),
  event("steer", { messageId: z.string().describe("The id its entry will have."), text: z.string() }).describe(
    "A steering message was accepted, and is not yet read.",
  ),
  event("tool_permission", {
    ...call,
    action: z.enum(["allow", "ask", "block"]),
    reason: z.string(),
    question: Question.optional(),
    via,
  }).describe("With `ask`, the run waits for an approval."),
  event("question", {
    toolCallId: z.string(),
    question: z.string(),
    options: z.array(z.string()).optional(),
    via,
  }).describe("The run waits for an answer."),
  event("answered", { toolCallId: z.string(), text: z.string().nullable().describe("Null if none was given."), via }),
  event("subagent", { toolCallId: z.string(), ...ChildRun.shape }),
  event("subagent_usage", { toolCallId: z.string(), model: z.string().optional(), usage: Usage }).describe(
    "Of one of its model calls.",
  ),
  event("tool_execution_start", { ...call, args: z.record(z.string(), z.unknown()) }),
  event("plan", { ...announcement, plan: Plan }),
  event("judge", { ...announcement, ...verdictFields }),
  event("compaction", {
    ...announcement,
    ...compactionFields,
    tokensAfter: z.number().optional().describe("Absent if the run's journal is lost."),
  }),
  event("artifact", { toolCallId: z.string(), ...Artifact.shape }).describe("A tool wrote a file to show."),
  event("checkpoint", {
    at: z.string().describe("The entry."),
    filesChanged: z.number(),
    problem: z.string().optional(),
  }),
  event("branch_summary", { ...announcement, summary: z.string(), fromId: z.string() }),
  event("check", CheckResult.shape).describe("A fork's check has run."),
  event("paused", { at: z.string().describe("The reply that is held.") }),
  event("resumed", { at: z.string(), how: z.enum(["unchanged", "edited", "again"]) }),
  event("replayed", {
    at: z.string().describe("The recorded reply that the agent got."),
    note: z.string().optional().describe("A difference that was let pass."),
  }),
  event("left_record", departureFields).describe("Where and why a rerun left the record."),
  event("graded", { grading: Grading }).describe("A trial was graded."),
  event("error", { code: z.string(), message: z.string() }).describe("The run has failed."),
] as const;

export const AgentEvent = z.discriminatedUnion("type", [
  ...smallEvents,
  MessageUpdate,
  ToolUpdate,
  MessageEnd,
  ToolEnd,
  RunDone,
]);
export type AgentEvent = z.infer<typeof AgentEvent>;
export type EventOf<Type extends AgentEvent["type"]> = Extract<AgentEvent, { type: Type }>;

type OmitFromEach<Union, Key extends PropertyKey> = Union extends unknown ? Omit<Union, Key> : never;

/** What an event says, without where and when. */
export type EventBody = OmitFromEach<AgentEvent, keyof typeof stamp>;

/** An event as the loop yields it. Whoever records the run gives it its `seq`. */
export type UnnumberedEvent = OmitFromEach<AgentEvent, "seq">;

/** An event without what the entries already hold. A run's outline is what its timeline is drawn from. */
export const OutlineEvent = z.discriminatedUnion("type", [
  ...smallEvents,
  MessageEnd.omit({ message: true }).extend({
    stopReason: z.string().optional(),
    usage: Usage.optional(),
    callInText: z.literal(true).optional(),
  }),
  ToolEnd.omit({ result: true }),
  RunDone.omit({ answer: true }),
]);
export type OutlineEvent = z.infer<typeof OutlineEvent>;

export function outlineOf(event: AgentEvent): OutlineEvent | undefined {
  switch (event.type) {
    case "message_update":
    case "tool_execution_update":
      return undefined;
    case "message_end": {
      const { message, ...rest } = event;
      if (message.role !== "assistant") return rest;
      return { ...rest, stopReason: message.stopReason, usage: message.usage, callInText: message.callInText };
    }
    case "tool_execution_end": {
      const { result: _, ...rest } = event;
      return rest;
    }
    case "run_done": {
      const { type, runId, seq, timestamp, status } = event;
      return { type, runId, seq, timestamp, status };
    }
    default:
      return event;
  }
}

/** What the model call that this event ends has used. */
export function usageOfEvent(event: EventBody): Usage | undefined {
  if (event.type === "message_end" && event.message.role === "assistant") return event.message.usage;
  return event.type === "model_response" || event.type === "subagent_usage" ? event.usage : undefined;
}

/** A request exactly as it went to the provider, but for its credentials. */
export const SentRequest = z.object({
  requestId: z.string().describe("That of its `model_request` event. One that had to be sent again appears twice."),
  purpose: RequestPurpose,
  timestamp: z.string(),
  protocol: z.string(),
  url: z.string().optional().describe("Absent for the demo model."),
  headers: z.record(z.string(), z.string()).optional().describe("Those of a recorded agent that change the reply."),
  promptParts: z
    .array(z.object({ source: z.string(), length: z.number() }))
    .optional()
    .describe("Where each part of the system prompt came from, in order. A blank line stands between two parts."),
  body: z.record(z.string(), z.unknown()),
});
export type SentRequest = z.infer<typeof SentRequest>;

/** An event of this run, as of now. */
export function stamped(runId: string, body: EventBody): UnnumberedEvent {
  return { ...body, runId, timestamp: Date.now() };
}
