export * from "./model.ts";
export * from "./tool.ts";
