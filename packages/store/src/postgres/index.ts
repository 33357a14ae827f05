export { Database } from "./database.ts";
export { isUnavailable, placeOf } from "./failures.ts";
export { PostgresStore } from "./postgres-store.ts";
export type { Query } from "./schema.ts";
export { SharedSettings } from "./shared-settings.ts";
