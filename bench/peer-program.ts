import { execSync } from "node:child_process";
import { copyFileSync, existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

const FOLDER = fileURLToPath(new URL("peers", import.meta.url));
const WANTED = join(FOLDER, "package.json");
const INSTALLED = join(FOLDER, "node_modules/.installed.json");

/** Keeps a peer from looking for updates or reporting its use. */
export const PEER_ENV = { PI_OFFLINE: "1", PI_SKIP_VERSION_CHECK: "1", PI_TELEMETRY: "0" };

/** The path of a program in `peers/`. That folder is outside the workspace, so its packages are installed here. */
export function peerProgram(file: string): string {
  if (!existsSync(INSTALLED) || !readFileSync(INSTALLED).equals(readFileSync(WANTED))) {
    console.error("Installing the peers into bench/peers/node_modules.");
    execSync("npm install --ignore-scripts --no-package-lock", { cwd: FOLDER, stdio: ["ignore", 2, 2] });
    copyFileSync(WANTED, INSTALLED);
  }
  return join(FOLDER, file);
}
