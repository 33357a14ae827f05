import * as z from "zod";
import { OutlineEvent, SentRequest } from "../events.ts";
import { AnswerRequest, ApprovalRequest } from "../permissions.ts";
import { CompactRequest, RetryRequest, RunRequest, SteerRequest } from "../requests.ts";
import { Failure, FinalStatus, Finding, RunSummary } from "../runs.ts";
import { RunStreamEvent, SessionOrRef, SharedStreamItem } from "../sessions.ts";
import { Brevity, count, Ok, OWN_RUN, OWN_SESSION, type Route, SHARED_RUN } from "./route.ts";

export const RunStarted = z.object({ runId: z.string(), sessionId: z.string() });
export type RunStarted = z.infer<typeof RunStarted>;

const PromptResponse = SessionOrRef.extend({
  runId: z.string(),
  status: FinalStatus,
  answer: z.string(),
  error: Failure.optional(),
});

export const runRoutes = {
  startRun: {
    method: "POST",
    path: "/api/runs",
    access: { session: "body" },
    summary: "Starts a run, and answers once the user's message is on disk.",
    query: Brevity,
    body: RunRequest,
    status: 202,
    response: RunStarted,
  },
  prompt: {
    method: "POST",
    path: "/api/prompt",
    access: { session: "body" },
    summary: "Starts a run and waits for it. A failed run gives 502 if the provider failed, else 422.",
    query: Brevity,
    body: RunRequest,
    response: PromptResponse,
  },
  chat: {
    method: "POST",
    path: "/api/chat",
    access: { session: "body" },
    summary: "Starts a run and streams its events.",
    query: Brevity,
    body: RunRequest,
    response: RunStreamEvent,
    streams: true,
  },
  getRun: {
    method: "GET",
    path: "/api/runs/:id",
    access: SHARED_RUN,
    summary: "A run's state, and what went wrong in it.",
    response: RunSummary.extend({ findings: z.array(Finding) }),
  },
  findRequest: {
    method: "GET",
    path: "/api/request-ids/:id",
    access: "user",
    summary: "The run that took the request with this `requestId`. 404 if no such request has arrived.",
    response: RunStarted,
  },
  runEvents: {
    method: "GET",
    path: "/api/runs/:id/events",
    access: SHARED_RUN,
    summary: "Streams a run's events, from the start or after `Last-Event-ID`. 204 when nothing is left.",
    query: Brevity.extend({ after: count.optional() }),
    response: RunStreamEvent,
    streams: true,
  },
  runOutline: {
    method: "GET",
    path: "/api/runs/:id/outline",
    access: SHARED_RUN,
    summary: "A run's events so far, without deltas, messages or results.",
    response: z.object({ events: z.array(OutlineEvent) }),
  },
  runRequests: {
    method: "GET",
    path: "/api/runs/:id/requests",
    access: SHARED_RUN,
    summary: "Each request of a run, exactly as it went to the provider, without credentials.",
    query: z.object({ requestId: z.string().optional().describe("Only that of this `model_request` event.") }),
    response: z.object({ requests: z.array(SentRequest) }),
  },
  steerRun: {
    method: "POST",
    path: "/api/runs/:id/steer",
    access: OWN_RUN,
    summary: "Adds a user's message to a run, before its next model call. 409 once the run is over.",
    body: SteerRequest,
    status: 202,
    response: RunStarted,
  },
  answerApproval: {
    method: "POST",
    path: "/api/runs/:id/approvals/:toolCallId",
    access: OWN_RUN,
    summary: "Allows or denies a call that is waiting. 409 if it is not.",
    body: ApprovalRequest,
    response: Ok,
  },
  answerQuestion: {
    method: "POST",
    path: "/api/runs/:id/answers/:toolCallId",
    access: OWN_RUN,
    summary: "Answers a question of the agent's. 409 if it is not open.",
    body: AnswerRequest,
    response: Ok,
  },
  cancelRun: {
    method: "POST",
    path: "/api/runs/:id/cancel",
    access: OWN_RUN,
    summary: "Stops a run and waits for its end. Harmless when it is already over.",
    response: RunSummary,
  },
  retryRun: {
    method: "POST",
    path: "/api/runs/:id/retry",
    access: OWN_RUN,
    summary: "Takes an unfinished run on from its last good entry, or answers a completed one anew.",
    query: Brevity,
    body: RetryRequest,
    status: 202,
    response: RunStarted,
  },
  compact: {
    method: "POST",
    path: "/api/sessions/:id/compact",
    access: OWN_SESSION,
    summary: "Starts a run that only summarises the path to the leaf, but for its last exchange.",
    body: CompactRequest,
    status: 202,
    response: RunStarted,
  },
  sharedStream: {
    method: "GET",
    path: "/api/stream",
    access: "caller",
    summary: "Streams notices about all sessions, and the events of one session's present and future runs.",
    query: z.object({
      watch: z.string().optional().describe("The session whose runs to follow."),
      after: z
        .string()
        .regex(/^([^,:]+:\d+(,|$))*$/, "must be runId:seq pairs, separated by commas")
        .optional()
        .describe("Where to resume, as `runId:seq,runId:seq`. These runs are sent to their end even if they are over."),
    }),
    response: SharedStreamItem,
    streams: true,
  },
} as const satisfies Record<string, Route>;
