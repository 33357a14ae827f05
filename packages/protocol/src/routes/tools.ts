import * as z from "zod";
import { ToolDefinition } from "../messages.ts";
import type { Route } from "./route.ts";

export const toolRoutes = {
  listTools: {
    method: "GET",
    path: "/api/tools",
    summary: "The tools that a run can use.",
    query: z.object({
      sessionId: z.string().optional().describe("Adds those that come with this session's workspace."),
    }),
    response: z.object({ tools: z.array(ToolDefinition) }),
  },
} as const satisfies Record<string, Route>;
