import * as z from "zod";
import { MarkdownCommand } from "../commands.ts";
import { McpServerState, ToolList, ToolRun, ToolRunRequest } from "../tool-sources.ts";
import { OWN_SESSION, type Route } from "./route.ts";

export const toolRoutes = {
  listTools: {
    method: "GET",
    path: "/api/tools",
    access: { session: "query" },
    summary: "The tools that a run can use, and the state of their sources.",
    query: z.object({
      sessionId: z.string().optional().describe("Whose workspace to take skills from. Default: that of a new session."),
    }),
    response: ToolList,
  },
  listCommands: {
    method: "GET",
    path: "/api/commands",
    access: { session: "query" },
    summary: "The prompts that `/name` stands for.",
    query: z.object({
      sessionId: z.string().optional(),
      workspace: z.string().optional().describe("In place of a session: a folder. Only for the administrator."),
      machine: z.string().optional().describe("The machine that has that folder."),
    }),
    response: z.object({ commands: z.array(MarkdownCommand) }),
  },
  runTool: {
    method: "POST",
    path: "/api/sessions/:id/tools/:name/run",
    access: OWN_SESSION,
    summary: "Run one tool under the session's permissions, leaving no entry. Closing the request cancels it.",
    body: ToolRunRequest,
    response: ToolRun,
  },
  restartMcpServer: {
    method: "POST",
    path: "/api/mcp-servers/:name/restart",
    access: "administrator",
    summary: "Start an MCP server again, or connect to it anew.",
    response: McpServerState,
  },
} as const satisfies Record<string, Route>;
