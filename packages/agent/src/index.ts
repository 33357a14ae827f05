export type { TokenEstimator } from "./compaction/token-estimator.ts";
export { type Consultant, consult, judgeByRubric } from "./consult.ts";
export { buildContext, madeUpReply } from "./context.ts";
export { runAgent } from "./loop.ts";
export * from "./model.ts";
export type { AgentOptions, Host, Steering, SteeringMessage } from "./run.ts";
export * from "./tool.ts";
export { callTool } from "./tool-call.ts";
export { cappedLike, capResult, refusal, resultMessage, stoppedAfter, type ToolOutcome } from "./tool-outcome.ts";
