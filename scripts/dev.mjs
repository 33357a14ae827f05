// The server restarts when its source changes, and Vite reloads the page in front of it.
import { spawn } from "node:child_process";
import { join } from "node:path";
import { ensureBuilt, root } from "./ensure.mjs";

ensureBuilt();
const port = process.env.PORT || "4317";
process.env.COPPICE_API_URL = `http://127.0.0.1:${port}`;

const { createServer } = await import("vite");
const page = await createServer({ root: join(root, "apps/web"), clearScreen: false });
await page.listen();

const watcher = ["node_modules/tsx/dist/cli.mjs", "watch", "--clear-screen=false"];
const server = spawn(process.execPath, [...watcher, "apps/cli/src/main.ts", "serve", ...process.argv.slice(2)], {
  cwd: root,
  stdio: ["ignore", "inherit", "inherit"],
  env: { ...process.env, PORT: port, COPPICE_HOME: process.env.COPPICE_HOME || root },
});
console.log(`The page, with reloading, is at ${page.resolvedUrls.local[0]}`);

process.on("exit", () => server.kill());
for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) process.on(signal, () => process.exit(0));
server.on("exit", (code) => process.exit(code ?? 0));
