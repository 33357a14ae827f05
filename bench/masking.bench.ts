// It calls `bash` with and without masking, in turn for 15 rounds, in a project of 1,000 folders and 50 secrets. The
// command prints a secret on every line. The sandbox keeps only the ends of a long output and some samples, so only
// those are masked. A call with effects looks for secret files before and after it runs, and any other call once.
import { createHash } from "node:crypto";
import { mkdtempSync, realpathSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { DEFAULT_LIMITS, findSandboxProvider, LocalFolder } from "@coppice/machine";
import { writeFiles } from "@coppice/testing";
import { builtInTools, Secrets } from "@coppice/tools";
import { withMasking } from "../packages/tools/src/secrets/with-masking.ts";
import { createToolbox, type Toolbox } from "../packages/tools/src/toolbox.ts";
import { type Figure, median } from "./figure.ts";

const ROUNDS = 15;
const FILES = 10_000;
const FILES_IN_A_FOLDER = 10;
const SECRETS = 50;
/** A folder that has only just changed is listed anew by every search. */
const SETTLING_MS = 2500;

const secretOf = (index: number): string => createHash("sha1").update(`${index}`).digest("hex");
const COMMAND = `yes "GET https://shop.example/orders/8f14e45fceea167a 200 key ${secretOf(7)}" | head -c 200000000`;

async function timeOf(work: () => Promise<unknown>): Promise<number> {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

async function print({ tools }: Toolbox, isMasked: boolean): Promise<void> {
  let seen = "";
  const onOutput = (delta: string): void => {
    seen += delta;
  };
  const bash = tools.find(({ name }) => name === "bash");
  const output = await bash?.execute({ command: COMMAND }, { signal: new AbortController().signal, onOutput });
  seen += JSON.stringify(output);
  if (!seen.includes("of 200,000,000 bytes")) throw new Error("It did not print.");
  if (seen.includes(secretOf(7)) === isMasked) throw new Error("It was not masked as expected.");
}

export async function measure(): Promise<Figure[]> {
  const scratch = realpathSync(mkdtempSync(join(tmpdir(), "coppice-bench-")));
  const root = join(scratch, "project");
  const sources = Array.from({ length: FILES }, (_, index) => [
    `src/${Math.floor(index / FILES_IN_A_FOLDER)}/${index}.ts`,
    "",
  ]);
  const settings = Array.from({ length: SECRETS }, (_, index) => `SERVICE_${index}_KEY=${secretOf(index)}\n`);
  writeFiles(root, { ...Object.fromEntries(sources), ".env": settings.join("") });
  await sleep(SETTLING_MS);

  const provider = await findSandboxProvider();
  if (!provider.status.works) throw new Error(provider.status.problem);
  const workspace = await LocalFolder.open({ root, hidden: [], isManaged: false });
  const folders = { home: join(scratch, "home"), tmp: join(scratch, "tmp") };
  const sandbox = provider.create({
    workspace,
    ...folders,
    hidden: [],
    mounts: [],
    env: {},
    network: false,
    outside: { api: () => ({ port: 0, names: [] }), proxies: {} },
    limits: DEFAULT_LIMITS,
    idleSeconds: 60,
  });
  try {
    const secrets = await new Secrets([]).of(workspace);
    const plain = createToolbox(builtInTools, { workspace, sandbox, secrets, tableCache: scratch });
    const masking = withMasking(plain, workspace, secrets);
    const [masked, unmasked, searches]: [number[], number[], number[]] = [[], [], []];
    for (let round = 0; round < ROUNDS; round++) {
      unmasked.push(await timeOf(() => print(plain, false)));
      masked.push(await timeOf(() => print(masking, true)));
      searches.push(await timeOf(() => secrets.refresh(workspace)));
    }
    return [
      {
        name: "200 MB of output, masked against unmasked",
        unit: "ms",
        value: median(masked),
        floor: median(unmasked),
        limit: 1.1,
      },
      { name: "A look for secret files among 10,000 files", unit: "ms", value: median(searches) },
    ];
  } finally {
    await sandbox.end();
    rmSync(scratch, { recursive: true, force: true });
  }
}
