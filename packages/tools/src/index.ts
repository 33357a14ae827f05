export { builtInTools } from "./built-in.ts";
export { ripgrepVersion } from "./files/ripgrep.ts";
export { OwnTools } from "./own/own-tools.ts";
export type { Policy } from "./policy.ts";
export { describeTable, previewTable } from "./tables/preview.ts";
export { workbookToCsv } from "./tables/workbook.ts";
export { createToolbox, type Toolbox } from "./toolbox.ts";
export type { Surroundings, WorkspaceTool } from "./workspace-tool.ts";
