import * as z from "zod";
import { Ok, OWN_SESSION, type Route } from "./route.ts";

export const BackgroundState = z.object({
  id: z.string(),
  command: z.string(),
  startedAt: z.string(),
  status: z.enum(["running", "exited", "timed_out", "cancelled", "lost"]).describe("`lost`: its sandbox ended."),
  exitCode: z.int().optional(),
  output: z.string().describe("The last 32 KB, masked."),
  notes: z.array(z.string()),
  port: z.int().optional(),
  url: z.string().optional().describe("Opens its port in a browser, and holds the key to it."),
});
export type BackgroundState = z.infer<typeof BackgroundState>;

export const backgroundRoutes = {
  listBackground: {
    method: "GET",
    path: "/api/sessions/:id/background",
    access: OWN_SESSION,
    summary: "The session's background commands: those that run, and the last few that have ended.",
    response: z.object({ commands: z.array(BackgroundState) }),
  },
  stopBackground: {
    method: "POST",
    path: "/api/sessions/:id/background/:commandId/stop",
    access: OWN_SESSION,
    summary: "Stop a background command, with all that it started.",
    response: Ok,
  },
} as const satisfies Record<string, Route>;
