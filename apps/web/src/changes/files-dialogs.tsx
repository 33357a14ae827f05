import { type ReactElement, useEffect } from "react";
import { lazyModule } from "../content/lazy-module.ts";
import { closeFilesDialog, useFilesDialog } from "./open-dialog.ts";

const useRestoreDialog = lazyModule(() => import("./restore-dialog.tsx"));

export function FilesDialogs(): ReactElement | undefined {
  const { goal } = useFilesDialog();
  const restore = useRestoreDialog(Boolean(goal));
  // What it names belongs to this session.
  useEffect(() => closeFilesDialog, []);
  return goal && restore && <restore.RestoreDialog goal={goal} onClose={closeFilesDialog} />;
}
