import { lazy, type ReactElement, Suspense } from "react";
import { ErrorBoundary } from "react-error-boundary";
import { openMemory, reportLoadFailure, showOverlay, useOverlay } from "../data/overlays.ts";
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
  return (
    <ErrorBoundary key={name} fallback={null} onError={reportFailure}>
      <Suspense>
        <Overlay onClose={() => showOverlay(undefined)} />
      </Suspense>
    </ErrorBoundary>
  );
}
