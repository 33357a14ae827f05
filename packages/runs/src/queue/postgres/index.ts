export { PostgresQueue } from "./postgres-queue.ts";
export { forgetSites, type Sites, setHost } from "./sites.ts";
