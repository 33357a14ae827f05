import { ApiError } from "@coppice/client";
import { KEEP_FILES_ADVICE } from "@coppice/protocol";
import * as z from "zod";
import type { SessionStore } from "../data/session-store.ts";
import { storeBySession } from "../data/stored.ts";
import { askToKeepFiles } from "./open-dialog.ts";

const Choice = z.object({ leafId: z.string().nullish(), files: z.enum(["keep", "restore"]).optional() });
type Choice = z.infer<typeof Choice>;

/** What the next run is to do with the files. It holds only at the leaf where the user chose it. */
export const filesChoices = storeBySession<Choice>("files", Choice, {});

export function chosenFiles({ sessionId, state }: SessionStore): Choice["files"] {
  const { leafId, files } = filesChoices.get(sessionId);
  return leafId === state.getState().leafId ? files : undefined;
}

/** Starts a run with the user's choice. If its files cannot be brought, asks whether to go on without them. */
export async function withFilesChoice<Started>(
  store: SessionStore,
  start: (files: Choice["files"]) => Promise<Started>,
  files = chosenFiles(store),
): Promise<Started> {
  const started = await start(files).catch(async (error: unknown) => {
    if (!(error instanceof ApiError && error.code === "no_checkpoint")) throw error;
    const reason = error.message.replace(KEEP_FILES_ADVICE, "").trim();
    if (await askToKeepFiles(reason)) return start("keep");
    throw new Error(reason, { cause: error });
  });
  filesChoices.update(store.sessionId, () => ({}));
  return started;
}
