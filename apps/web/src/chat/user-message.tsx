import { senderOf, textOf, type Upload, type UserMessage } from "@coppice/protocol";
import { CornerDownRight, Paperclip, Table2 } from "lucide-react";
import { lazy, memo, type ReactElement, Suspense } from "react";
import { Images } from "../content/images.tsx";
import { useIsSubagent } from "../data/session-queries.ts";
import { useRecordingParts } from "../recording/index.ts";
import { formatBytes, formatCount } from "../ui/format.ts";
import type { Entry } from "./chat-rows.ts";
import { EditButton, EditedMark, MessageEditor, useIsEditing } from "./message-editor.tsx";
import { MessageMenu } from "./message-menu.tsx";
import styles from "./messages.module.css";

const RecalledList = lazy(async () => ({ default: (await import("../memory/recalled.tsx")).RecalledList }));

const MOST_CHIPS = 8;

/** The uploads that the model was told of with a message. */
function UploadChips({ uploads }: { uploads: readonly Upload[] }): ReactElement {
  return (
    <ul className={styles.chips} aria-label="Uploads">
      {uploads.slice(0, MOST_CHIPS).map(({ path, size, table, note }) => (
        <li key={path} title={[path, note].filter(Boolean).join("\n")}>
          {table ? <Table2 /> : <Paperclip />}
          <span className={styles.chipName}>{path}</span>
          {table?.rowCount === undefined ? formatBytes(size) : formatCount(table.rowCount, "row")}
        </li>
      ))}
      {uploads.length > MOST_CHIPS && <li>{uploads.length - MOST_CHIPS} more</li>}
    </ul>
  );
}

export const UserMessageView = memo(function UserMessageView({ entry }: { entry: Entry<UserMessage> }): ReactElement {
  const isEditing = useIsEditing(entry.id);
  const recording = useRecordingParts();
  const { message } = entry;
  const { sender: named, content } = senderOf(message);
  const sender = useIsSubagent() && !entry.parentId ? "the main agent" : named;
  return (
    <div className={styles.user} data-editing={isEditing}>
      <div>
        {message.steering && (
          <p className={styles.mark}>
            <CornerDownRight /> Steered the run
          </p>
        )}
        {sender && <p className={styles.mark}>From {sender}</p>}
        <EditedMark entry={entry} />
        <article aria-label={sender ? `From ${sender}` : "You"} dir="auto">
          {isEditing ? <MessageEditor entry={entry} /> : <p className={styles.said}>{textOf({ content })}</p>}
          <Images content={message.content} />
        </article>
        {message.uploads && <UploadChips uploads={message.uploads} />}
        <Suspense>{message.memories && <RecalledList entryId={entry.id} memories={message.memories} />}</Suspense>
      </div>
      {!isEditing && (
        <div className={styles.actions}>
          <EditButton entry={entry} label="Edit message" />
          {recording && <recording.RerunButton entryId={entry.id} />}
          <MessageMenu entry={entry} />
        </div>
      )}
    </div>
  );
});
