import { defineTool, definitionOf, type Tool, type ToolContext, type ToolOutput } from "@coppice/agent";
import type { Folder, Sandbox } from "@coppice/machine";
import type { ToolCall, ToolDefinition } from "@coppice/protocol";
import type * as z from "zod";
import type { Databases } from "./databases/databases.ts";
import type { SecretFinder } from "./files/masks.ts";
import type { UncopiedGuard } from "./uncopied-guard.ts";

/** What a call would do. The policy decides from this alone. */
export interface Effects {
  reads?: string[];
  writes?: string[];
  command?: { text: string; network: boolean; hosts?: string[]; git: boolean; isSandboxed: boolean };
  /** It reads a page of this host. */
  fetches?: { host: string; isPrivate: boolean };
  /** It may change anything: Coppice cannot see or confine what it does. */
  isUnconfined?: boolean;
  /** It asks to change what no checkpoint can bring back. For `writes`, the toolbox finds that out. */
  isIrreversible?: boolean;
}

/** What a session gives its tools to work with. */
export interface ToolEnvironment {
  workspace: Folder;
  sandbox: Sandbox;
  secrets: SecretFinder;
  /** Absent where the files are not the user's own. */
  guard?: UncopiedGuard;
  /** The folder in which queries keep the tables that they have read. */
  tableCache: string;
  databases?: Databases;
}

/** A tool that is not yet tied to a session. */
export interface WorkspaceTool {
  definition: ToolDefinition;
  effectsOf(args: ToolCall["arguments"], environment: ToolEnvironment): Effects;
  /** The diff that the call would make, for the user to approve. Throws if the call would fail. */
  preview?(args: ToolCall["arguments"], environment: ToolEnvironment): Promise<string | undefined>;
  bind(environment: ToolEnvironment): Tool;
}

interface WorkspaceToolSpec<Schema extends z.ZodObject> extends Omit<ToolDefinition, "parameters"> {
  schema: Schema;
  effects(args: z.output<Schema>, environment: ToolEnvironment): Effects;
  preview?(args: z.output<Schema>, environment: ToolEnvironment): Promise<string | undefined>;
  /** It resolves its paths itself: links may have changed since the call was permitted. */
  execute(args: z.output<Schema>, context: ToolContext & ToolEnvironment): Promise<ToolOutput>;
}

export function defineWorkspaceTool<Schema extends z.ZodObject>(spec: WorkspaceToolSpec<Schema>): WorkspaceTool {
  const unbound = defineTool({ ...spec, execute: () => "" });
  return {
    definition: definitionOf(unbound),
    effectsOf: (args, environment) => spec.effects(spec.schema.parse(args), environment),
    preview: async (args, environment) => spec.preview?.(spec.schema.parse(args), environment),
    bind: (environment) => ({
      ...unbound,
      execute: async (args, context) => spec.execute(spec.schema.parse(args), { ...context, ...environment }),
    }),
  };
}
