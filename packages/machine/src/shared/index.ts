export { CachedCheckpointStore } from "./cached-store.ts";
export { EMPTY_STATE } from "./catalog.ts";
export type { FileLog, Seen, UseLog } from "./file-log.ts";
export { FollowingMachine } from "./following-machine.ts";
export { type Sending, send } from "./send.ts";
