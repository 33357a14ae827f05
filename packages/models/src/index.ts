export { createAnthropicModel, createChatCompletionsModel, createResponsesModel } from "./adapters.ts";
export { createDemoModel } from "./demo/model.ts";
export type { ModelOptions } from "./endpoint.ts";
