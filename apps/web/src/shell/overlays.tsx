import { lazy, type ReactElement, Suspense, useEffect } from "react";
import { ErrorBoundary } from "react-error-boundary";
import { openMemory, reportLoadFailure, showOverlay, useOverlay, usePaletteSearch } from "../data/overlays.ts";
import { useIsAdministrator } from "../data/server-queries.ts";
import { useCommand } from "../ui/commands.ts";

const OVERLAYS = {
  palette: lazy(async () => ({ default: (await import("./palette.tsx")).Palette })),
  connect: lazy(async () => ({ default: (await import("../models/connect-dialog.tsx")).ConnectDialog })),
  forks: lazy(async () => ({ default: (await import("../forks/try-dialog.tsx")).TryDialog })),
  rerun: lazy(async () => ({ default: (await import("../recording/rerun-dialog.tsx")).RerunDialog })),
  experiment: lazy(async () => ({ default: (await import("../experiments/dialogs.tsx")).ExperimentDialog })),
  explain: lazy(async () => ({ default: (await import("../chat/explain-dialog.tsx")).ExplainDialog })),
  memory: lazy(async () => ({ default: (await import("../memory/memory-dialog.tsx")).MemoryDialog })),
  machines: lazy(async () => ({ default: (await import("../machines/machines-dialog.tsx")).MachinesDialog })),
  import: lazy(async () => ({ default: (await import("../import-export/import-dialog.tsx")).ImportDialog })),
  export: lazy(async () => ({ default: (await import("../import-export/export-dialog.tsx")).ExportDialog })),
  share: lazy(async () => ({ default: (await import("../sharing/share-dialog.tsx")).ShareDialog })),
  shortcuts: lazy(async () => ({ default: (await import("./shortcut-sheet.tsx")).ShortcutSheet })),
};

function reportFailure(): void {
  showOverlay(undefined);
  reportLoadFailure();
}

function typeAhead(event: KeyboardEvent): void {
  const { key, ctrlKey, metaKey } = event;
  if (ctrlKey || metaKey) return;
  if (key === "Escape") showOverlay(undefined);
  else if (key === "Backspace") usePaletteSearch.setState((text) => text.slice(0, -1));
  else if (key.length === 1) usePaletteSearch.setState((text) => text + key);
  else if (key !== "Enter") return;
  event.preventDefault();
  event.stopPropagation();
}

/** Takes the palette's keys while it loads. In the message box, Enter would send them to the model. */
function TypeAhead(): null {
  useEffect(() => {
    addEventListener("keydown", typeAhead, true);
    return () => removeEventListener("keydown", typeAhead, true);
  }, []);
  return null;
}

export function Overlays(): ReactElement | null {
  const isAdministrator = useIsAdministrator();
  const { name } = useOverlay();
  useCommand({ id: "palette", title: "Command palette", shortcut: "$mod+k", run: () => showOverlay("palette") });
  useCommand({
    id: "shortcuts",
    title: "Keyboard shortcuts",
    shortcut: "[Shift]+?",
    run: () => showOverlay("shortcuts"),
  });
  useCommand({ id: "connect", title: "Connect a model", enabled: isAdministrator, run: () => showOverlay("connect") });
  useCommand({ id: "memory", title: "Memory: read, edit and search it", run: () => openMemory() });
  useCommand({
    id: "machines",
    title: "Machines: work over SSH or in Daytona",
    enabled: isAdministrator,
    run: () => showOverlay("machines"),
  });
  if (!name) return null;
  const Overlay = OVERLAYS[name];
  // A dialog's request may be answered after the user has closed it and opened another.
  const close = (): void => {
    if (useOverlay.getState().name === name) showOverlay(undefined);
  };
  return (
    <ErrorBoundary key={name} fallback={null} onError={reportFailure}>
      <Suspense fallback={name === "palette" && <TypeAhead />}>
        <Overlay onClose={close} />
      </Suspense>
    </ErrorBoundary>
  );
}
