import { posix } from "node:path";
import { pipeline } from "node:stream/promises";
import type { OpenFile } from "@coppice/machine";
import {
  artifactKindOf,
  type checkpointRoutes,
  type fileRoutes,
  systemCodeOf,
  type tableRoutes,
} from "@coppice/protocol";
import { withUpload } from "../body.ts";
import { confiningHeaders, sendFramed } from "../files/confinement.ts";
import { MAX_REPORT_BYTES, withChartLibrary } from "../files/offline-report.ts";
import type { Parts } from "../parts.ts";
import type { Call, HandlersOf } from "../router.ts";
import { whenReaderLeaves } from "../sse.ts";

export function unlessReaderLeft(error: unknown): void {
  if (systemCodeOf(error) !== "ERR_STREAM_PREMATURE_CLOSE") throw error;
}

/** Closes the file. */
export async function sendFile(
  file: OpenFile,
  { path, query: { download, at }, request, response }: Call<"readFile">,
  pageFolder: string,
): Promise<unknown> {
  const isReport = artifactKindOf(path) === "report";
  const { size } = file;
  try {
    if (isReport && !download && request.get("Sec-Fetch-Dest") === "document") return sendFramed(response, path, at);
    const canEmbed = isReport && download && size <= MAX_REPORT_BYTES;
    const whole = canEmbed ? await withChartLibrary(await file.read(0, size), pageFolder) : undefined;
    if (download) response.attachment(posix.basename(path));
    response.type(posix.extname(path) || "txt").set({
      "Content-Length": String(whole?.length ?? size),
      ...confiningHeaders(request, isReport),
    });
    if (whole || !size || request.method === "HEAD") return response.end(whole);
    return await pipeline(file.chunks(size), response).catch(unlessReaderLeft);
  } finally {
    await file.close();
  }
}

export function fileHandlers(
  { files, uploads, checkpoints }: Pick<Parts, "files" | "uploads" | "checkpoints">,
  pageFolder: string,
): HandlersOf<typeof fileRoutes & typeof checkpointRoutes & typeof tableRoutes> {
  return {
    listFiles: ({ id, query }) => files.list(id, query.at),
    listStartingFiles: ({ caller }) => files.listStarting(caller.owner),
    uploadFile: ({ id, path, request }) => withUpload(request, (file) => uploads.store(id, { path, ...file })),
    readFile: async (call) => sendFile(await files.open(call.id, call.path, call.query.at), call, pageFolder),
    restore: ({ id, body }) => checkpoints.restore(id, body),
    disk: ({ id }) => checkpoints.disk(id),
    diff: async ({ id, query }) => ({ files: await checkpoints.diff(id, query) }),
    async patch({ id, query, response }) {
      const patch = await checkpoints.patch(id, query);
      response.attachment(`${id}.patch`).type("text/plain").send(patch);
    },
    diskUse: () => checkpoints.diskUse(),
    collectGarbage: () => checkpoints.collectGarbage(),
    previewTable: ({ id, query: { limit = 100, ...query }, response }) =>
      files.previewTable(id, { ...query, rows: limit }, whenReaderLeaves(response)),
  };
}
