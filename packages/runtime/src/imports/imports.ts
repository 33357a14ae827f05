import { join } from "node:path";
import type { ImportReport } from "@coppice/protocol";
import { recognise } from "@coppice/store";
import { receive, refuseIfTooLarge, type UploadDrafts } from "../files/upload-drafts.ts";

export interface IncomingFile {
  name?: string;
  size: number;
  bytes: AsyncIterable<Uint8Array>;
}

export class Imports {
  constructor(private readonly drafts: UploadDrafts) {}

  async importFile({ name = "The file", size, bytes }: IncomingFile): Promise<ImportReport> {
    refuseIfTooLarge(size);
    return this.drafts.inFolder(async (folder) => {
      const path = join(folder, "import");
      await receive(bytes, path);
      const format = await recognise(path, name);
      const counts = { imported: 0, unchanged: 0, skipped: 0, failed: 0 };
      return { format: format.name, sessions: [], warnings: [], counts };
    });
  }
}
