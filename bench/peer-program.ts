import { execSync } from "node:child_process";
import { copyFileSync, existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

const FOLDER = fileURLToPath(new URL("peers", import.meta.url));

/** Keeps a peer from looking for updates or reporting its use. */
export const PEER_ENV = { PI_OFFLINE: "1", PI_SKIP_VERSION_CHECK: "1", PI_TELEMETRY: "0" };

/** The path of a program in `peers/` or a subfolder. They are outside the workspace, so their packages are installed here. */
export function peerProgram(file: string, subfolder = ""): string {
  const cwd = join(FOLDER, subfolder);
  const [wanted, installed] = [join(cwd, "package.json"), join(cwd, "node_modules/.installed.json")];
  if (!existsSync(installed) || !readFileSync(installed).equals(readFileSync(wanted))) {
    console.error(`Installing the peers into ${join(cwd, "node_modules")}.`);
    execSync("npm install --ignore-scripts --no-package-lock", { cwd, stdio: ["ignore", 2, 2] });
    copyFileSync(wanted, installed);
  }
  return join(cwd, file);
}
