import { ensureBuilt, run } from "./ensure.mjs";
import { ensureChromium } from "./system-programs.mjs";

ensureBuilt();
const options = { stdio: "inherit", env: { ...process.env, CHROMIUM_PATH: await ensureChromium() } };
run(process.execPath, ["node_modules/vitest/vitest.mjs", "run"], options);
run(process.execPath, ["node_modules/@playwright/test/cli.js", "test", "--config", "e2e"], options);
