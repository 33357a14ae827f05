// Objects on their way into and out of a store, without blocking.
import { createHash, randomUUID } from "node:crypto";
import { createReadStream } from "node:fs";
import { mkdir, rename, rm, writeFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import type { ObjectStore } from "./objects.ts";
import type { StoredObject } from "./transfer.ts";

export type Chunks = Iterable<Uint8Array> | AsyncIterable<Uint8Array>;

export function readObject(store: ObjectStore, hash: string): AsyncIterable<Buffer> {
  // Each read takes a buffer of this size, and most files are far smaller.
  const highWaterMark = Math.min((store.sizeOf(hash) ?? 0) + 1, 1 << 18);
  return createReadStream(store.pathOf(hash), { highWaterMark });
}

/** Stores nothing unless the bytes match the given hash and size. */
export async function writeObject(store: ObjectStore, { hash, size }: StoredObject, chunks: Chunks): Promise<void> {
  async function* checked(): AsyncGenerator<Uint8Array> {
    const digest = createHash("sha256");
    let taken = 0;
    for await (const chunk of chunks) {
      taken += chunk.length;
      if (taken > size) break;
      digest.update(chunk);
      yield chunk;
    }
    if (taken !== size || digest.digest("hex") !== hash)
      throw new Error(`The copy ${hash.slice(0, 12)} did not arrive as it was announced`);
  }
  const [draft, path] = [join(store.root, "drafts", randomUUID()), store.pathOf(hash)];
  await Promise.all([draft, path].map((file) => mkdir(dirname(file), { recursive: true, mode: 0o700 })));
  try {
    await writeFile(draft, checked(), { mode: 0o600 });
    await rename(draft, path);
  } catch (error) {
    await rm(draft, { force: true });
    throw error;
  }
}
