import { setImmediate as nextTick } from "node:timers/promises";
import { exporters } from "@coppice/formats";
import type { ExportFormat } from "@coppice/protocol";
import { type BundleParts, packBundle, type Recipient } from "./bundles.ts";
import { type ExportedParts, exportedOf } from "./exported.ts";

const BATCH_CHARACTERS = 16_000;
const LONGEST_NAME = 60;

export interface ExportFile {
  name: string;
  mediaType: string;
  /** Sentences on the files that a bundle lacks or masks. */
  leftOut: string[];
  content: AsyncIterable<string | Uint8Array>;
}

export interface ExportOrder {
  format: ExportFormat;
  leafId?: string;
  recipient: Recipient;
}

/** Joins pieces into batches, and lets other sessions' work run between them. */
async function* inBatches(pieces: Iterable<string>): AsyncGenerator<string> {
  let batch = "";
  for (const piece of pieces) {
    batch += piece;
    if (batch.length < BATCH_CHARACTERS) continue;
    yield batch;
    batch = "";
    await nextTick();
  }
  yield batch;
}

/** Only letters, digits and hyphens. The prefix also keeps a title such as "con" from naming a device. */
function fileNameOf(title: string): string {
  const words = title.toLowerCase().match(/[\p{L}\p{M}\p{N}]+/gu) ?? ["session"];
  return `coppice-${[...words.join("-")].slice(0, LONGEST_NAME).join("").replace(/-$/, "")}`;
}

/** Writes sessions in other formats, with their secrets masked. */
export class Exports {
  constructor(private readonly parts: BundleParts & ExportedParts) {}

  /** The file can be read until `use` has ended. */
  async withFile<Result>(
    sessionId: string,
    order: ExportOrder,
    use: (file: ExportFile) => Promise<Result>,
  ): Promise<Result> {
    const { format, recipient } = order;
    if (format === "bundle") {
      return packBundle(this.parts, sessionId, recipient, ({ title, leftOut, bytes }) =>
        use({ name: `${fileNameOf(title)}.zip`, mediaType: "application/zip", leftOut, content: bytes }),
      );
    }
    const { exporter } = await exporters[format]();
    const session = await exportedOf(this.parts, sessionId, { ...order, withDetails: format === "html" });
    return use({
      name: `${fileNameOf(session.title)}.${exporter.extension}`,
      mediaType: `${exporter.mediaType}; charset=utf-8`,
      leftOut: [],
      content: inBatches(exporter.write(session)),
    });
  }
}
