import { join } from "node:path";
import { isZstd, recognise, unpackZstd } from "@coppice/formats";
import type { ImportReport } from "@coppice/protocol";
import type { RunQueue, Sessions } from "@coppice/runs";
import type { Store } from "@coppice/store";
import { receive, refuseIfTooLarge, type UploadDrafts } from "../uploads/drafts.ts";
import { FileImport } from "./file-import.ts";

const ADVICE = "Split it, and import the parts.";

interface IncomingFile {
  name?: string;
  /** As announced. 0 if unknown. */
  size: number;
  bytes: AsyncIterable<Uint8Array>;
}

/** Makes sessions of files from Coppice and other tools. */
export class Imports {
  constructor(
    private readonly store: Store,
    private readonly queue: RunQueue,
    private readonly sessions: Sessions,
    private readonly drafts: UploadDrafts,
  ) {}

  async importFile({ name, size, bytes }: IncomingFile, owner?: string): Promise<ImportReport> {
    refuseIfTooLarge(size, ADVICE);
    return this.drafts.inFolder(async (folder) => {
      const subject = name ? `"${name.slice(0, 200)}"` : "The file";
      const received = join(folder, "import");
      await receive(bytes, received, { advice: ADVICE, sync: false });
      const path = (await isZstd(received)) ? join(folder, "unpacked") : received;
      if (path !== received) await receive(unpackZstd(received, subject), path, { advice: ADVICE, sync: false });
      const format = await recognise(path, subject);
      // Two imports of one conversation must not both find that it is new.
      return this.queue.exclusively(`imports ${owner}`, () =>
        new FileImport(this.store, this.queue, this.sessions, format, owner).run(path),
      );
    });
  }
}
