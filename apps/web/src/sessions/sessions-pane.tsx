import type { ChannelName, SessionSummary } from "@coppice/protocol";
import { FolderPlus, Hand, ListFilter, MessageCircle, Pencil, Plus, Trash2, X } from "lucide-react";
import { lazy, type MouseEvent, type ReactElement, Suspense, useMemo, useState } from "react";
import { openSession, urlOfSession, useNavigation } from "../data/navigation.ts";
import { openMatch } from "../data/open-match.ts";
import { openImport } from "../data/overlays.ts";
import { useIsAdministrator, useSessionList } from "../data/server-queries.ts";
import { Button, IconButton } from "../ui/button.tsx";
import { useDropZone } from "../ui/file-input.tsx";
import { formatMoment } from "../ui/format.ts";
import { Logo } from "../ui/logo.tsx";
import { Menu } from "../ui/menu.tsx";
import { Placeholder } from "../ui/pane.tsx";
import { SearchField } from "../ui/search-field.tsx";
import { Spinner } from "../ui/spinner.tsx";
import { VirtualList } from "../ui/virtual-list.tsx";
import type { FindingChoice } from "./finding-choices.tsx";
import { openSessionDialog } from "./session-commands.tsx";
import styles from "./sessions-pane.module.css";

const FindingChoices = lazy(async () => ({ default: (await import("./finding-choices.tsx")).FindingChoices }));

const PLATFORMS: Record<ChannelName, string> = {
  telegram: "Telegram",
  slack: "Slack",
  discord: "Discord",
  feishu: "Feishu",
};

function SessionItem({ session, search }: { session: SessionSummary; search: string }): ReactElement {
  const { id, title, busy, waiting, updatedAt, key } = session;
  const platform = Object.entries(PLATFORMS).find(([name]) => key?.startsWith(`${name}:`))?.[1];
  const isOpen = useNavigation((navigation) => navigation.sessionId === id);
  // Each session but the open one is a single tab stop, instead of three.
  const tabIndex = isOpen ? 0 : -1;
  const open = (event: MouseEvent): void => {
    if (event.metaKey || event.ctrlKey || event.shiftKey) return;
    event.preventDefault();
    openMatch(id, search);
  };
  return (
    <div className={styles.item} data-open={isOpen}>
      <a className="truncate" href={urlOfSession(id)} title={title} aria-current={isOpen && "page"} onClick={open}>
        {title}
      </a>
      {platform && (
        <span className={styles.origin} role="img" aria-label={`From ${platform}`} title={`From ${platform}`}>
          <MessageCircle />
        </span>
      )}
      {busy ? (
        <span
          className={styles.running}
          data-waiting={waiting}
          role="img"
          aria-label={waiting ? "Waiting for you" : "Running"}
        >
          {waiting ? <Hand /> : <Spinner />}
        </span>
      ) : (
        <time className={styles.moment} dateTime={updatedAt}>
          {formatMoment(updatedAt)}
        </time>
      )}
      <span className={styles.actions}>
        <IconButton
          icon={Pencil}
          label={`Rename ${title}`}
          tabIndex={tabIndex}
          onClick={() => openSessionDialog({ kind: "rename", session })}
        />
        <IconButton
          icon={Trash2}
          label={`Delete ${title}`}
          tabIndex={tabIndex}
          onClick={() => openSessionDialog({ kind: "delete", session })}
        />
      </span>
    </div>
  );
}

export function SessionsPane(): ReactElement {
  const isAdministrator = useIsAdministrator();
  const [search, setSearch] = useState("");
  const [finding, setFinding] = useState<FindingChoice>();
  const {
    data: sessions,
    error,
    hasNextPage,
    isFetching,
    fetchNextPage,
  } = useSessionList(search.trim(), finding?.value);
  const canLoadMore = hasNextPage && !isFetching && !error;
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
        {isAdministrator && (
          <IconButton
            variant="plain"
            icon={FolderPlus}
            label="New session in a folder"
            onClick={() => openSessionDialog({ kind: "folder" })}
          />
        )}
      </div>
      <div className={styles.find}>
        <SearchField
          className={styles.search}
          aria-label="Search sessions"
          placeholder="Search"
          value={search}
          onChange={(event) => setSearch(event.target.value)}
        />
        <Menu trigger={<IconButton label="Filter by finding" icon={ListFilter} />}>
          <Suspense>
            <FindingChoices chosen={finding} onChange={setFinding} />
          </Suspense>
        </Menu>
      </div>
      {finding && (
        <div className={styles.chosen}>
          <span className="truncate">{finding.label}</span>
          <IconButton label="Show all sessions" icon={X} onClick={() => setFinding(undefined)} />
        </div>
      )}
      {rows?.length ? (
        <VirtualList rows={rows} rowHeight={31} onEndShown={canLoadMore ? fetchNextPage : undefined}>
          {({ session }) => <SessionItem session={session} search={search} />}
        </VirtualList>
      ) : (
        <Placeholder error={error}>{rows ? (finding ? "No session matches." : emptyText) : "Loading…"}</Placeholder>
      )}
    </nav>
  );
}
