// Starts the built server once, in a scratch home, and keeps what V8 compiled on the way. See apps/cli/src/launch.ts.
import { spawnSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import v8 from "node:v8";

const self = fileURLToPath(import.meta.url);

export function writeCodeCache() {
  const home = mkdtempSync(join(tmpdir(), "coppice-build-"));
  const env = { PATH: process.env.PATH, HOME: home, COPPICE_HOME: home, PORT: "0" };
  const { status } = spawnSync(process.execPath, [self, "serve"], { env, stdio: ["ignore", 2, 2], timeout: 60_000 });
  rmSync(home, { recursive: true, force: true });
  if (status !== 0) console.error("The build could not try the server. It works all the same, but starts more slowly.");
}

if (process.argv[1] === self) {
  // V8 refuses a cache that was made under other flags than a start has.
  v8.setFlagsFromString = () => undefined;
  const started = new Promise((resolve) => {
    console.log = (text) => resolve(/http:\S+/.exec(text)?.[0]);
  });
  const { script, cacheFile } = await import("../dist/cli.js");
  await (await fetch(`${await started}/api/health`)).json();
  writeFileSync(cacheFile, script.createCachedData());
  process.exit();
}
