// `coppice/client`. Whatever is exported here is promised for good.
export { ApiError, Client } from "@coppice/client";
export type { AgentEvent, SessionEntry } from "@coppice/protocol";
