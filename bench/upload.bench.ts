import { readFileSync, writeFileSync } from "node:fs";
import { MAX_UPLOAD_BYTES } from "@coppice/protocol";
import { Product } from "@coppice/testing";
import type { Benchmark } from "./figure.ts";

const CHUNK = new Uint8Array(2 ** 20).fill(7);

function mebibytes(pid: number | undefined, field: "VmRSS" | "VmHWM"): number {
  return Number(readFileSync(`/proc/${pid}/status`, "utf8").match(`${field}:\\s*(\\d+)`)?.[1]) / 1024;
}

async function* bytes(total: number): AsyncGenerator<Uint8Array> {
  for (let sent = 0; sent < total; sent += CHUNK.length) yield CHUNK;
}

export const measure: Benchmark = async () => {
  const product = await Product.start();
  try {
    const { sessionId: id } = await product.client.call("createSession", { body: {} });
    const pid = product.server?.process.pid;
    // Resets the peak, which start-up has set.
    writeFileSync(`/proc/${pid}/clear_refs`, "5");
    const before = mebibytes(pid, "VmRSS");
    const url = product.client.url("uploadFile", { id, path: "large.bin" });
    const response = await fetch(url, {
      method: "PUT",
      body: bytes(MAX_UPLOAD_BYTES),
      duplex: "half",
      redirect: "error",
    });
    if (!response.ok) throw new Error(await response.text());
    return [
      { name: "Memory added by a 1 GiB upload", unit: "MiB", value: mebibytes(pid, "VmHWM") - before, limit: 100 },
    ];
  } finally {
    await product.dispose();
  }
};
