// It runs `echo ok` 64 times in one sandbox, and 64 times in a new `bwrap` each, and takes the median of seven such
// rounds. So it leaves out the sandbox's start, and the scan of the workspace after a call. Memory is the rise of the
// server's peak resident size during one command that prints 200 MB with no line break.
import { execFile } from "node:child_process";
import { join } from "node:path";
import { promisify } from "node:util";
import { DEFAULT_LIMITS, findSandboxProvider, LocalFolder } from "@coppice/machine";
import { calling, Product } from "@coppice/testing";
import { type Figure, median } from "./figure.ts";
import { peakMib, resetPeak } from "./process-usage.ts";

const ROUNDS = 7;
const CALLS = 64;
const BARE = ["--unshare-all", "--die-with-parent", "--ro-bind", "/", "/", "--proc", "/proc", "--dev", "/dev"];

async function meanMs(call: () => Promise<unknown>): Promise<number> {
  const start = performance.now();
  for (let count = 0; count < CALLS; count++) await call();
  return (performance.now() - start) / CALLS;
}

async function commandCost({ folder, home, scratch }: Product): Promise<Figure> {
  const provider = await findSandboxProvider();
  if (!provider.status.works) throw new Error(provider.status.problem);
  const hidden = [".env", "sessions", "coppice.json", "tools"].map((name) => join(home, name));
  const sandbox = provider.create({
    workspace: await LocalFolder.open({ root: folder, hidden, isManaged: false }),
    home: join(scratch, "sandbox-home"),
    tmp: join(scratch, "sandbox-tmp"),
    hidden,
    mounts: [],
    env: {},
    network: false,
    outside: { api: () => ({ port: 0, names: [] }), proxies: {} },
    limits: DEFAULT_LIMITS,
    idleSeconds: 60,
  });
  const command = { text: "echo ok", timeoutSeconds: 60, signal: new AbortController().signal };
  const [ours, bare]: [number[], number[]] = [[], []];
  for (let round = 0; round < ROUNDS; round++) {
    ours.push(await meanMs(() => sandbox.run(command)));
    bare.push(await meanMs(() => promisify(execFile)("bwrap", [...BARE, "bash", "--norc", "-c", command.text])));
  }
  await sandbox.end();
  return {
    name: "A sandboxed command, against bare bwrap",
    unit: "ms",
    value: median(ours),
    floor: median(bare),
    limit: 1.5,
  };
}

async function floodMemory(product: Product): Promise<Figure> {
  const pid = product.server?.process.pid;
  const run = async (command: string): Promise<void> => {
    product.model.script(calling({ name: "bash", args: { command } }), "done");
    await product.client.call("prompt", { body: { text: "go" } });
  };
  await run("echo warm");
  resetPeak(pid);
  const before = peakMib(pid);
  await run("head -c 200000000 /dev/zero | tr '\\0' x");
  if (!JSON.stringify(product.model.lastRequest).includes("of 200,000,000 bytes")) throw new Error("It did not print.");
  return { name: "Server memory added by 200 MB of output", unit: "MiB", value: peakMib(pid) - before, limit: 100 };
}

export async function measure(): Promise<Figure[]> {
  const product = await Product.start({ files: {} });
  try {
    return [await commandCost(product), await floodMemory(product)];
  } finally {
    await product.dispose();
  }
}
