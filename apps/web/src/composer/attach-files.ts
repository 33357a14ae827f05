import { IMAGE_TYPES } from "@coppice/protocol";
import { attachImages } from "./images.ts";

/** Images go with the message. Other files go into the workspace, and the message names them. Gives the refusals. */
export async function attachFiles(sessionId: string | undefined, files: readonly File[]): Promise<string[]> {
  const images = files.filter((file) => IMAGE_TYPES.some((type) => type === file.type));
  const others = files.filter((file) => !images.includes(file));
  // First, since an upload may make the session and move the draft to it.
  const refusals = await attachImages(sessionId, images);
  if (others.length) {
    await import("./upload-or-import.ts").then(
      ({ uploadOrImport }) => uploadOrImport(others),
      () => refusals.push("Cannot reach the Coppice server."),
    );
  }
  return refusals;
}
