// A separate entry point for exports, imports and shares, so that they load at first use.
import { CoppiceError, type ImportReport } from "@coppice/protocol";
import type { RunReports, Sink } from "@coppice/runs";
import { type DisclosureParts, Disclosures } from "../disclosure/disclosures.ts";
import { packBundle } from "../exports/bundles.ts";
import { type ExportFile, type ExportOrder, Exports } from "../exports/exports.ts";
import type { ImportParts } from "../imports/bundle-import.ts";
import { Imports } from "../imports/imports.ts";
import type { UploadDrafts } from "../uploads/drafts.ts";
import { maskedSink } from "./masked-sink.ts";
import { SharedFiles } from "./shared-files.ts";
import { SharedViews, type ViewParts } from "./shared-views.ts";

export type { ExportFile } from "../exports/exports.ts";

/** Concurrent exports per session. Each holds the whole session in memory, and anyone with the link can start one. */
const MOST_READERS_EXPORTS = 5;

type SharingParts = DisclosureParts & ViewParts & ImportParts & { reports: RunReports; drafts: UploadDrafts };

export interface Sharing {
  imports: Imports;
  exports: Exports;
  views: SharedViews;
  files: SharedFiles;
  maskedSink(sink: Sink, after: ReadonlyMap<string, number>): Sink;
  exportForReader(
    sessionId: string,
    order: Omit<ExportOrder, "recipient">,
    use: (file: ExportFile) => Promise<void>,
  ): Promise<void>;
  /** Gives the owner a session of their own, with what a link shows of this one. */
  copy(sessionId: string, owner: string | undefined): Promise<ImportReport>;
}

export function createSharing(given: SharingParts): Sharing {
  const disclosures = new Disclosures(given);
  const parts = { ...given, disclosures };
  const imports = new Imports(parts);
  const exports = new Exports(parts);
  const underWay = new Set<{ sessionId: string }>();

  function ifRoom<Result>(sessionId: string, work: () => Promise<Result>): Promise<Result> {
    if ([...underWay].filter((each) => each.sessionId === sessionId).length >= MOST_READERS_EXPORTS) {
      const message = `${MOST_READERS_EXPORTS} exports of this session are under way. Try again when one has ended.`;
      throw new CoppiceError("too_many_exports", message);
    }
    const place = { sessionId };
    underWay.add(place);
    return work().finally(() => underWay.delete(place));
  }

  return {
    imports,
    exports,
    exportForReader: (sessionId, order, use) =>
      ifRoom(sessionId, () => exports.withFile(sessionId, { ...order, recipient: "reader" }, use)),
    views: new SharedViews(parts, disclosures),
    files: new SharedFiles(parts, disclosures),
    maskedSink: (sink, after) => maskedSink(sink, disclosures, after),
    copy: (sessionId, owner) =>
      ifRoom(sessionId, () =>
        packBundle(parts, sessionId, "reader", ({ bytes }) =>
          imports.importFile({ size: 0, bytes, isCopy: true }, owner),
        ),
      ),
  };
}
