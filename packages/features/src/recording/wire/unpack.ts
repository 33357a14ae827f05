import type { Transform } from "node:stream";
import { setImmediate as nextTick } from "node:timers/promises";
import { createBrotliDecompress, createUnzip } from "node:zlib";

/** Takes a body's bytes as they come, and gives what they unpack to. Throws if they are damaged, or grow past the limit. */
export type Unpacker = (bytes: Buffer) => Promise<Buffer>;

export const MAX_REPLY_BYTES = 128 * 2 ** 20;
/** A piece is unpacked in one go, and can grow 32,000 times. */
const ZSTD_PIECE_BYTES = 2048;

type Feed = (bytes: Buffer) => Promise<void> | void;

function feedOf(stream: Transform, take: (bytes: Uint8Array) => void): Feed {
  stream.on("error", () => undefined);
  stream.on("data", (bytes: Buffer) => {
    try {
      take(bytes);
    } catch (error) {
      stream.destroy(error as Error);
    }
  });
  return async (bytes) => {
    await new Promise<void>((resolve) => {
      // A stream that fails never calls back.
      stream.once("close", resolve);
      stream.write(bytes, () => {
        stream.off("close", resolve);
        resolve();
      });
    });
    await nextTick();
    if (stream.errored) throw stream.errored;
  };
}

async function openFeed(encoding: string, take: (bytes: Uint8Array) => void): Promise<Feed> {
  if (encoding === "identity") return take;
  if (encoding === "br") return feedOf(createBrotliDecompress(), take);
  if (encoding !== "zstd") return feedOf(createUnzip(), take);
  const decoder = new (await import("fzstd")).Decompress(take);
  return (bytes) => {
    for (let at = 0; at < bytes.length; at += ZSTD_PIECE_BYTES) decoder.push(bytes.subarray(at, at + ZSTD_PIECE_BYTES));
  };
}

/** `encoding` is the Content-Encoding header. */
export function unpackerFor(encoding: string | string[] | undefined, maxBytes: number): Unpacker {
  const unpacked: Uint8Array[] = [];
  let size = 0;
  let feed: Feed | undefined;
  const take = (bytes: Uint8Array): void => {
    size += bytes.length;
    if (size > maxBytes) throw new Error(`it is larger than ${maxBytes / 2 ** 20} MiB`);
    unpacked.push(bytes);
  };
  return async (bytes) => {
    feed ??= await openFeed(String(encoding || "identity").toLowerCase(), take);
    await feed(bytes);
    return Buffer.concat(unpacked.splice(0));
  };
}
