import type { Memory, PastMessage } from "@coppice/protocol";
import { useMutation } from "@tanstack/react-query";
import { Pencil, Trash2 } from "lucide-react";
import { type MouseEvent, type ReactElement, useState } from "react";
import { client, refresh, SHOWS_OWN_ERROR } from "../data/api.ts";
import { openUrl, select, urlOfSession } from "../data/navigation.ts";
import { showOverlay } from "../data/overlays.ts";
import { Button, IconButton } from "../ui/button.tsx";
import { formatMoment } from "../ui/format.ts";
import { Notice } from "../ui/notice.tsx";
import styles from "./memory.module.css";
import { MEMORIES_KEY, MemoryForm } from "./memory-form.tsx";

interface EntryLinkProps {
  sessionId: string;
  entryId?: string;
  /** The leaf may have left the entry's branch since. */
  mayBeOffPath?: boolean;
  children: string;
}

function EntryLink({ sessionId, entryId, mayBeOffPath, children }: EntryLinkProps): ReactElement {
  const url = urlOfSession(sessionId, { viewedId: mayBeOffPath ? entryId : undefined });
  const open = (event: MouseEvent): void => {
    if (event.metaKey || event.ctrlKey || event.shiftKey) return;
    event.preventDefault();
    showOverlay(undefined);
    openUrl(url);
    select({ entryId });
  };
  return (
    <a href={url} onClick={open}>
      {children}
    </a>
  );
}

export function MemoryRow({ memory, startsInEdit }: { memory: Memory; startsInEdit?: boolean }): ReactElement {
  const { id, text, from, updatedAt, isEdited } = memory;
  const [mode, setMode] = useState<"read" | "edit" | "delete">(startsInEdit ? "edit" : "read");
  const deletion = useMutation({
    mutationFn: () => client.call("deleteMemory", { id }),
    onSuccess: () => refresh(MEMORIES_KEY),
    meta: SHOWS_OWN_ERROR,
  });
  if (mode === "edit") {
    const save = (text: string): Promise<Memory> => client.call("editMemory", { id, body: { text } });
    return (
      <li>
        <MemoryForm initial={text} save={save} onClose={() => setMode("read")} />
      </li>
    );
  }
  return (
    <li>
      <p dir="auto">{text}</p>
      <div className={styles.bar}>
        <small>
          {from ? (
            <EntryLink {...from} mayBeOffPath>
              From a session
            </EntryLink>
          ) : (
            "Added by you"
          )}
          {isEdited && " · edited"} · <time dateTime={updatedAt}>{formatMoment(updatedAt)}</time>
        </small>
        {mode === "delete" ? (
          <>
            <Button onClick={() => setMode("read")}>Keep</Button>
            <Button variant="danger" disabled={deletion.isPending} onClick={() => deletion.mutate()}>
              Delete
            </Button>
          </>
        ) : (
          <>
            <IconButton icon={Pencil} label="Edit this memory" onClick={() => setMode("edit")} />
            <IconButton icon={Trash2} label="Delete this memory" onClick={() => setMode("delete")} />
          </>
        )}
      </div>
      {deletion.error && <Notice tone="danger">{deletion.error.message}</Notice>}
    </li>
  );
}

export function PastMessageRow({ message }: { message: PastMessage }): ReactElement {
  const { sessionId, entryId, title, role, timestamp, excerpt } = message;
  return (
    <li>
      <p dir="auto">{excerpt}</p>
      <div className={styles.bar}>
        <small>
          {role === "user" ? "You" : "The agent"}, in <EntryLink {...{ sessionId, entryId }}>{title}</EntryLink> ·{" "}
          <time dateTime={timestamp}>{formatMoment(timestamp)}</time>
        </small>
      </div>
    </li>
  );
}
