import { spawnSync } from "node:child_process";
import { appendFileSync } from "node:fs";

/** Vitest's test context, or Playwright's `test.info()`. */
export type RunningTest = { skip(): unknown } & ({ task: { name: string } } | { title: string });

/** Skips a test, and has `npm test` name it and the reason at the end. Under `CI` it fails instead. */
export function skipForLackOf(program: string, test: RunningTest, { evenInCi = false } = {}): void {
  if (process.env.CI && !evenInCi) throw new Error(`This test needs ${program}, and CI skips none.`);
  const list = process.env.SKIPPED_TESTS_FILE;
  if (list) appendFileSync(list, `  needs ${program}: ${"task" in test ? test.task.name : test.title}\n`);
  test.skip();
}

let works: boolean | undefined;

/** Tried apart from the product's own probe, so that a fault in that fails tests instead of skipping them. */
function bubblewrapWorks(): boolean {
  works ??= spawnSync("bwrap", ["--unshare-all", "--ro-bind", "/", "/", "--proc", "/proc", "true"]).status === 0;
  return works;
}

/** Skips a test where there is no sandbox. */
export function requireSandbox(test: RunningTest): void {
  if (!bubblewrapWorks()) skipForLackOf("bubblewrap (docs/reference/sandbox.md)", test);
}
