import { X } from "lucide-react";
import type { ReactElement } from "react";
import { useSessionStore } from "../data/session-context.ts";
import { Button, IconButton } from "../ui/button.tsx";
import { formatBytes } from "../ui/format.ts";
import { Notice } from "../ui/notice.tsx";
import styles from "./upload-list.module.css";
import { type PendingUpload, useUploads } from "./upload-store.ts";

function UploadRow({ upload: { file, state, dismiss } }: { upload: PendingUpload }): ReactElement {
  if (state.is === "sending") {
    const isSent = state.sent >= file.size;
    return (
      <div className={styles.sending}>
        <span className="truncate">{file.name}</span>
        <progress aria-label={`Uploading ${file.name}`} max={file.size} value={isSent ? undefined : state.sent} />
        <span className={styles.size}>
          {isSent ? "Reading…" : `${formatBytes(state.sent)} of ${formatBytes(file.size)}`}
        </span>
        <IconButton icon={X} label={`Cancel ${file.name}`} disabled={isSent} onClick={dismiss} />
      </div>
    );
  }
  if (state.is === "asking") {
    const choices = (
      <>
        <Button onClick={dismiss}>Keep the old</Button>
        <Button onClick={() => state.replace()}>Replace</Button>
      </>
    );
    return (
      <Notice tone="warning" title={file.name} action={choices}>
        is already there.
      </Notice>
    );
  }
  const hasFailed = state.is === "failed";
  return (
    <Notice
      tone={hasFailed ? "danger" : "neutral"}
      title={`${file.name} was ${hasFailed ? "not " : ""}uploaded.`}
      action={
        <>
          {hasFailed && state.retry && <Button onClick={state.retry}>Try again</Button>}
          <IconButton icon={X} label="Dismiss" onClick={dismiss} />
        </>
      }
    >
      {state.message}
    </Notice>
  );
}

export function UploadList(): ReactElement | null {
  const { sessionId } = useSessionStore();
  const uploads = useUploads().uploads.filter((upload) => upload.sessionId === sessionId);
  if (!uploads.length) return null;
  return (
    <ul className={styles.uploads} aria-label="Uploads">
      {uploads.map((upload) => (
        <li key={upload.id}>
          <UploadRow upload={upload} />
        </li>
      ))}
    </ul>
  );
}
