import * as z from "zod";
import { ImportReport } from "./import-export.ts";
import { Ok, OWN_SESSION, type Route } from "./route.ts";

/** A share's token is this, the share's id, `_` and a secret. */
export const SHARE_TOKEN_PREFIX = "cps_";

export const Share = z.object({
  id: z.string(),
  sessionId: z.string(),
  entryId: z.string().optional().describe("Where the link opens. It reads the whole session all the same."),
  createdAt: z.string(),
});
export type Share = z.infer<typeof Share>;

export const shareRoutes = {
  createShare: {
    method: "POST",
    path: "/api/sessions/:id/shares",
    access: OWN_SESSION,
    summary: "Makes a link that reads this session and its sub-agents, with no sign-in.",
    body: z.strictObject({ entryId: Share.shape.entryId }),
    status: 201,
    response: Share.extend({
      token: z.string().describe("For `Authorization: Bearer`. It is told only once."),
      url: z.string().describe("Opens the page. The token is in its fragment."),
    }),
  },
  listShares: {
    method: "GET",
    path: "/api/sessions/:id/shares",
    access: OWN_SESSION,
    summary: "The session's links, newest first, without their tokens.",
    response: z.object({ shares: z.array(Share) }),
  },
  endShare: {
    method: "DELETE",
    path: "/api/sessions/:id/shares/:shareId",
    access: OWN_SESSION,
    summary: "Ends a link at once, with its streams.",
    response: Ok,
  },
  copyShare: {
    method: "POST",
    path: "/api/shares/copy",
    access: "user",
    summary: "Makes a session of the caller's own from what a link shows, with its files.",
    body: z.strictObject({ token: z.string().max(200).describe("The link's.") }),
    status: 201,
    response: z.object({ sessionId: z.string(), warnings: ImportReport.shape.warnings }),
  },
} as const satisfies Record<string, Route>;
