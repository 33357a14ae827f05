// It starts Coppice and a bare Node HTTP server in turn, seven times, and reads their memory a second after the first
// answer. The first run then loads a model's adapter and SDK, and starts a worker for files.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { Product, REPOSITORY } from "@coppice/testing";
import { type Benchmark, median } from "./figure.ts";
import { residentMib } from "./process-usage.ts";

const ROUNDS = 7;
const IDLE_MS = 1000;
const BARE_SERVER = `const server = require("node:http").createServer((_, response) => response.end("{}"));
server.listen(0, "127.0.0.1", () => console.log("http://127.0.0.1:" + server.address().port));`;

interface Start {
  ms: number;
  mib: number;
}

async function start(args: string[], env: NodeJS.ProcessEnv): Promise<Start> {
  const began = performance.now();
  const server = spawn(process.execPath, args, { env, stdio: ["ignore", "pipe", "inherit"] });
  try {
    const url = String(await once(server.stdout, "data")).match(/http:\/\/\S+/)?.[0];
    await (await fetch(`${url}/api/health`)).json();
    const ms = performance.now() - began;
    await sleep(IDLE_MS);
    return { ms, mib: residentMib(server.pid) };
  } finally {
    server.kill();
    await once(server, "exit");
  }
}

export const measure: Benchmark = async () => {
  const product = await Product.prepare();
  try {
    const ours: Start[] = [];
    const bare: Start[] = [];
    for (let round = 0; round < ROUNDS; round++) {
      bare.push(await start(["-e", BARE_SERVER], product.env));
      ours.push(await start([join(REPOSITORY, "dist/cli.js"), "serve"], product.env));
    }
    const both = (field: keyof Start): { value: number; floor: number } => ({
      value: median(ours.map((one) => one[field])),
      floor: median(bare.map((one) => one[field])),
    });
    return [
      { name: "Start until /api/health answers", unit: "ms", ...both("ms"), limit: 3.5 },
      { name: "Memory when idle", unit: "MiB", ...both("mib"), limit: 2.5 },
    ];
  } finally {
    await product.dispose();
  }
};
