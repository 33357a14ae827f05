import type { SessionSummary } from "@coppice/protocol";
import { Pencil, Trash2 } from "lucide-react";
import type { MouseEvent, ReactElement } from "react";
import { openSession, urlOfSession, useNavigation } from "../data/navigation.ts";
import { IconButton } from "../ui/button.tsx";
import { formatMoment } from "../ui/format.ts";
import { Spinner } from "../ui/spinner.tsx";
import styles from "./session-item.module.css";

interface SessionItemProps {
  session: SessionSummary;
  onRename(): void;
  onDelete(): void;
}

export function SessionItem({
  session: { id, title, busy, updatedAt },
  onRename,
  onDelete,
}: SessionItemProps): ReactElement {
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
      <span className={styles.moment}>{busy ? <Spinner /> : formatMoment(updatedAt)}</span>
      <span className={styles.actions}>
        <IconButton icon={Pencil} label={`Rename ${title}`} onClick={onRename} />
        <IconButton icon={Trash2} label={`Delete ${title}`} onClick={onDelete} />
      </span>
    </div>
  );
}
