import { pipeline } from "node:stream/promises";
import type { ExportFile } from "@coppice/features/sharing";
import { type exportRoutes, type importRoutes, LEFT_OUT_HEADER } from "@coppice/protocol";
import type { Response } from "express";
import { withUpload } from "../body.ts";
import type { Parts } from "../parts.ts";
import type { HandlersOf } from "../router.ts";
import { unlessReaderLeft } from "./files.ts";

/** A proxy refuses long headers. The bundle's manifest has all of it. */
const LONGEST_NOTES = 2500;

export async function sendExport({ name, mediaType, leftOut, content }: ExportFile, response: Response): Promise<void> {
  response.attachment(name).set({
    "Content-Type": mediaType,
    "Content-Security-Policy": "sandbox",
    "Cross-Origin-Resource-Policy": "same-origin",
  });
  const notes = new URLSearchParams(leftOut.map((note): [string, string] => ["note", note])).toString();
  if (notes) response.set(LEFT_OUT_HEADER, notes.slice(0, LONGEST_NOTES));
  await pipeline(content, response).catch(unlessReaderLeft);
}

export function transferHandlers({
  sharing,
}: Pick<Parts, "sharing">): HandlersOf<typeof exportRoutes & typeof importRoutes> {
  return {
    exportSession: async ({ id, query, response }) =>
      (await sharing()).exports.withFile(id, { ...query, recipient: "owner" }, (file) => sendExport(file, response)),
    importSessions: ({ query: { name }, request, caller }) =>
      withUpload(request, async (file) => (await sharing()).imports.importFile({ name, ...file }, caller.owner)),
  };
}
