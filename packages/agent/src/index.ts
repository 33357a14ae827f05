export { pathInReach } from "./compaction/reach.ts";
export { buildContext } from "./context.ts";
export { isPrompt } from "./entry-messages.ts";
export { runAgent } from "./loop.ts";
export * from "./model.ts";
export type { AgentOptions, Host, Steering, SteeringMessage } from "./run.ts";
export * from "./tool.ts";
export { capResult, capsOf, refusal, resultMessage } from "./tool-outcome.ts";
export { unlessAborted } from "./unless-aborted.ts";
