import * as z from "zod";
import { type Route, SHARED_SESSION } from "./route.ts";

export const ImportReport = z.object({
  format: z.string(),
  sessions: z.array(
    z.object({ id: z.string(), title: z.string(), entries: z.number().describe("How many were new.") }),
  ),
  warnings: z.array(z.string()).describe("What was repaired or skipped, and why a conversation failed."),
  counts: z
    .object({ imported: z.number(), unchanged: z.number(), skipped: z.number(), failed: z.number() })
    .describe("Of conversations. One with no messages is skipped."),
});
export type ImportReport = z.infer<typeof ImportReport>;

export const importRoutes = {
  importSessions: {
    method: "POST",
    path: "/api/sessions/import",
    access: "user",
    summary: "Makes sessions of the conversations in the body, a file of any known format. Again, it adds what is new.",
    query: z.object({ name: z.string().optional().describe("The file's name, for messages.") }),
    uploads: true,
    status: 201,
    response: ImportReport,
  },
} as const satisfies Record<string, Route>;

export const ExportFormat = z.enum(["jsonl", "markdown", "html", "openai", "bundle"]);
export type ExportFormat = z.infer<typeof ExportFormat>;

/** Of a bundle: the files that it lacks or masks, as a query string with a `note` for each sentence. */
export const LEFT_OUT_HEADER = "Coppice-Left-Out";

export const exportRoutes = {
  exportSession: {
    method: "GET",
    path: "/api/sessions/:id/export",
    access: SHARED_SESSION,
    summary:
      "The session as a file: everything in `bundle`, the tree in `jsonl` and `html`, the current path in the others.",
    query: z.object({
      format: ExportFormat.default("jsonl"),
      leafId: z.string().optional().describe("The entry at which the path ends. Default: the leaf."),
    }),
    downloads: true,
    response: z.string(),
  },
} as const satisfies Record<string, Route>;
