import { execFile } from "node:child_process";
import { join } from "node:path";
import { promisify } from "node:util";
import { Product, REPOSITORY, requirePostgres, requireSandbox } from "@coppice/testing";
import { expect, onTestFinished, test } from "vitest";
import { FAULTS } from "./faults.ts";

const execute = promisify(execFile);

async function crash(options: string[], signal: AbortSignal): Promise<string> {
  const args = ["--import", "tsx", "run.ts", ...options, "--seed", process.env.SEED ?? "1"];
  return (await execute(process.execPath, args, { cwd: import.meta.dirname, signal })).stdout;
}

test.for([
  ["kill", 24],
  ["term", 8],
  ["full-disk", 8],
  ["start-on-full-disk", 4],
  ["read-only", 8],
] as const)("%s at %i random steps loses nothing", { timeout: 600_000 }, async ([fault, count], context) => {
  if (FAULTS[fault].cause) requireSandbox(context);
  const stdout = await crash(["--fault", fault, "--count", String(count)], context.signal);
  expect(stdout).toContain(`Nothing was lost in ${count} rounds.`);
});

test("servers on PostgreSQL lose nothing in 12 random faults", { timeout: 600_000 }, async (context) => {
  requirePostgres(context);
  const stdout = await crash(["--store", "postgres", "--count", "12"], context.signal);
  expect(stdout).toContain("Nothing was lost in 12 faults.");
});

test("a server does not start on a read-only file system, and says why", async (context) => {
  requireSandbox(context);
  const product = await Product.start();
  onTestFinished(() => product.dispose());
  await product.kill();
  const serve = [process.execPath, join(REPOSITORY, "dist/cli.js"), "serve"];
  const mounts = ["--dev-bind", "/", "/", "--ro-bind", product.home, product.home];
  await expect(
    execute("bwrap", [...mounts, "--die-with-parent", ...serve], { env: product.env, signal: context.signal }),
  ).rejects.toMatchObject({ code: 1, stderr: expect.stringContaining("the file system is read-only") });
});
