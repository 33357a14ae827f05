import type { SessionSummary } from "@coppice/protocol";
import type { ReactElement } from "react";
import { create } from "zustand";
import { openSession } from "../data/navigation.ts";
import { openImport, openSharing, showOverlay } from "../data/overlays.ts";
import { useIsAdministrator } from "../data/server-queries.ts";
import { useOverview } from "../data/session-queries.ts";
import { useCommand } from "../ui/commands.ts";
import { lazyModule } from "../ui/lazy-module.ts";

const useDialogs = lazyModule(() => import("./session-dialogs.tsx"));

type SessionDialog = { kind: "folder"; machine?: string } | { kind: "rename" | "delete"; session: SessionSummary };

const useOpenDialog = create<{ dialog?: SessionDialog }>(() => ({}));

export function openSessionDialog(dialog: SessionDialog): void {
  useOpenDialog.setState({ dialog });
}

function close(): void {
  useOpenDialog.setState({ dialog: undefined });
}

/** The commands on sessions and their dialogs, which work with the session list hidden too. */
export function SessionCommands(): ReactElement | undefined {
  const isAdministrator = useIsAdministrator();
  const { dialog } = useOpenDialog();
  const session = useOverview().data;
  useCommand({ id: "session.new", title: "New session", shortcut: "g n", run: () => openSession(undefined) });
  useCommand({
    id: "session.folder",
    title: "New session in a folder",
    enabled: isAdministrator,
    run: () => openSessionDialog({ kind: "folder" }),
  });
  useCommand({
    id: "session.rename",
    title: "Rename this session",
    enabled: Boolean(session),
    run: () => session && openSessionDialog({ kind: "rename", session }),
  });
  useCommand({ id: "session.import", title: "Import sessions", run: () => openImport() });
  useCommand({
    id: "session.export",
    title: "Export this session",
    enabled: Boolean(session),
    run: () => showOverlay("export"),
  });
  useCommand({
    id: "session.share",
    title: "Share this session",
    enabled: Boolean(session && !session.subagent),
    run: () => openSharing(),
  });
  useCommand({
    id: "session.delete",
    title: "Delete this session",
    enabled: Boolean(session && !session.subagent),
    run: () => session && openSessionDialog({ kind: "delete", session }),
  });

  const dialogs = useDialogs(dialog !== undefined);
  if (!dialogs) return undefined;
  const { DeleteDialog, FolderDialog, RenameDialog } = dialogs;
  switch (dialog?.kind) {
    case "folder":
      return <FolderDialog machine={dialog.machine} onClose={close} />;
    case "rename":
      return <RenameDialog session={dialog.session} onClose={close} />;
    case "delete":
      return <DeleteDialog session={dialog.session} onClose={close} />;
    default:
      return undefined;
  }
}
