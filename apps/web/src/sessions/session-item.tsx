import type { ChannelName, SessionSummary } from "@coppice/protocol";
import { MessageCircle, Pencil, Trash2 } from "lucide-react";
import type { MouseEvent, ReactElement } from "react";
import { openSession, urlOfSession, useNavigation } from "../data/navigation.ts";
import { IconButton } from "../ui/button.tsx";
import { formatMoment } from "../ui/format.ts";
import { Spinner } from "../ui/spinner.tsx";
import { openSessionDialog } from "./session-commands.tsx";
import styles from "./session-item.module.css";

const PLATFORMS: Record<ChannelName, string> = { telegram: "Telegram", slack: "Slack", discord: "Discord" };

export function SessionItem({ session }: { session: SessionSummary }): ReactElement {
  const { id, title, busy, updatedAt, key } = session;
  const platform = Object.entries(PLATFORMS).find(([name]) => key?.startsWith(`${name}:`))?.[1];
  const isOpen = useNavigation((navigation) => navigation.sessionId === id);
  const open = (event: MouseEvent): void => {
    if (event.metaKey || event.ctrlKey || event.shiftKey) return;
    event.preventDefault();
    openSession(id);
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
        <span className={styles.running} role="img" aria-label="Running">
          <Spinner />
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
          onClick={() => openSessionDialog({ kind: "rename", session })}
        />
        <IconButton
          icon={Trash2}
          label={`Delete ${title}`}
          onClick={() => openSessionDialog({ kind: "delete", session })}
        />
      </span>
    </div>
  );
}
