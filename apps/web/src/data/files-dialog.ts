import type { PastRestore } from "@coppice/protocol";
import { create } from "zustand";
import { isSessionOpen } from "./navigation.ts";

/** What came of a preview: the files were restored, all or some, or left as they are. */
export type RestoreOutcome = "restored" | "partly" | "kept";

/** What a preview is for. An `entryId` of `null` is before the first message. */
export type RestorePurpose =
  { is: "restore" | "pick" | "run"; entryId: string | null } | { is: "undo"; restore: PastRestore };

export interface RestorePreview {
  purpose: RestorePurpose;
  /** With no outcome, the user cancelled. */
  answer?(outcome?: RestoreOutcome): void;
}

/** The two entries whose files are compared. `from` defaults to the start of the path to `to`. */
export interface DiffRange {
  from?: string;
  to: string;
  /** Includes what was changed outside a run after `to`. */
  later?: boolean;
}

/** A run that the server refused because its files cannot be restored. */
export interface Refusal {
  reason: string;
  answer(goesOn: boolean): void;
}

interface OpenDialog {
  preview?: RestorePreview;
  range?: DiffRange;
  refusal?: Refusal;
}

export const useFilesDialog = create<OpenDialog>(() => ({}));

/** Replaces the open dialog. A caller that still awaits the old one's answer gets a cancel. */
function show(dialog: OpenDialog): void {
  const { preview, refusal } = useFilesDialog.getState();
  preview?.answer?.();
  refusal?.answer(false);
  useFilesDialog.setState(dialog, true);
}

/** Previews a restore of an entry's files. Nothing changes until the user confirms. */
export function openRestore(entryId: string | null): void {
  show({ preview: { purpose: { is: "restore", entryId } } });
}

export function openUndo(restore: PastRestore): void {
  show({ preview: { purpose: { is: "undo", restore } } });
}

/** The dialogs act on the open session, so a question for one that the user has left counts as cancelled. */
export async function askToRestore(
  is: "pick" | "run",
  sessionId: string,
  entryId: string | null,
): Promise<RestoreOutcome | undefined> {
  if (!isSessionOpen(sessionId)) return undefined;
  return new Promise((answer) => show({ preview: { purpose: { is, entryId }, answer } }));
}

export function openDiff(range: DiffRange): void {
  show({ range });
}

export async function askToKeepFiles(sessionId: string | undefined, reason: string): Promise<boolean> {
  if (!isSessionOpen(sessionId)) return false;
  return new Promise((answer) => show({ refusal: { reason, answer } }));
}

export function closeFilesDialog(): void {
  show({});
}
