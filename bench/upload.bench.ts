// It sends 1 GiB over loopback, and takes the server's peak resident memory less what it held before.
import { MAX_UPLOAD_BYTES } from "@coppice/protocol";
import { Product } from "@coppice/testing";
import type { Benchmark } from "./figure.ts";
import { peakMib, resetPeak, residentMib } from "./process-usage.ts";

const CHUNK = new Uint8Array(2 ** 20).fill(7);

async function* bytes(total: number): AsyncGenerator<Uint8Array> {
  for (let sent = 0; sent < total; sent += CHUNK.length) yield CHUNK;
}

export const measure: Benchmark = async () => {
  const product = await Product.start();
  try {
    const { sessionId: id } = await product.client.call("createSession", { body: {} });
    const pid = product.server?.process.pid;
    resetPeak(pid);
    const before = residentMib(pid);
    const url = product.client.url("uploadFile", { id, path: "large.bin" });
    const response = await fetch(url, {
      method: "PUT",
      body: bytes(MAX_UPLOAD_BYTES),
      duplex: "half",
      redirect: "error",
    });
    if (!response.ok) throw new Error(await response.text());
    return [{ name: "Memory added by a 1 GiB upload", unit: "MiB", value: peakMib(pid) - before, limit: 100 }];
  } finally {
    await product.dispose();
  }
};
