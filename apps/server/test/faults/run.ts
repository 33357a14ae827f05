import { spawnSync } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { parseArgs } from "node:util";
import * as z from "zod";
import { FAULTS, SMALL_DISK_BYTES } from "./faults.ts";
import { Ordeal } from "./ordeal.ts";
import { FAULT_NAMES, Storm } from "./servers/storm.ts";
import { KINDS as SHARED_KINDS } from "./servers/work.ts";
import { KINDS } from "./work.ts";

const text = { type: "string" } as const;
const { store, ...given } = parseArgs({
  options: { store: text, count: text, seed: text, fault: text, work: text },
}).values;

function optionsOf<Fault extends string, Work extends string>(
  usualCount: number,
  faults: Fault[],
  kinds: Record<Work, unknown>,
) {
  const names = Object.keys(kinds) as Work[];
  return z
    .object({
      count: z.coerce.number().int().positive().default(usualCount),
      seed: z.string().default(String(Date.now())),
      fault: z.enum(faults).optional(),
      work: z
        .string()
        .transform((list) => list.split(","))
        .pipe(z.array(z.enum(names)))
        .default(names),
    })
    .parse(given);
}

if (z.enum(["files", "postgres"]).optional().parse(store) === "postgres") {
  const options = optionsOf(500, FAULT_NAMES, SHARED_KINDS);
  console.log(`--store postgres --count ${options.count} --seed ${options.seed}`);
  await Storm.run(options);
  console.log(`Nothing was lost in ${options.count} faults.`);
  process.exit();
}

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
  if (error) throw new Error("This fault needs bubblewrap. See docs/reference/sandbox.md.", { cause: error });
  return status ?? 1;
}

const { count, seed, fault = "kill", work } = optionsOf(1000, Object.keys(FAULTS) as (keyof typeof FAULTS)[], KINDS);
if (FAULTS[fault].cause && !process.env.ON_SMALL_DISK) process.exit(runOnSmallDisk());

// An experiment would wait for the disk, which is mended only once the work has ended.
const kinds = work.filter((kind) => kind !== "experiment" || !FAULTS[fault].cause);
if (!kinds.length) throw new Error(`An experiment is not tried with ${fault}.`);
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
