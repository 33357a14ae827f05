import { type MessageEntry, senderOf, textOf, treeNodeOf, type UserMessage } from "@coppice/protocol";
import { CornerDownRight, History, Split } from "lucide-react";
import { memo, type ReactElement, use } from "react";
import { UploadChips } from "../artifacts/upload-chips.tsx";
import { openRestore } from "../changes/open-dialog.ts";
import { Images } from "../content/images.tsx";
import { trySeveral } from "../forks/try-several.ts";
import { IconButton } from "../ui/button.tsx";
import type { Entry } from "./chat-rows.ts";
import { EditedMark } from "./edited-mark.tsx";
import { useIsBusy } from "./message-actions.ts";
import { EditButton, MessageEditor, useIsEditing } from "./message-editor.tsx";
import styles from "./messages.module.css";
import { ReadOnlyContext } from "./read-only.ts";

function TrySeveralButton({ entry }: { entry: MessageEntry }): ReactElement | null {
  const isBusy = useIsBusy();
  if (use(ReadOnlyContext)) return null;
  return (
    <IconButton
      icon={Split}
      label="Try several in its place"
      disabled={isBusy}
      onClick={() => trySeveral(treeNodeOf(entry))}
    />
  );
}

function RestoreButton({ entry }: { entry: MessageEntry }): ReactElement | null {
  const isBusy = useIsBusy();
  if (use(ReadOnlyContext)) return null;
  return (
    <IconButton icon={History} label="Restore files to here" disabled={isBusy} onClick={() => openRestore(entry.id)} />
  );
}

export const UserMessageView = memo(function UserMessageView({ entry }: { entry: Entry<UserMessage> }): ReactElement {
  const isEditing = useIsEditing(entry.id);
  const { message } = entry;
  const { sender, content } = senderOf(message);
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
      </div>
      {!isEditing && (
        <div className={styles.actions}>
          <RestoreButton entry={entry} />
          <EditButton entry={entry} label="Edit message" />
          <TrySeveralButton entry={entry} />
        </div>
      )}
    </div>
  );
});
