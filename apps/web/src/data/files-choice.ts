import { hasCode, KEEP_FILES_ADVICE, type RestoreResponse, type RunRequest } from "@coppice/protocol";
import * as z from "zod";
import { client, UserCancelled } from "./api.ts";
import { askToKeepFiles, askToRestore, type RestoreOutcome } from "./files-dialog.ts";
import type { SessionStore } from "./session-store.ts";
import { storeBySession } from "./store-by-session.ts";

const Choice = z.object({ leafId: z.string().nullish(), files: z.enum(["keep", "restore"]).optional() });
type Choice = z.infer<typeof Choice>;
type Files = Choice["files"];

/** What the next run is to do with the files. It holds only at the leaf where the user chose it. */
export const filesChoices = storeBySession<Choice>("files", Choice, {});

export function chosenFiles({ sessionId, state }: SessionStore): Files {
  const { leafId, files } = filesChoices.get(sessionId);
  return leafId === state.getState().leafId ? files : undefined;
}

export function planRestore(id: string, entryId: string | null): Promise<RestoreResponse> {
  return client.call("restore", { id, body: { entryId, dryRun: true } });
}

/** Restores as planned. If that would undo the user's own edits, or the plan is out of date, it asks first. */
export async function restoreOrAsk(
  is: "pick" | "run",
  id: string,
  entryId: string | null,
  { files }: RestoreResponse,
): Promise<RestoreOutcome | undefined> {
  if (files.some(({ changedBy }) => changedBy === "user")) return askToRestore(is, id, entryId);
  try {
    await client.call("restore", { id, body: { entryId, expect: files.map(({ version }) => version) } });
    return "restored";
  } catch (error) {
    if (!hasCode(error, "files_changed")) throw error;
    return askToRestore(is, id, entryId);
  }
}

/** The node whose files an entry has: its own, or for a branch summary, which changes none, its parent's. */
function filesOwnerOf(store: SessionStore, id: string | null): string | null {
  const node = store.state.getState().tree.current.nodes.get(id ?? "");
  return node?.kind === "branch_summary" ? filesOwnerOf(store, node.parentId) : id;
}

/** Restores the files before a run, asking the user where needed. Returns the `files` to send with the run. */
async function prepareFiles(store: SessionStore, parentId: string | null | undefined, choice: Files): Promise<Files> {
  const { sessionId: id } = store;
  // "keep" was chosen for the leaf, so it does not apply to a run from another node.
  const isFromLeaf = parentId === undefined;
  if (!id || (isFromLeaf && choice === "keep")) return choice;
  const { workspace, leafId, files } = await client.call("sessionOverview", { id });
  const entryId = isFromLeaf ? leafId : parentId;
  const restores = choice ? choice === "restore" : workspace === undefined;
  if (isFromLeaf && !restores) return choice;
  if (choice !== "restore" && files.standsAt === filesOwnerOf(store, entryId)) return choice;

  const plan = await planRestore(id, entryId).catch((error: unknown) => {
    // Ignore a missing checkpoint here: the server decides whether the run can go ahead without it.
    if (!hasCode(error, "no_checkpoint")) throw error;
  });
  if (!plan) return choice;
  if (plan.files.every(({ isByHandOnly }) => isByHandOnly && !restores)) return "keep";
  if (await (restores ? restoreOrAsk("run", id, entryId, plan) : askToRestore("run", id, entryId))) return "keep";
  throw new UserCancelled();
}

/**
 * Starts a run from `parentId`, or the leaf, with the right files on disk. The user is asked before their own edits
 * are undone, before the run uses another branch's files, and when the files cannot be restored.
 */
export async function withFilesChoice<Started>(
  store: SessionStore,
  start: (files: Files) => Promise<Started>,
  { parentId, files = chosenFiles(store) }: Pick<RunRequest, "parentId" | "files"> = {},
): Promise<Started> {
  const started = await start(await prepareFiles(store, parentId, files)).catch(async (error: unknown) => {
    if (!hasCode(error, "no_checkpoint")) throw error;
    const reason = error.message.replace(KEEP_FILES_ADVICE, "").trim();
    if (await askToKeepFiles(store.sessionId, reason)) return start("keep");
    throw new Error(reason, { cause: error });
  });
  filesChoices.update(store.sessionId, () => ({}));
  return started;
}
