import { create } from "zustand";
import { showOverlay } from "../data/overlay.ts";

interface ImportRequest {
  files: readonly File[];
  /** Given where the files may have been meant for the workspace, so that the user is asked first. */
  upload?: () => void;
}

export const useImportRequest = create<ImportRequest>(() => ({ files: [] }));

export function openImport(request: ImportRequest = { files: [] }): void {
  useImportRequest.setState(request, true);
  showOverlay("import");
}
