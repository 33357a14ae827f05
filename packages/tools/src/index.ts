export { builtInTools } from "./built-in.ts";
export type { Policy } from "./policy.ts";
export { createToolbox, type Toolbox } from "./toolbox.ts";
export type { Surroundings, WorkspaceTool } from "./workspace-tool.ts";
