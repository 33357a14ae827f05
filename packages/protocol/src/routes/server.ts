import * as z from "zod";
import { MachineStatus } from "../machines.ts";
import { PermissionMode } from "../permissions.ts";
import { Ok, type Route } from "./route.ts";
import { User } from "./users.ts";

export const SandboxStatus = z.object({
  works: z.boolean().describe("If not, commands run with all the user's rights, and each asks first."),
  problem: z.string().optional(),
  advice: z.string().optional(),
});
export type SandboxStatus = z.infer<typeof SandboxStatus>;

export const ServerInfo = z.object({
  version: z.string(),
  caller: z.enum(["administrator", "user", "share"]).describe("Who asks. With no token set, the administrator."),
  user: User.optional().describe("Who that user is."),
  home: z.string().optional().describe("Only the administrator is told."),
  model: z.string().describe("The default model."),
  systemPrompt: z.string().describe("The default system prompt."),
  workspace: z.string().optional().describe("The folder that new sessions work in. Absent: each gets a managed one."),
  permissions: PermissionMode.describe("The mode of a session that has chosen none."),
  needsLogin: z.boolean(),
  machine: MachineStatus.optional().describe("The one that new sessions are on. Absent: the server itself."),
  hasMachines: z.boolean().optional().describe("There are others than the server itself."),
  sandbox: SandboxStatus.describe("That of new sessions."),
  localSandbox: SandboxStatus.optional().describe("The server's own, if new sessions are on another machine."),
});
export type ServerInfo = z.infer<typeof ServerInfo>;

export const serverRoutes = {
  health: {
    method: "GET",
    path: "/api/health",
    access: "anyone",
    summary: "Whether the server is up. Needs no token.",
    response: Ok.extend({ version: z.string(), model: z.string(), sandbox: z.boolean() }),
  },
  ready: {
    method: "GET",
    path: "/api/ready",
    access: "anyone",
    summary: "Whether a proxy should send requests here. 503 says why not. Needs no token.",
    response: Ok,
  },
  info: { method: "GET", path: "/api/info", access: "caller", summary: "The server's defaults.", response: ServerInfo },
  openapi: {
    method: "GET",
    path: "/api/openapi.json",
    access: "user",
    summary: "This API, in OpenAPI 3.1.",
    response: z.record(z.string(), z.unknown()),
  },
  login: {
    method: "POST",
    path: "/api/login",
    access: "anyone",
    summary: "Trades the token for the page's cookie.",
    body: z.strictObject({ token: z.string() }),
    response: Ok,
  },
  logout: {
    method: "POST",
    path: "/api/logout",
    access: "anyone",
    summary: "Ends the cookie's login for good, with its streams.",
    response: Ok,
  },
} as const satisfies Record<string, Route>;
