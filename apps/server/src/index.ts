export type { Build } from "./app.ts";
export { examine } from "./doctor/doctor.ts";
export { examineLive, type LiveCheck } from "./doctor/live.ts";
export { type Config, loadConfig } from "./home/config.ts";
export { ownerUrl } from "./home/ownership.ts";
export { type RunningServer, startServer } from "./server.ts";

export const loadMigration = (): Promise<typeof import("./migrate.ts")> => import("./migrate.ts");
