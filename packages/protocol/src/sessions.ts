import * as z from "zod";
import { FilesStatus } from "./checkpoints.ts";
import { SessionEntry } from "./entries.ts";
import { AgentEvent, OutlineEvent, RunDone } from "./events.ts";
import { Grading } from "./experiments.ts";
import { Explanation } from "./explanations.ts";
import { MachineStatus } from "./machines.ts";
import { AgentMessage, ToolDefinition, Usage } from "./messages.ts";
import { AllowRule, PermissionMode } from "./permissions.ts";
import { RecordingSettings } from "./recordings.ts";
import { RunSummary } from "./runs.ts";
import { RunSettings } from "./settings.ts";
import { Delegation } from "./subagents.ts";
import { Todo } from "./todos.ts";
import { TreeNode } from "./tree.ts";

export const SessionRef = z.object({ sessionId: z.string(), leafId: z.string().nullable() });
export type SessionRef = z.infer<typeof SessionRef>;

export const SessionResponse = z.object({
  ...SessionRef.shape,
  title: z.string(),
  messages: z.array(AgentMessage).describe("Root to leaf."),
  events: z.array(OutlineEvent).describe("Of the runs on that path, without deltas, messages or results."),
  tools: z.array(ToolDefinition),
  entries: z.array(SessionEntry).describe("The whole tree, in the order written."),
  warnings: z
    .array(z.string())
    .optional()
    .describe("Present if the session's file is damaged, or a restore was cut short."),
});
export type SessionResponse = z.infer<typeof SessionResponse>;

/** The whole session, or with `?session=none` only its id and leaf. */
export const SessionOrRef = SessionResponse.partial().extend(SessionRef.shape);
export type SessionOrRef = z.infer<typeof SessionOrRef>;

export const SessionSummary = z.object({
  id: z.string(),
  title: z.string(),
  createdAt: z.string(),
  updatedAt: z.string(),
  workspace: z.string().optional().describe("The user's own folder. Absent for a managed workspace."),
  machine: MachineStatus.optional().describe("Where its workspace is. Absent: on the server itself."),
  key: z.string().optional(),
  busy: z.boolean().describe("A run is going on."),
  waiting: z.literal(true).optional().describe("That run waits for the user."),
});
export type SessionSummary = z.infer<typeof SessionSummary>;

/** Everything about a session but its entries and events, which come in pages. */
export const SessionOverview = z.object({
  ...SessionSummary.shape,
  leafId: z.string().nullable(),
  entryCount: z.number(),
  files: FilesStatus,
  usage: Usage.describe("Of every model call, on every branch."),
  folder: z.string().describe("Where the tools work, managed or not. Empty for a user's session."),
  hasAgentsFile: z.boolean().describe("The folder has an AGENTS.md or a CLAUDE.md, which joins the system prompt."),
  permissions: PermissionMode,
  allowRules: z.array(AllowRule).describe("Those that were remembered in this session."),
  labels: z.record(z.string(), z.string()).describe("By entry id."),
  explanations: z.array(Explanation).describe("The latest of each run that has one."),
  activeRuns: z.array(RunSummary),
  recording: RecordingSettings.optional().describe("Present if it holds, or waits for, another agent's runs."),
  trial: z
    .object({ experimentId: z.string(), grading: Grading.optional() })
    .optional()
    .describe("Present if it is one."),
  subagent: Delegation.optional().describe("Present if it holds a sub-agent's work, which can only be read."),
  warnings: z.array(z.string()),
});
export type SessionOverview = z.infer<typeof SessionOverview>;

export const PathPage = z.object({
  entries: z.array(SessionEntry).describe("Oldest first. Ask for the first one's `parentId` to get the page before."),
  runs: z
    .array(RunSummary)
    .describe("Those that wrote these entries, and the last to start from the leaf if it wrote none."),
  settings: RunSettings.describe("What a run from this page's last entry would inherit."),
  todos: z.array(Todo).describe("The to-do list at that entry."),
  isRecorded: z.boolean().describe("Such a run would send a recorded agent's request, unless it takes over."),
});
export type PathPage = z.infer<typeof PathPage>;

export const TreePage = z.object({
  nodes: z.array(TreeNode).describe("In the order written, so a parent comes before its children."),
  total: z.number(),
  unfinishedRuns: z
    .array(RunSummary.pick({ runId: true, leafId: true, status: true }))
    .describe("The failed, cancelled and interrupted runs that ended at one of these nodes."),
});
export type TreePage = z.infer<typeof TreePage>;

/** An event on a run's own stream, where `run_done` also carries the session. */
export const RunStreamEvent = z.union([RunDone.extend({ session: SessionResponse }), AgentEvent]);
export type RunStreamEvent = z.infer<typeof RunStreamEvent>;

/** What the shared stream carries beside events. */
export const Notice = z.discriminatedUnion("type", [
  z.object({ type: z.literal("ready") }).describe("First. From here on nothing is missed, so fetch what you show."),
  z.object({ type: z.literal("session_changed"), sessionId: z.string() }),
  z.object({ type: z.literal("session_deleted"), sessionId: z.string() }),
  z.object({ type: z.literal("providers_changed") }).describe("The providers, or which of them is the default."),
  z.object({ type: z.literal("machines_changed") }).describe("The machines, or the state of one."),
  z.object({ type: z.literal("tools_changed") }).describe("The tools, or the state of one of their sources."),
]);
export type Notice = z.infer<typeof Notice>;

export const SharedStreamItem = z.discriminatedUnion("type", [AgentEvent, Notice]);
export type SharedStreamItem = z.infer<typeof SharedStreamItem>;
