import * as z from "zod";
import {
  BranchRequest,
  EditRequest,
  LabelRequest,
  NewSessionRequest,
  SessionChange,
  SessionListQuery,
} from "../requests.ts";
import { EntryMatch } from "../search.ts";
import { PathPage, SessionOrRef, SessionOverview, SessionRef, SessionSummary, TreePage } from "../sessions.ts";
import { Brevity, count, Ok, OWN_SESSION, type Route, SHARED_SESSION } from "./route.ts";

export const sessionRoutes = {
  branch: {
    method: "POST",
    path: "/api/branch",
    access: { session: "body" },
    summary: "Moves the leaf. Deletes nothing.",
    query: Brevity,
    body: BranchRequest,
    response: SessionOrRef,
  },
  currentSession: {
    method: "GET",
    path: "/api/session",
    access: { session: "query" },
    summary: "The session last created or run in.",
    query: Brevity.extend({ sessionId: z.string().optional() }),
    response: SessionOrRef,
  },
  listSessions: {
    method: "GET",
    path: "/api/sessions",
    access: "user",
    summary: "Lists and searches sessions, newest first.",
    query: SessionListQuery,
    response: z.object({ sessions: z.array(SessionSummary), nextCursor: z.string().nullable() }),
  },
  createSession: {
    method: "POST",
    path: "/api/sessions",
    access: "user",
    summary: "Makes a session.",
    query: Brevity,
    body: NewSessionRequest,
    status: 201,
    response: SessionOrRef,
  },
  getSession: {
    method: "GET",
    path: "/api/sessions/:id",
    access: SHARED_SESSION,
    summary: "A whole session.",
    query: Brevity,
    response: SessionOrRef,
  },
  changeSession: {
    method: "PATCH",
    path: "/api/sessions/:id",
    access: OWN_SESSION,
    summary: "Renames a session, or changes its permissions, also during a run.",
    query: Brevity,
    body: SessionChange,
    response: SessionSummary,
  },
  deleteSession: {
    method: "DELETE",
    path: "/api/sessions/:id",
    access: OWN_SESSION,
    summary: "Deletes a session and its managed workspace, but never a file in the user's own folder.",
    response: Ok,
  },
  editEntry: {
    method: "POST",
    path: "/api/sessions/:id/entries/:entryId/edit",
    access: OWN_SESSION,
    summary:
      "Adds a sibling of a message with other text, and copies of its turn's later results. The last becomes the leaf.",
    body: EditRequest,
    status: 201,
    response: SessionRef,
  },
  labelEntry: {
    method: "PUT",
    path: "/api/sessions/:id/entries/:entryId/label",
    access: OWN_SESSION,
    summary: "Labels an entry.",
    body: LabelRequest,
    response: Ok,
  },
  sessionOverview: {
    method: "GET",
    path: "/api/sessions/:id/overview",
    access: SHARED_SESSION,
    summary: "A session without its entries and events.",
    response: SessionOverview,
  },
  sessionPath: {
    method: "GET",
    path: "/api/sessions/:id/path",
    access: SHARED_SESSION,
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
    access: SHARED_SESSION,
    summary: "A page of the tree's nodes. The list only grows, so `offset` also fetches what is new.",
    query: z.object({ offset: count.default(0), limit: count.min(1).max(10_000).default(2000) }),
    response: TreePage,
  },
  searchSession: {
    method: "GET",
    path: "/api/sessions/:id/search",
    access: SHARED_SESSION,
    summary: "The entries, on any branch, that have all the words. Double quotes keep a phrase whole.",
    query: z.object({
      q: z.string().max(500),
      only: z.literal("best").optional().describe("The one entry with the most of the words that the title lacks."),
    }),
    response: z.object({ matches: z.array(EntryMatch) }),
  },
} as const satisfies Record<string, Route>;
