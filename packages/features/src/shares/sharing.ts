// An entry of its own: all that takes a session out or brings one in. It loads at first use.
import type { ImportReport } from "@coppice/protocol";
import type { RunReports, Sink } from "@coppice/runs";
import { type DisclosureParts, Disclosures } from "../disclosure/disclosures.ts";
import { packBundle } from "../exports/bundles.ts";
import { Exports } from "../exports/exports.ts";
import type { ImportParts } from "../imports/bundle-import.ts";
import { Imports } from "../imports/imports.ts";
import type { UploadDrafts } from "../uploads/drafts.ts";
import { maskedSink } from "./masked-sink.ts";
import { SharedFiles } from "./shared-files.ts";
import { SharedViews, type ViewParts } from "./shared-views.ts";

export type { ExportFile } from "../exports/exports.ts";

type SharingParts = DisclosureParts & ViewParts & ImportParts & { reports: RunReports; drafts: UploadDrafts };

export interface Sharing {
  imports: Imports;
  exports: Exports;
  views: SharedViews;
  files: SharedFiles;
  maskedSink(sink: Sink, after: ReadonlyMap<string, number>): Sink;
  /** Gives the owner a session of their own, with what a link shows of this one. */
  copy(sessionId: string, owner: string | undefined): Promise<ImportReport>;
}

export function createSharing(given: SharingParts): Sharing {
  const disclosures = new Disclosures(given);
  const parts = { ...given, disclosures };
  const imports = new Imports(parts);
  return {
    imports,
    exports: new Exports(parts),
    views: new SharedViews(parts, disclosures),
    files: new SharedFiles(parts, disclosures),
    maskedSink: (sink, after) => maskedSink(sink, disclosures, after),
    copy: (sessionId, owner) =>
      packBundle(parts, sessionId, "reader", ({ bytes }) =>
        imports.importFile({ size: 0, bytes, isCopy: true }, owner),
      ),
  };
}
