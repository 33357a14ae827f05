import type { KeptCase, NewExperiment, TreeNode } from "@coppice/protocol";
import { create } from "zustand";

type OverlayName =
  | "palette"
  | "connect"
  | "forks"
  | "rerun"
  | "experiment"
  | "explain"
  | "memory"
  | "machines"
  | "import"
  | "export"
  | "share"
  | "shortcuts";

/** The dialog that the shell shows over the page, if any. */
export const useOverlay = create<{ name?: OverlayName }>(() => ({}));

/** Kept outside the palette, since the user may type before its code has come. */
export const usePaletteSearch = create<string>(() => "");

export function showOverlay(name: OverlayName | undefined): void {
  if (name === "palette") usePaletteSearch.setState("");
  useOverlay.setState({ name });
}

export const useForkOrigin = create<{ node?: TreeNode }>(() => ({}));

/** Opens "Try several": in place of a user's message, after any other node, or with no node for the draft. */
export function trySeveral(node?: TreeNode): void {
  useForkOrigin.setState({ node });
  showOverlay("forks");
}

export const useRerunOrigin = create(() => ({ entryId: "" }));

export function rerunFrom(entryId: string): void {
  useRerunOrigin.setState({ entryId });
  showOverlay("rerun");
}

/** What the experiments' dialog is for. An `entryId` or a `runId` is of the open session. */
export type ExperimentRequest =
  | { kind: "new"; spec?: NewExperiment; kept?: KeptCase }
  | { kind: "test" | "keep"; entryId: string }
  | { kind: "bisect"; runId: string };

export const useExperimentRequest = create<ExperimentRequest>(() => ({ kind: "new" }));

export function openExperimentDialog(request: ExperimentRequest): void {
  useExperimentRequest.setState(request, true);
  showOverlay("experiment");
}

/** Opens the form for a new experiment whose case tries this entry again. */
export function testEntry(entryId: string): void {
  openExperimentDialog({ kind: "test", entryId });
}

export function bisectRun(runId: string): void {
  openExperimentDialog({ kind: "bisect", runId });
}

export const useShareOrigin = create<{ entryId?: string }>(() => ({}));

/** With an entry, the link opens there. */
export function openSharing(entryId?: string): void {
  useShareOrigin.setState({ entryId });
  showOverlay("share");
}

export const useExplainOrigin = create(() => ({ runId: "" }));

export function explainRun(runId: string): void {
  useExplainOrigin.setState({ runId });
  showOverlay("explain");
}

export const useMemoryRequest = create<{ id?: string }>(() => ({}));

/** With an id, that memory is opened for editing. */
export function openMemory(id?: string): void {
  useMemoryRequest.setState({ id });
  showOverlay("memory");
}

interface ImportRequest {
  files: readonly File[];
  /** Set if the files may have been meant as uploads to the workspace, so that the user is asked first. */
  upload?: () => void;
}

export const useImportRequest = create<ImportRequest>(() => ({ files: [] }));

export function openImport(request: ImportRequest = { files: [] }): void {
  useImportRequest.setState(request, true);
  showOverlay("import");
}

export interface RequestRef {
  runId: string;
  requestId: string;
}

export const useInspection = create<{ request?: RequestRef }>(() => ({}));

/** Opens the inspector on a request of the path shown, or closes it. */
export function inspectRequest(request: RequestRef | undefined): void {
  useInspection.setState({ request });
}

/** The latest failure that has no place of its own on the page. */
export const useToast = create<{ toast?: { message: string } }>(() => ({}));

export function showToast(message: string): void {
  useToast.setState({ toast: { message } });
}

export function reportLoadFailure(): void {
  showToast("That part of the page could not be loaded. Reload the page and try again.");
}

export function dismissToast(): void {
  useToast.setState({ toast: undefined });
}
