import { pipeline } from "node:stream/promises";
import type { exportRoutes, importRoutes } from "@coppice/protocol";
import { withUpload } from "../body.ts";
import type { Parts } from "../parts.ts";
import type { HandlersOf } from "../router.ts";
import { unlessReaderLeft } from "./files.ts";

export function transferHandlers({
  imports,
  exports,
}: Pick<Parts, "imports" | "exports">): HandlersOf<typeof exportRoutes & typeof importRoutes> {
  return {
    async exportSession({ id, query, response }) {
      const { name, mediaType, text } = await exports.fileOf(id, query.format, query.leafId);
      response.attachment(name).set({
        "Content-Type": `${mediaType}; charset=utf-8`,
        "Content-Security-Policy": "sandbox",
        "Cross-Origin-Resource-Policy": "same-origin",
      });
      await pipeline(text, response).catch(unlessReaderLeft);
    },
    importSessions: ({ query: { name }, request, caller }) =>
      withUpload(request, (file) => imports.importFile({ name, ...file }, caller.owner)),
  };
}
