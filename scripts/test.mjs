import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join } from "node:path";
import { ensureBuilt, run } from "./ensure.mjs";
import {
  ensureBubblewrap,
  ensureChromium,
  ensureDatabases,
  ensureNginx,
  ensureRclone,
  ensureSshServer,
} from "./system-programs.mjs";

/** The tests beside each package and the page's logic, and the main job through the API. */
const QUICK = [
  "packages/",
  "apps/web/",
  ...["runs", "approvals", "checkpoints", "forks", "recovery", "stored-homes"].map(
    (name) => `apps/server/test/${name}.test.ts`,
  ),
];
const isQuick = process.argv.includes("--quick");

ensureBuilt();
ensureBubblewrap();
ensureDatabases();
if (!isQuick) ensureNginx();
if (!isQuick) ensureSshServer();

const scratch = mkdtempSync(join(tmpdir(), "coppice-skipped-"));
const skippedFile = join(scratch, "tests");
writeFileSync(skippedFile, "");
process.on("exit", () => {
  const skipped = readFileSync(skippedFile, "utf8");
  if (skipped) console.log(`\nThese tests were not run, for lack of a program:\n${skipped}`);
  rmSync(scratch, { recursive: true });
});

const env = { ...process.env, SKIPPED_TESTS_FILE: skippedFile };
const rclone = isQuick ? undefined : ensureRclone();
if (rclone) env.PATH = rclone + delimiter + env.PATH;
if (!isQuick) env.CHROMIUM_PATH = await ensureChromium();
const options = { stdio: "inherit", env };
run(process.execPath, ["node_modules/vitest/vitest.mjs", "run", ...(isQuick ? QUICK : [])], options);
if (!isQuick) run(process.execPath, ["node_modules/@playwright/test/cli.js", "test", "--config", "e2e"], options);
