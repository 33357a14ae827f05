import { createHash } from "node:crypto";
import { type PassThrough, Readable } from "node:stream";
import { inSlices } from "@coppice/session/slices";
import { ZipFile } from "yazl";
import type { Manifest, SessionPart } from "./layout.ts";
import { BUNDLE_VERSION, MANIFEST, objectName, SESSION_PARTS, sessionPartName } from "./layout.ts";

const LINES_AT_ONCE = 200;

export interface BundleContents {
  /** Each part gives its lines in batches. */
  sessions: Record<SessionPart, () => AsyncIterable<readonly object[]>>[];
  /** By hash. */
  objects: ReadonlyMap<string, () => AsyncIterable<Uint8Array>>;
  leftOut: string[];
}

/** The zip's bytes. A part is read only when its turn has come, and at the reader's pace. */
export async function* writeBundle({ sessions, objects, leftOut }: BundleContents): AsyncGenerator<Uint8Array> {
  const zip = new ZipFile();
  const output = zip.outputStream as PassThrough;
  const manifest: Manifest = { version: BUNDLE_VERSION, sessions: sessions.length, leftOut, sha256: {} };
  let source: Readable | undefined;
  const add = (name: string, read: () => AsyncIterable<Uint8Array | string> | string[]): void =>
    zip.addReadStreamLazy(name, (give) => {
      source = Readable.from(read(), { objectMode: false }).on("error", (error) => output.destroy(error));
      give(null, source);
    });
  async function* linesOf(name: string, batches: AsyncIterable<readonly object[]>): AsyncGenerator<string> {
    const hash = createHash("sha256");
    for await (const batch of batches) {
      for await (const slice of inSlices(batch, LINES_AT_ONCE)) {
        const text = slice.map((line) => `${JSON.stringify(line)}\n`).join("");
        hash.update(text);
        yield text;
      }
    }
    manifest.sha256[name] = hash.digest("hex");
  }

  for (const [index, session] of sessions.entries()) {
    for (const part of SESSION_PARTS) {
      const name = sessionPartName(index, part);
      add(name, () => linesOf(name, session[part]()));
    }
  }
  for (const [hash, read] of objects) add(objectName(hash), read);
  add(MANIFEST, () => [JSON.stringify(manifest, null, 2)]);
  zip.end();
  try {
    yield* output;
  } finally {
    source?.destroy();
  }
}
