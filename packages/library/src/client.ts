// `coppice/client`. Everything exported here is public API, and must stay compatible.
export { ApiError, Client } from "@coppice/client";
export type { AgentEvent, SessionEntry } from "@coppice/protocol";
