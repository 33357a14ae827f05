import type { Permission, Tool } from "@coppice/agent";
import type { ToolCall, ToolDefinition } from "@coppice/protocol";
import type { Workspace } from "@coppice/workspace";
import { decide } from "./policy.ts";
import { calculator } from "./tools/calculator.ts";
import { editFile } from "./tools/edit-file.ts";
import { listFiles } from "./tools/list-files.ts";
import { readFile } from "./tools/read-file.ts";
import { searchFiles } from "./tools/search-files.ts";
import { writeFile } from "./tools/write-file.ts";

export interface Toolbox {
  tools: Tool[];
  /** For a call to one of `tools` whose arguments have passed its check. */
  permit(call: ToolCall): Promise<Permission>;
}

const BUILT_IN = [listFiles, readFile, searchFiles, writeFile, editFile, calculator];

export const builtInTools: ToolDefinition[] = BUILT_IN.map((tool) => tool.definition);

export function createToolbox(workspace: Workspace): Toolbox {
  return {
    tools: BUILT_IN.map((tool) => tool.bind(workspace)),
    async permit(call) {
      const tool = BUILT_IN.find(({ definition }) => definition.name === call.name);
      if (!tool) return { action: "block", reason: `There is no tool named ${call.name}.` };
      return decide(workspace, tool.effectsOf(call.arguments));
    },
  };
}
