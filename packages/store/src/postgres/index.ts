export { Database } from "./database.ts";
export { isUnavailable, placeOf } from "./failures.ts";
export type { Query } from "./schema.ts";
