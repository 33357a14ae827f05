import { join } from "node:path";
import { isZstd, recognise, unpackZstd } from "@coppice/formats";
import { BundleReader } from "@coppice/formats/bundle";
import type { ImportReport } from "@coppice/protocol";
import { receive, refuseIfTooLarge, type UploadDrafts } from "../uploads/drafts.ts";
import { BundleImport, type ImportParts } from "./bundle-import.ts";
import { FileImport } from "./file-import.ts";

const ADVICE = "Split it, and import the parts.";

interface IncomingFile {
  name?: string;
  /** The size that the sender announced, or 0 if unknown. */
  size: number;
  bytes: AsyncIterable<Uint8Array>;
  /** A bundle makes a new session even if it has been imported before. */
  isCopy?: boolean;
}

/** Makes sessions of files from Coppice and other tools. */
export class Imports {
  constructor(private readonly parts: ImportParts & { drafts: UploadDrafts }) {}

  async importFile({ name, size, bytes, isCopy }: IncomingFile, owner?: string): Promise<ImportReport> {
    const { store, queue, sessions, drafts, machine } = this.parts;
    const own = { owner, machine: machine.nameFor?.(undefined) };
    // Two imports of one conversation must not both find that it is new.
    const lock = `imports ${owner}`;
    refuseIfTooLarge(size, ADVICE);
    return drafts.inFolder(async (folder) => {
      const subject = name ? `"${name.slice(0, 200)}"` : "The file";
      const received = join(folder, "import");
      await receive(bytes, received, { advice: ADVICE, sync: false });
      const path = (await isZstd(received)) ? join(folder, "unpacked") : received;
      if (path !== received) await receive(unpackZstd(received, subject), path, { advice: ADVICE, sync: false });
      const bundle = await BundleReader.open(path, folder);
      if (bundle) {
        const key = isCopy ? undefined : `import:bundle:${bundle.fingerprint}`;
        return queue
          .exclusively(lock, (_lost, hold) =>
            new BundleImport(this.parts, bundle, { ...own, key }, isCopy ? undefined : hold).run(),
          )
          .finally(() => bundle.close());
      }
      const format = await recognise(path, subject);
      return new FileImport(store, queue, sessions, format, own).run(path, lock);
    });
  }
}
