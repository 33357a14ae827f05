export type { Build } from "./app.ts";
export { type Config, loadConfig } from "./home/config.ts";
export { ownerUrl } from "./home/ownership.ts";
export { type RunningServer, startServer } from "./server.ts";
