import { availableParallelism } from "node:os";
import type { DuckDBConnection } from "@duckdb/node-api";
import type { JobContext } from "./jobs.ts";

/** DuckDB loads only here, since a query of a live database does without it. */
export async function connect({ memoryBytes }: JobContext): Promise<DuckDBConnection> {
  const { DuckDBInstance } = await import("@duckdb/node-api");
  return DuckDBInstance.create(":memory:", {
    // With async threads, a COPY whose query fails halfway sometimes never returns.
    async_threads: "0",
    autoinstall_known_extensions: "false",
    autoload_known_extensions: "false",
    memory_limit: `${memoryBytes / 2}B`,
    temp_directory: "",
    threads: String(Math.min(4, availableParallelism())),
  }).then((instance) => instance.connect());
}
