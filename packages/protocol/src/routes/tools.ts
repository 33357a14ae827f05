import * as z from "zod";
import { ToolList } from "../tool-sources.ts";
import type { Route } from "./route.ts";

export const toolRoutes = {
  listTools: {
    method: "GET",
    path: "/api/tools",
    summary: "The tools that a run can use, and the state of their sources.",
    query: z.object({
      sessionId: z.string().optional().describe("Adds those that come with this session's workspace."),
    }),
    response: ToolList,
  },
} as const satisfies Record<string, Route>;
