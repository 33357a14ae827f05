export { ApiError } from "./api-error.ts";
export { Client, type FollowOptions, type WatchOptions } from "./client.ts";
export type { ClientOptions, InputOf } from "./transport.ts";
