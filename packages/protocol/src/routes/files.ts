import * as z from "zod";
import { Table, Upload, WorkspaceFile } from "../files.ts";
import { count, OWN_SESSION, type Route, SHARED_SESSION } from "./route.ts";

const at = z.string().optional().describe("As at this entry, not as now.");

export const fileRoutes = {
  listFiles: {
    method: "GET",
    path: "/api/sessions/:id/files",
    access: SHARED_SESSION,
    summary: "The workspace's files by path, without ignored ones unless they were uploaded.",
    query: z.object({ at }),
    response: z.object({
      files: z.array(WorkspaceFile),
      isComplete: z.boolean().describe("False if there are too many to list. The deepest are left out."),
    }),
  },
  listStartingFiles: {
    method: "GET",
    path: "/api/files",
    access: "user",
    summary: "The paths that a new session's workspace would hold. Makes no session.",
    response: z.object({ files: z.array(WorkspaceFile.pick({ path: true })) }),
  },
  uploadFile: {
    method: "PUT",
    path: "/api/sessions/:id/files/*path",
    access: OWN_SESSION,
    summary: "Stores the body as a file of the workspace, in place of any of that name.",
    uploads: true,
    response: z.object({
      uploads: z.array(Upload).describe("The file that was stored."),
      undo: z
        .string()
        .optional()
        .describe("If it replaced a file: as a restore's `undo` this brings that back, and as `at` it reads it."),
    }),
  },
  readFile: {
    method: "GET",
    path: "/api/sessions/:id/files/*path",
    access: SHARED_SESSION,
    summary: "A file of the workspace.",
    query: z.object({
      at,
      download: z.literal("1").optional().describe("As an attachment. A report then carries the chart library."),
    }),
    downloads: true,
    response: z.string(),
  },
} as const satisfies Record<string, Route>;

export const tableRoutes = {
  previewTable: {
    method: "GET",
    path: "/api/sessions/:id/table",
    access: SHARED_SESSION,
    summary:
      "The columns, row count and first rows of a CSV, TSV, JSON, Parquet or SQLite file, or a workbook, in the session's workspace.",
    query: z.object({
      path: z.string().min(1).max(4096).describe("The file, relative to the workspace."),
      sheet: z
        .string()
        .min(1)
        .max(255)
        .optional()
        .describe("Of a workbook, or a SQLite file's table. Default: the first."),
      at: z.string().optional().describe("As at this entry, not as now."),
      limit: count.max(1000).optional().describe("How many rows to send. Default: 100."),
    }),
    response: Table,
  },
} as const satisfies Record<string, Route>;

/** Where a session's file is read, as it is now or in a state of its checkpoints. */
export function fileUrlOf(sessionId: string, path: string, state?: string): string {
  const encoded = path.split("/").map(encodeURIComponent).join("/");
  return `${fileRoutes.readFile.path.replace(":id", sessionId).replace("*path", encoded)}${state ? `?at=${state}` : ""}`;
}
