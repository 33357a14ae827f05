import type { SessionSummary } from "@coppice/protocol";
import { FolderPlus, Plus, Search } from "lucide-react";
import { type ReactElement, useMemo, useState } from "react";
import { openSession } from "../data/navigation.ts";
import { useSessionList } from "../data/server-queries.ts";
import { Button, IconButton } from "../ui/button.tsx";
import { Logo } from "../ui/logo.tsx";
import { Placeholder } from "../ui/pane.tsx";
import { VirtualList } from "../ui/virtual-list.tsx";
import { DeleteDialog, FolderDialog, RenameDialog } from "./session-dialogs.tsx";
import { SessionItem } from "./session-item.tsx";
import styles from "./sessions-pane.module.css";

type OpenDialog = { kind: "folder" } | { kind: "rename" | "delete"; session: SessionSummary };

export function SessionsPane(): ReactElement {
  const [search, setSearch] = useState("");
  const [dialog, setDialog] = useState<OpenDialog>();
  const { data: sessions, error, hasNextPage, isFetching, fetchNextPage } = useSessionList(search.trim());
  const rows = useMemo(() => sessions?.map((session) => ({ key: session.id, session })), [sessions]);
  const closeDialog = (): void => setDialog(undefined);

  return (
    <nav className={styles.pane} aria-label="Sessions">
      <div className={styles.brand}>
        <Logo /> Coppice
      </div>
      <div className={styles.create}>
        <Button icon={Plus} onClick={() => openSession(undefined)}>
          New session
        </Button>
        <IconButton
          variant="plain"
          icon={FolderPlus}
          label="New session in a folder"
          onClick={() => setDialog({ kind: "folder" })}
        />
      </div>
      <label className={styles.search}>
        <Search />
        <input
          type="search"
          aria-label="Search sessions"
          placeholder="Search"
          maxLength={500}
          value={search}
          onChange={(event) => setSearch(event.target.value)}
        />
      </label>
      {rows?.length ? (
        <VirtualList rows={rows} rowHeight={31} onEndShown={() => hasNextPage && !isFetching && fetchNextPage()}>
          {({ session }) => (
            <SessionItem
              session={session}
              onRename={() => setDialog({ kind: "rename", session })}
              onDelete={() => setDialog({ kind: "delete", session })}
            />
          )}
        </VirtualList>
      ) : (
        <Placeholder error={error}>{rows && (search.trim() ? "No session matches." : "No sessions yet.")}</Placeholder>
      )}
      {dialog?.kind === "folder" && <FolderDialog onClose={closeDialog} />}
      {dialog?.kind === "rename" && <RenameDialog session={dialog.session} onClose={closeDialog} />}
      {dialog?.kind === "delete" && <DeleteDialog session={dialog.session} onClose={closeDialog} />}
    </nav>
  );
}
