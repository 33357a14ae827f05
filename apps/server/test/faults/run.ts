import { spawnSync } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { parseArgs } from "node:util";
import * as z from "zod";
import { FAULTS, SMALL_DISK_BYTES } from "./faults.ts";
import { Ordeal } from "./ordeal.ts";
import { KINDS, type Kind } from "./work.ts";

const text = { type: "string" } as const;
const options = z
  .object({
    count: z.coerce.number().int().positive().default(1000),
    seed: z.string().default(String(Date.now())),
    fault: z.enum(Object.keys(FAULTS) as (keyof typeof FAULTS)[]).default("kill"),
    work: z.enum(Object.keys(KINDS) as Kind[]).optional(),
  })
  .parse(parseArgs({ options: { count: text, seed: text, fault: text, work: text } }).values);

/** Runs this command again with a small disk that only it can see, and without root's right to ignore modes. */
function runOnSmallDisk(): number {
  const disk = mkdtempSync(join(tmpdir(), "coppice-disk-"));
  const mounts = ["--dev-bind", "/", "/", "--size", String(SMALL_DISK_BYTES), "--tmpfs", disk];
  const again = [process.execPath, ...process.execArgv, ...process.argv.slice(1)];
  const env = { ...process.env, TMPDIR: disk, TSX_DISABLE_CACHE: "1", ON_SMALL_DISK: "1" };
  const { status, error } = spawnSync("bwrap", [...mounts, "--cap-drop", "ALL", "--die-with-parent", ...again], {
    env,
    stdio: "inherit",
  });
  rmSync(disk, { recursive: true });
  if (error) throw new Error("This fault needs bubblewrap. See docs/sandbox.md.", { cause: error });
  return status ?? 1;
}

const { count, seed, fault, work } = options;
if (FAULTS[fault].cause && !process.env.ON_SMALL_DISK) process.exit(runOnSmallDisk());

const kinds = work ? [work] : (Object.keys(KINDS) as Kind[]);
console.log(`--fault ${fault} --count ${count} --seed ${seed}`);
const ordeal = await Ordeal.start(FAULTS[fault]);
try {
  for (let round = 1; round <= count; round++) {
    const kind = kinds[round % kinds.length];
    await ordeal.round(kind, `${seed} ${round}`).catch((cause: unknown) => {
      throw new Error(`Round ${round} (${kind}) failed. Its home is ${ordeal.product.home}.`, { cause });
    });
    if (round % 40 === 0 && round < count) console.table(ordeal.tally);
  }
  await ordeal.finish();
  await ordeal.product.dispose();
  console.table(ordeal.tally);
  console.log(`Nothing was lost in ${count} rounds.`);
} finally {
  await ordeal.product.kill();
}
