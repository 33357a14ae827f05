import { CoppiceError, type RunRequest } from "@coppice/protocol";
import type { Services } from "../services.ts";
import type { OpenSession } from "../sessions/open-session.ts";
import type { FileKeeper } from "./file-keeper.ts";
import { laterState, restore } from "./restore.ts";
import { RunCheckpoints } from "./run-checkpoints.ts";

/** Gets the workspace ready for a run from `parentId`, and takes the run's first checkpoint. */
export async function prepareFiles(
  services: Services,
  session: OpenSession,
  keeper: FileKeeper,
  parentId: string | null,
  wish: RunRequest["files"],
): Promise<RunCheckpoints> {
  const { files, header } = session.state;
  const mode = wish ?? (header.workspace === undefined ? "restore" : "keep");
  if (mode === "restore" && files.anchorOf(parentId) !== files.standsAt && files.latestAt(parentId)) {
    await restore(services, session, keeper, { entryId: parentId }).catch((error: unknown) => {
      if (!(error instanceof CoppiceError && error.code === "no_checkpoint")) throw error;
      throw new CoppiceError(error.code, `${error.message} To go on with the files as they are, choose files: "keep".`);
    });
  }
  const first = await keeper.snapshot();
  const later = laterState(files, first);
  if (later.length) await session.append(...later);
  return new RunCheckpoints(keeper, first);
}
