import { create } from "zustand";

/** An entry whose files to bring (`null` is before the first message), or a restore to take back. */
export type RestoreGoal = { entryId: string | null } | { undo: string };

/** Two entries. Without `from`, since the path to `to` began. */
export interface Span {
  from?: string;
  to: string;
}

/** A run that was refused since its files cannot be brought. */
export interface Refusal {
  reason: string;
  answer(goesOn: boolean): void;
}

export const useFilesDialog = create<{ goal?: RestoreGoal; span?: Span; refusal?: Refusal }>(() => ({}));

/** Previews what bringing an entry's files would do. Nothing changes until the user confirms. */
export function openRestore(entryId: string | null): void {
  useFilesDialog.setState({ goal: { entryId } }, true);
}

export function openUndo(restoreId: string): void {
  useFilesDialog.setState({ goal: { undo: restoreId } }, true);
}

export function openDiff(span: Span): void {
  useFilesDialog.setState({ span }, true);
}

export function askToKeepFiles(reason: string): Promise<boolean> {
  return new Promise((answer) => useFilesDialog.setState({ refusal: { reason, answer } }, true));
}

export function closeFilesDialog(): void {
  useFilesDialog.getState().refusal?.answer(false);
  useFilesDialog.setState({}, true);
}
