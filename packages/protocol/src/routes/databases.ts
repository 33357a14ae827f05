import * as z from "zod";
import { DatabaseInfo, DatabaseUrl } from "../databases.ts";
import { Table } from "../files.ts";
import { count, Ok, type Route } from "./route.ts";

const Address = z.strictObject({ url: DatabaseUrl });

export const databaseRoutes = {
  listDatabases: {
    method: "GET",
    path: "/api/databases",
    access: "user",
    summary: "The database servers that are set, without their URLs.",
    response: z.object({ databases: z.array(DatabaseInfo) }),
  },
  testDatabase: {
    method: "POST",
    path: "/api/databases/test",
    access: "administrator",
    summary: "Connect, check that the account can be held to reading, and count its tables. Stores nothing.",
    body: Address,
    response: z.object({ tableCount: z.number() }),
  },
  addDatabase: {
    method: "PUT",
    path: "/api/databases/:name",
    access: "administrator",
    summary: "Add or replace a database. The next run can query it.",
    body: Address,
    response: DatabaseInfo,
  },
  removeDatabase: {
    method: "DELETE",
    path: "/api/databases/:name",
    access: "administrator",
    summary: "Forget a database and its URL.",
    response: Ok,
  },
  previewDatabase: {
    method: "GET",
    path: "/api/databases/:name/table",
    access: "user",
    summary: "The first rows of one of a database's tables, and in `sheets` the names of all.",
    query: z.object({
      sheet: z.string().min(1).max(255).optional().describe("The table. Default: the first."),
      limit: count.max(1000).optional().describe("How many rows to send. Default: 100."),
    }),
    response: Table,
  },
} as const satisfies Record<string, Route>;
