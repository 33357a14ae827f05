import * as z from "zod";
import { DiskStatus, DiskUse, FileDiff, RestoreRequest, RestoreResponse } from "../checkpoints.ts";
import { OWN_SESSION, type Route, SHARED_SESSION } from "./route.ts";

const Span = z.object({
  from: z.string().optional().describe("An entry. Default: where the path to `to` began."),
  to: z.string().optional().describe("An entry. Default: the leaf."),
  later: z.stringbool().optional().describe("Takes the later state of `to`: its files as they were when it was left."),
});

export const checkpointRoutes = {
  restore: {
    method: "POST",
    path: "/api/sessions/:id/restore",
    access: OWN_SESSION,
    summary: "Puts an entry's files in place, or takes a restore back. What goes is stored first.",
    body: RestoreRequest,
    response: RestoreResponse,
  },
  disk: {
    method: "GET",
    path: "/api/sessions/:id/disk",
    access: OWN_SESSION,
    summary: "Whose files are on disk, as read from the files.",
    response: DiskStatus,
  },
  diff: {
    method: "GET",
    path: "/api/sessions/:id/diff",
    access: SHARED_SESSION,
    summary: "How the files of two entries differ.",
    query: Span,
    response: z.object({ files: z.array(FileDiff) }),
  },
  patch: {
    method: "GET",
    path: "/api/sessions/:id/patch",
    access: OWN_SESSION,
    summary: "The same as one file for `git apply`. Refused if it would hold a secret.",
    query: Span,
    downloads: true,
    response: z.string(),
  },
  diskUse: {
    method: "GET",
    path: "/api/checkpoints",
    access: "administrator",
    summary: "What the checkpoints of all sessions take on disk.",
    response: DiskUse,
  },
  collectGarbage: {
    method: "POST",
    path: "/api/checkpoints/gc",
    access: "administrator",
    summary: "Frees what no session refers to, and says how much that was.",
    response: DiskUse,
  },
} as const satisfies Record<string, Route>;
