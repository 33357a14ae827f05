export { Batcher } from "./batcher.ts";
export { type Copied, HomeCopy, type Outcome } from "./copy-home.ts";
export { Database } from "./database.ts";
export { failureOf, isUnavailable, placeOf, unavailable } from "./failures.ts";
export { PostgresStore } from "./postgres-store.ts";
export type { Query } from "./schema.ts";
export { SharedSettings } from "./shared-settings.ts";
export { hashOf } from "./text.ts";
