import type { ServerFolder } from "@coppice/machine";
import { type ErrorCode, STATUS_BY_CODE, Table } from "@coppice/protocol";
import * as z from "zod";

/** What every job is told. It may write only in `scratch`, which is removed after it, and in `cache`. */
export interface JobContext extends ServerFolder {
  scratch: string;
  cache: string;
  memoryBytes: number;
  seconds: number;
}

export type Size = { rows: number; bytes: number };

export type Format = "csv" | "parquet";

type SqlJob = { type: "query"; sql: string; size: Size } | { type: "export"; sql: string; format: Format };
type PreviewJob = { type: "preview"; sheet?: string; size: Size };

/** For DuckDB, over the workspace's files. */
export type QueryJob = SqlJob | (PreviewJob & { path: string });

/** A server, or a SQLite file in the workspace. */
export type DatabaseAddress = { url: string } | { path: string };
export type DatabaseJob = (SqlJob | PreviewJob) & { database: DatabaseAddress };

export const Exported = z.object({ file: z.string(), rowCount: z.number(), notes: Table.shape.notes });
export type Exported = z.infer<typeof Exported>;

const Code = z.custom<ErrorCode>((code) => typeof code === "string" && code in STATUS_BY_CODE);
export const Reply = z.union([z.object({ code: Code, message: z.string() }), z.object({ result: z.unknown() })]);
