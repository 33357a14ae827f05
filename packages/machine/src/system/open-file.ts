import { constants, open } from "node:fs/promises";
import type { OpenFile } from "../folder.ts";

const CHUNK_BYTES = 1 << 18;
/** These flags keep a read safe even if a link or a pipe has replaced the file since it was checked. */
export const READ_FLAGS = constants.O_RDONLY | constants.O_NOFOLLOW | constants.O_NONBLOCK;

/** Opens a regular file on this machine's disk, whose size is known. */
export async function openFile(path: string, size: number): Promise<OpenFile> {
  const handle = await open(path, READ_FLAGS);

  async function read(position: number, length: number): Promise<Buffer> {
    const buffer = Buffer.allocUnsafe(length);
    let filled = 0;
    while (filled < length) {
      const { bytesRead } = await handle.read(buffer, filled, length - filled, position + filled);
      if (bytesRead === 0) break;
      filled += bytesRead;
    }
    return buffer.subarray(0, filled);
  }

  return { size, read, chunks: chunksOf(read, CHUNK_BYTES), close: () => handle.close() };
}

export function chunksOf(read: OpenFile["read"], chunkBytes: number): OpenFile["chunks"] {
  return async function* (maxBytes = Infinity) {
    for (let position = 0; position < maxBytes; position += chunkBytes) {
      const chunk = await read(position, Math.min(chunkBytes, maxBytes - position));
      if (chunk.length > 0) yield chunk;
      if (chunk.length < chunkBytes) return;
    }
  };
}
