import * as z from "zod";
import { OutlineEvent } from "./events.ts";
import { Finding } from "./findings.ts";
import { ToolDefinition } from "./messages.ts";
import { SentRequest } from "./model-requests.ts";
import {
  BranchRequest,
  EditRequest,
  LabelRequest,
  NewSessionRequest,
  RenameRequest,
  RetryRequest,
  RunRequest,
  SessionListQuery,
  SteerRequest,
} from "./requests.ts";
import { Failure, FinalStatus, RunSummary } from "./runs.ts";
import {
  PathPage,
  RunStreamEvent,
  SessionOrRef,
  SessionOverview,
  SessionRef,
  SessionSummary,
  SharedStreamItem,
  TreePage,
} from "./sessions.ts";

export interface Route {
  method: "GET" | "POST" | "PUT" | "PATCH" | "DELETE";
  path: string;
  summary: string;
  query?: z.ZodObject;
  body?: z.ZodType;
  /** Default: 200. */
  status?: number;
  /** The JSON answer, or with `streams` each event. */
  response: z.ZodType;
  streams?: true;
}

const count = z.coerce.number<number>().int().min(0);
const session = z.literal("none").optional().describe("`none` leaves the session out, but for its id and leaf.");
const Brevity = z.object({ session });
const Ok = z.object({ ok: z.literal(true) });

export const RunStarted = z.object({ runId: z.string(), sessionId: z.string() });
export type RunStarted = z.infer<typeof RunStarted>;

export const PromptResponse = SessionOrRef.extend({
  runId: z.string(),
  status: FinalStatus,
  answer: z.string(),
  error: Failure.optional(),
});
export type PromptResponse = z.infer<typeof PromptResponse>;

export const ServerInfo = z.object({
  version: z.string(),
  home: z.string(),
  model: z.string().describe("The default model."),
  systemPrompt: z.string().describe("The default system prompt."),
  workspace: z.string().optional().describe("The folder that new sessions work in. Absent: each gets a managed one."),
  needsLogin: z.boolean(),
});
export type ServerInfo = z.infer<typeof ServerInfo>;

/** The whole API. The server validates with this table, and the client is typed and checked by it. */
export const routes = {
  health: {
    method: "GET",
    path: "/api/health",
    summary: "Whether the server is up. Needs no token.",
    response: Ok.extend({ version: z.string(), model: z.string(), sandbox: z.boolean() }),
  },
  info: { method: "GET", path: "/api/info", summary: "The server's defaults.", response: ServerInfo },
  openapi: {
    method: "GET",
    path: "/api/openapi.json",
    summary: "This API, in OpenAPI 3.1.",
    response: z.record(z.string(), z.unknown()),
  },
  login: {
    method: "POST",
    path: "/api/login",
    summary: "Trades the token for the page's cookie.",
    body: z.strictObject({ token: z.string() }),
    response: Ok,
  },
  logout: { method: "POST", path: "/api/logout", summary: "Drops the page's cookie.", response: Ok },
  listTools: {
    method: "GET",
    path: "/api/tools",
    summary: "The tools that a run can use.",
    response: z.object({ tools: z.array(ToolDefinition) }),
  },

  startRun: {
    method: "POST",
    path: "/api/runs",
    summary: "Starts a run, and answers once the user's message is on disk.",
    query: Brevity,
    body: RunRequest,
    status: 202,
    response: RunStarted,
  },
  prompt: {
    method: "POST",
    path: "/api/prompt",
    summary: "Starts a run and waits for it. A failed run gives 502 if the provider failed, else 422.",
    query: Brevity,
    body: RunRequest,
    response: PromptResponse,
  },
  chat: {
    method: "POST",
    path: "/api/chat",
    summary: "Starts a run and streams its events.",
    query: Brevity,
    body: RunRequest,
    response: RunStreamEvent,
    streams: true,
  },
  getRun: {
    method: "GET",
    path: "/api/runs/:id",
    summary: "A run's state, and what went wrong in it.",
    response: RunSummary.extend({ findings: z.array(Finding) }),
  },
  runEvents: {
    method: "GET",
    path: "/api/runs/:id/events",
    summary: "Streams a run's events, from the start or after `Last-Event-ID`. 204 when nothing is left.",
    query: z.object({ session, after: count.optional() }),
    response: RunStreamEvent,
    streams: true,
  },
  runOutline: {
    method: "GET",
    path: "/api/runs/:id/outline",
    summary: "A run's events so far, without deltas, messages or results.",
    response: z.object({ events: z.array(OutlineEvent) }),
  },
  runRequests: {
    method: "GET",
    path: "/api/runs/:id/requests",
    summary: "Each request of a run, exactly as it went to the provider, without credentials.",
    query: z.object({ requestId: z.string().optional().describe("Only that of this `model_request` event.") }),
    response: z.object({ requests: z.array(SentRequest) }),
  },
  steerRun: {
    method: "POST",
    path: "/api/runs/:id/steer",
    summary: "Adds a user's message to a run, before its next model call. 409 once the run is over.",
    body: SteerRequest,
    status: 202,
    response: RunStarted,
  },
  cancelRun: {
    method: "POST",
    path: "/api/runs/:id/cancel",
    summary: "Stops a run and waits for its end. Harmless when it is already over.",
    response: RunSummary,
  },
  retryRun: {
    method: "POST",
    path: "/api/runs/:id/retry",
    summary: "Takes an unfinished run on from its last good entry, or answers a completed one anew.",
    query: Brevity,
    body: RetryRequest,
    status: 202,
    response: RunStarted,
  },
  sharedStream: {
    method: "GET",
    path: "/api/stream",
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

  branch: {
    method: "POST",
    path: "/api/branch",
    summary: "Moves the leaf. Deletes nothing.",
    query: Brevity,
    body: BranchRequest,
    response: SessionOrRef,
  },
  currentSession: {
    method: "GET",
    path: "/api/session",
    summary: "The session last created or run in.",
    query: z.object({ session, sessionId: z.string().optional() }),
    response: SessionOrRef,
  },
  listSessions: {
    method: "GET",
    path: "/api/sessions",
    summary: "Lists and searches sessions, newest first.",
    query: SessionListQuery,
    response: z.object({ sessions: z.array(SessionSummary), nextCursor: z.string().nullable() }),
  },
  createSession: {
    method: "POST",
    path: "/api/sessions",
    summary: "Makes a session.",
    query: Brevity,
    body: NewSessionRequest,
    status: 201,
    response: SessionOrRef,
  },
  getSession: {
    method: "GET",
    path: "/api/sessions/:id",
    summary: "A whole session.",
    query: Brevity,
    response: SessionOrRef,
  },
  renameSession: {
    method: "PATCH",
    path: "/api/sessions/:id",
    summary: "Renames a session.",
    query: Brevity,
    body: RenameRequest,
    response: SessionSummary,
  },
  deleteSession: {
    method: "DELETE",
    path: "/api/sessions/:id",
    summary: "Deletes a session and its managed workspace, but never a file in the user's own folder.",
    response: Ok,
  },
  editEntry: {
    method: "POST",
    path: "/api/sessions/:id/entries/:entryId/edit",
    summary:
      "Adds a sibling of a message with other text, and copies of its turn's later results. The last becomes the leaf.",
    body: EditRequest,
    status: 201,
    response: SessionRef,
  },
  labelEntry: {
    method: "PUT",
    path: "/api/sessions/:id/entries/:entryId/label",
    summary: "Labels an entry.",
    body: LabelRequest,
    response: Ok,
  },
  sessionOverview: {
    method: "GET",
    path: "/api/sessions/:id/overview",
    summary: "A session without its entries and events.",
    response: SessionOverview,
  },
  sessionPath: {
    method: "GET",
    path: "/api/sessions/:id/path",
    summary: "The last entries on the path to an entry.",
    query: z.object({
      to: z.string().optional().describe("Default: the leaf."),
      limit: count.min(1).max(1000).default(100),
    }),
    response: PathPage,
  },
  sessionTree: {
    method: "GET",
    path: "/api/sessions/:id/tree",
    summary: "A page of the tree's nodes. The list only grows, so `offset` also fetches what is new.",
    query: z.object({ offset: count.default(0), limit: count.min(1).max(10_000).default(2000) }),
    response: TreePage,
  },
} as const satisfies Record<string, Route>;

export type Routes = typeof routes;
export type RouteName = keyof Routes;
export type StreamRouteName = { [Name in RouteName]: Routes[Name] extends { streams: true } ? Name : never }[RouteName];
export type JsonRouteName = Exclude<RouteName, StreamRouteName>;
export type ResponseOf<Name extends RouteName> = z.infer<Routes[Name]["response"]>;

type ParamNames<Path> = Path extends `${string}:${infer Name}/${infer Rest}`
  ? Name | ParamNames<Rest>
  : Path extends `${string}:${infer Name}`
    ? Name
    : never;

/** The `:name` parts of a route's path. */
export type ParamsOf<Name extends RouteName> = Record<ParamNames<Routes[Name]["path"]>, string>;
