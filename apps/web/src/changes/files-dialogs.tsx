import { type ReactElement, useEffect } from "react";
import { closeFilesDialog, openRestore, openUndo, useFilesDialog } from "../data/files-dialog.ts";
import { useIsRunning, useShownLeafId } from "../data/session-context.ts";
import { useOverview } from "../data/session-queries.ts";
import { useCommand } from "../ui/commands.ts";
import { lazyModule } from "../ui/lazy-module.ts";
import { kindOf } from "./files-text.ts";

const useRestoreDialog = lazyModule(() => import("./restore-dialog.tsx"));
const useDiffDialog = lazyModule(() => import("./diff-dialog.tsx"));

function useRestoreCommands(): void {
  const overview = useOverview().data;
  const files = overview?.subagent ? undefined : overview?.files;
  const leafId = useShownLeafId();
  const isIdle = !useIsRunning();
  useCommand({
    id: "files.restore",
    title: "Restore files to here…",
    enabled: isIdle && files !== undefined,
    run: () => openRestore(leafId ?? null),
  });
  useCommand({
    id: "files.undo",
    title: `Undo the last ${kindOf(files?.lastRestore)}…`,
    enabled: isIdle && files?.lastRestore !== undefined,
    run: () => files?.lastRestore && openUndo(files.lastRestore),
  });
}

export function FilesDialogs(): ReactElement {
  const { preview, range, refusal } = useFilesDialog();
  const restoring = useRestoreDialog(Boolean(preview || refusal));
  const diffing = useDiffDialog(Boolean(range));
  useRestoreCommands();
  // Close the dialog on unmount, since what it names belongs to this session.
  useEffect(() => closeFilesDialog, []);
  return (
    <>
      {preview && restoring && <restoring.RestoreDialog preview={preview} onClose={closeFilesDialog} />}
      {range && diffing && <diffing.DiffDialog range={range} onClose={closeFilesDialog} />}
      {refusal && restoring && <restoring.RefusalDialog refusal={refusal} onClose={closeFilesDialog} />}
    </>
  );
}
