import { spawnSync } from "node:child_process";
import { type RunningTest, skipForLackOf } from "./skipping.ts";

let works: boolean | undefined;

/** Tried apart from the product's own probe, so that a fault in that fails tests instead of skipping them. */
function bubblewrapWorks(): boolean {
  works ??= spawnSync("bwrap", ["--unshare-all", "--ro-bind", "/", "/", "--proc", "/proc", "true"]).status === 0;
  return works;
}

/** Skips a test where there is no sandbox. */
export function requireSandbox(test: RunningTest): void {
  if (!bubblewrapWorks()) skipForLackOf("bubblewrap (docs/sandbox.md)", test);
}
