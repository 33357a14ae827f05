import * as z from "zod";
import { ToolDefinition, ToolResult } from "./messages.ts";
import { Question } from "./permissions.ts";

export const OwnToolState = z.object({
  file: z.string().describe("Its name in the home's `tools/`."),
  state: z.enum(["starting", "ready", "failed"]),
  tool: z.string().optional().describe("The name of the tool that it adds."),
  error: z.string().optional(),
  log: z.string().describe("The end of what it has printed."),
});
export type OwnToolState = z.infer<typeof OwnToolState>;

export const McpServerState = z.object({
  name: z.string(),
  state: z.enum(["starting", "ready", "failed", "disabled"]),
  tools: z.array(z.string()).describe("The names of its tools. A call to one starts a failed server again."),
  error: z.string().optional(),
  warnings: z.array(z.string()).optional().describe("What Coppice left out of what it offers, and why."),
  log: z.string().describe("The end of its stderr."),
});
export type McpServerState = z.infer<typeof McpServerState>;

export const SkillState = z.object({
  name: z.string(),
  file: z.string().describe("Relative for a skill of the workspace."),
  description: z.string().optional(),
  error: z.string().optional().describe("Why it could not be read."),
  warnings: z.array(z.string()).optional(),
});
export type SkillState = z.infer<typeof SkillState>;

export const AgentState = SkillState.extend({ file: z.string().describe("Relative for an agent of the workspace.") });
export type AgentState = z.infer<typeof AgentState>;

export const ToolList = z.object({
  tools: z.array(ToolDefinition),
  ownTools: z.array(OwnToolState),
  mcpServers: z.array(McpServerState),
  skills: z.array(SkillState),
  agents: z.array(AgentState).describe("What `delegate` can name."),
});
export type ToolList = z.infer<typeof ToolList>;

/** Whether a tool has this name, or may have it once its source has started. */
export function mayNameTool({ tools, ownTools, mcpServers }: ToolList, name: string): boolean {
  const sources = name.startsWith("mcp__") ? mcpServers : ownTools;
  if (name === "read_skill" || name === "find_tools") return true;
  return tools.some((tool) => tool.name === name) || sources.some(({ state }) => state !== "ready");
}

export const ToolRunRequest = z.strictObject({
  arguments: z.record(z.string(), z.unknown()).default({}),
  confirmed: z.boolean().optional().describe("Answers yes where the session's mode would ask."),
});
export type ToolRunRequest = z.infer<typeof ToolRunRequest>;

export const ToolRun = z.discriminatedUnion("status", [
  z.object({
    status: z.literal("done"),
    result: ToolResult,
    isError: z.boolean(),
    durationMs: z.number(),
    undo: z.string().optional().describe("If it changed files: send it as `undo` to a restore."),
  }),
  z.object({ status: z.literal("ask"), reason: z.string(), question: Question }),
  z.object({ status: z.literal("blocked"), reason: z.string() }),
]);
export type ToolRun = z.infer<typeof ToolRun>;
