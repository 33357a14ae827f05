import { FolderPlus, Import, Plus, Search } from "lucide-react";
import { type ReactElement, useMemo, useState } from "react";
import { openSession } from "../data/navigation.ts";
import { useSessionList } from "../data/server-queries.ts";
import { openImport } from "../transfer/open-import.ts";
import { Button, IconButton } from "../ui/button.tsx";
import { Logo } from "../ui/logo.tsx";
import { Placeholder } from "../ui/pane.tsx";
import { useDropZone } from "../ui/use-drop-zone.ts";
import { VirtualList } from "../ui/virtual-list.tsx";
import { openSessionDialog } from "./session-commands.tsx";
import { SessionItem } from "./session-item.tsx";
import styles from "./sessions-pane.module.css";

export function SessionsPane(): ReactElement {
  const [search, setSearch] = useState("");
  const { data: sessions, error, hasNextPage, isFetching, fetchNextPage } = useSessionList(search.trim());
  const rows = useMemo(() => sessions?.map((session) => ({ key: session.id, session })), [sessions]);
  const dropZone = useDropZone((files) => openImport({ files }));
  const emptyText = search.trim() ? "No title or message matches." : "No sessions yet. Your first message starts one.";

  return (
    <nav className={styles.pane} aria-label="Sessions" {...dropZone}>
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
          onClick={() => openSessionDialog({ kind: "folder" })}
        />
        <IconButton variant="plain" icon={Import} label="Import sessions" onClick={() => openImport()} />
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
          {({ session }) => <SessionItem session={session} />}
        </VirtualList>
      ) : (
        <Placeholder error={error}>{rows ? emptyText : "Loading…"}</Placeholder>
      )}
    </nav>
  );
}
