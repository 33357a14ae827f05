import { spawnSync } from "node:child_process";
import { appendFileSync } from "node:fs";

/** Vitest's test context, or Playwright's `test.info()`. */
type RunningTest = { skip(): unknown } & ({ task: { name: string } } | { title: string });

let works: boolean | undefined;

/** Tried apart from the product's own probe, so that a fault in that fails tests instead of skipping them. */
function bubblewrapWorks(): boolean {
  works ??= spawnSync("bwrap", ["--unshare-all", "--ro-bind", "/", "/", "--proc", "/proc", "true"]).status === 0;
  return works;
}

/** Skips a test where there is no sandbox, and has `npm test` name it at the end. Under `CI` it fails instead. */
export function requireSandbox(test: RunningTest): void {
  if (bubblewrapWorks()) return;
  if (process.env.CI) throw new Error("This test needs bubblewrap, and CI skips none. See docs/sandbox.md.");
  const list = process.env.SKIPPED_TESTS_FILE;
  if (list) appendFileSync(list, `  ${"task" in test ? test.task.name : test.title}\n`);
  test.skip();
}
