import type * as z from "zod";
import { aguiRoutes } from "./agui.ts";
import { backgroundRoutes } from "./background.ts";
import { checkpointRoutes } from "./checkpoints.ts";
import { databaseRoutes } from "./databases.ts";
import { experimentRoutes } from "./experiments.ts";
import { explainRoutes } from "./explain.ts";
import { fileRoutes, tableRoutes } from "./files.ts";
import { forkRoutes } from "./forks.ts";
import { exportRoutes, importRoutes } from "./import-export.ts";
import { machineRoutes } from "./machines.ts";
import { memoryRoutes } from "./memory.ts";
import { providerRoutes } from "./providers.ts";
import { recordingRoutes } from "./recordings.ts";
import { replayRoutes } from "./replay.ts";
import { runRoutes } from "./runs.ts";
import { serverRoutes } from "./server.ts";
import { sessionRoutes } from "./sessions.ts";
import { shareRoutes } from "./shares.ts";
import { toolRoutes } from "./tools.ts";
import { userRoutes } from "./users.ts";

export * from "./agui.ts";
export * from "./background.ts";
export * from "./checkpoints.ts";
export * from "./databases.ts";
export * from "./experiments.ts";
export * from "./explain.ts";
export * from "./files.ts";
export * from "./forks.ts";
export * from "./import-export.ts";
export * from "./machines.ts";
export * from "./memory.ts";
export * from "./providers.ts";
export * from "./recordings.ts";
export * from "./replay.ts";
export type { Access, Route, SessionPlace } from "./route.ts";
export * from "./runs.ts";
export * from "./server.ts";
export * from "./sessions.ts";
export * from "./shares.ts";
export * from "./tools.ts";
export * from "./users.ts";

/** The whole API. The server validates with this table, and the client is typed and checked by it. */
export const routes = {
  ...serverRoutes,
  ...runRoutes,
  ...aguiRoutes,
  ...sessionRoutes,
  ...importRoutes,
  ...exportRoutes,
  ...fileRoutes,
  ...replayRoutes,
  ...tableRoutes,
  ...databaseRoutes,
  ...machineRoutes,
  ...memoryRoutes,
  ...toolRoutes,
  ...backgroundRoutes,
  ...providerRoutes,
  ...checkpointRoutes,
  ...forkRoutes,
  ...recordingRoutes,
  ...experimentRoutes,
  ...explainRoutes,
  ...userRoutes,
  ...shareRoutes,
};

export type Routes = typeof routes;
export type RouteName = keyof Routes;
export type JsonRouteName = {
  [Name in RouteName]: Routes[Name] extends { streams: true } | { downloads: true } ? never : Name;
}[RouteName];
export type ResponseOf<Name extends RouteName> = z.infer<Routes[Name]["response"]>;

type ParamNames<Path> = Path extends `${string}:${infer Name}/${infer Rest}`
  ? Name | ParamNames<Rest>
  : Path extends `${string}${":" | "*"}${infer Name}`
    ? Name
    : never;

/** The named parts of a route's path. */
export type ParamsOf<Name extends RouteName> = Record<ParamNames<Routes[Name]["path"]>, string>;

export { fileUrlOf } from "./files.ts";
