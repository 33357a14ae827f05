import { defineTool, definitionOf, type Tool, type ToolContext, type ToolOutput } from "@coppice/agent";
import type { ToolCall, ToolDefinition } from "@coppice/protocol";
import type { Workspace } from "@coppice/workspace";
import type * as z from "zod";

/** What a call would do. The policy decides from this alone. */
export interface Effects {
  reads?: string[];
  writes?: string[];
}

/** A tool that is not yet tied to a workspace. */
export interface WorkspaceTool {
  definition: ToolDefinition;
  effectsOf(args: ToolCall["arguments"]): Effects;
  bind(workspace: Workspace): Tool;
}

interface WorkspaceToolSpec<Schema extends z.ZodObject> {
  name: string;
  description: string;
  schema: Schema;
  readOnly: boolean;
  effects(args: z.output<Schema>): Effects;
  /** It resolves its paths itself: links may have changed since the call was permitted. */
  execute(args: z.output<Schema>, context: ToolContext & { workspace: Workspace }): Promise<ToolOutput>;
}

export function defineWorkspaceTool<Schema extends z.ZodObject>(spec: WorkspaceToolSpec<Schema>): WorkspaceTool {
  return {
    definition: definitionOf(defineTool({ ...spec, execute: () => "" })),
    effectsOf: (args) => spec.effects(spec.schema.parse(args)),
    bind: (workspace) =>
      defineTool({ ...spec, execute: (args, context) => spec.execute(args, { ...context, workspace }) }),
  };
}
