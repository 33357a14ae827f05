import {
  defineTool,
  definitionOf,
  type RunContext,
  type Tool,
  type ToolContext,
  type ToolOutput,
} from "@coppice/agent";
import type { Folder, Sandbox } from "@coppice/machine";
import type { Memory, MemoryChange, PastMessage, ToolCall, ToolDefinition } from "@coppice/protocol";
import type * as z from "zod";
import type { AgentDefinition } from "./agents/find-agents.ts";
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
  /** It never asks, but a read-only session refuses it. */
  changesMemory?: boolean;
  /** The reason to show for a call that has none of these effects, if "Changes nothing." would be wrong. */
  reason?: string;
}

export interface SubagentTask {
  task: string;
  agent?: AgentDefinition;
  readOnly: boolean;
}

/** What only a run can do for its tools. */
export interface ToolHost {
  /** Absent where no one can be asked. Null stands for no answer. Rejects when the signal aborts. */
  waitForAnswer?(toolCallId: string, signal: AbortSignal): Promise<string | null>;
  delegate(task: SubagentTask, run: RunContext, signal: AbortSignal): Promise<ToolOutput>;
}

/** The memory of one session. */
export interface MemoryAccess {
  /** `entryId` is the reply that asked for it, if a model did. */
  remember(text: string, entryId?: string): Promise<MemoryChange>;
  forget(id: string): Promise<MemoryChange>;
  recall(query: string, signal: AbortSignal): Promise<{ memories: Memory[]; messages: PastMessage[] }>;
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
  databases?: Pick<Databases, "list" | "urlOf">;
  host?: ToolHost;
  memory?: MemoryAccess;
}

/** A tool that is not yet tied to a session. */
export interface WorkspaceTool {
  definition: ToolDefinition;
  effectsOf(args: ToolCall["arguments"], environment: ToolEnvironment): Effects;
  /** The diff that the call would make, for the user to approve. Throws if the call would fail. */
  preview?(args: ToolCall["arguments"], environment: ToolEnvironment): Promise<string | undefined>;
  bind(environment: ToolEnvironment): Tool;
}

interface WorkspaceToolSpec<Schema extends z.ZodObject>
  extends Omit<ToolDefinition, "parameters">,
    Pick<Tool, "runsBeside" | "needsRun"> {
  schema: Schema;
  effects(args: z.output<Schema>, environment: ToolEnvironment): Effects;
  preview?(args: z.output<Schema>, environment: ToolEnvironment): Promise<string | undefined>;
  /** It resolves its paths itself: links may have changed since the call was permitted. */
  execute(args: z.output<Schema>, context: ToolContext & ToolEnvironment): Promise<ToolOutput>;
}

export function defineWorkspaceTool<Schema extends z.ZodObject>(spec: WorkspaceToolSpec<Schema>): WorkspaceTool {
  let made: Tool | undefined;
  // Its JSON Schema is made at first use, to keep the start quick.
  const unbound = (): Tool => {
    made ??= { ...defineTool({ ...spec, execute: () => "" }), runsBeside: spec.runsBeside, needsRun: spec.needsRun };
    return made;
  };
  return {
    get definition() {
      return definitionOf(unbound());
    },
    effectsOf: (args, environment) => spec.effects(spec.schema.parse(args), environment),
    preview: async (args, environment) => spec.preview?.(spec.schema.parse(args), environment),
    bind: (environment) => ({
      ...unbound(),
      execute: async (args, context) => spec.execute(spec.schema.parse(args), { ...context, ...environment }),
    }),
  };
}
