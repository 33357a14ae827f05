// `coppice/agent`. Everything exported here is public API, and must stay compatible.
export { defineTool, type Model, type Tool } from "@coppice/agent";
export { createDemoModel } from "@coppice/models";
export type { AgentEvent, SessionEntry, ToolCall } from "@coppice/protocol";
export { entryOf } from "@coppice/session";
export * as z from "zod";
export { createAnthropicModel, createChatCompletionsModel, createResponsesModel, type ModelOptions } from "./models.ts";
export { type RunOptions, runAgent } from "./run-agent.ts";
