export { builtInTools, createToolbox, type Toolbox } from "./toolbox.ts";
