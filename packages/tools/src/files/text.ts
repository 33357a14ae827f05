import { pipeline, type Readable } from "node:stream";

/** Bytes as text, piece by piece. A byte-order mark wins over `encoding`, and is left out. */
export async function* textOf(bytes: Readable, encoding = "utf-8"): AsyncGenerator<string> {
  const { DecodeStream } = await import("encoding-sniffer");
  // A failure of either stream reaches the reader.
  yield* pipeline(bytes, new DecodeStream({ transportLayerEncodingLabel: encoding }), () => undefined);
}
