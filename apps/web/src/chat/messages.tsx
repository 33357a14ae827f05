import {
  type AssistantMessage,
  type MessageEntry,
  senderOf,
  textOf,
  toolCallsOf,
  treeNodeOf,
  type UserMessage,
} from "@coppice/protocol";
import { CornerDownRight, History, Pencil, RefreshCw, Split } from "lucide-react";
import { memo, type ReactElement, use } from "react";
import { UploadChips } from "../artifacts/upload-chips.tsx";
import { openRestore } from "../changes/open-dialog.ts";
import { Images } from "../content/images.tsx";
import { Markdown } from "../content/markdown.tsx";
import { trySeveral } from "../forks/try-several.ts";
import { IconButton } from "../ui/button.tsx";
import { CopyButton } from "../ui/copy-button.tsx";
import { Notice } from "../ui/notice.tsx";
import { type Entry, isAnswer, type Results, type Verdict } from "./chat-rows.ts";
import { useIsBusy, useRegenerate } from "./message-actions.ts";
import { EditButton, MessageEditor, useIsEditing } from "./message-editor.tsx";
import styles from "./messages.module.css";
import { ReadOnlyContext } from "./read-only.ts";
import { Reasoning } from "./reasoning.tsx";
import { ToolCard } from "./tool-card.tsx";
import { AnswerVerdict } from "./verdict-badge.tsx";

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

function EditedMark({ entry }: { entry: MessageEntry }): ReactElement | null {
  if (!entry.editedFrom) return null;
  return (
    <p className={styles.mark}>
      <Pencil /> Edited by you
    </p>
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

function RegenerateButton({ entry }: { entry: MessageEntry }): ReactElement {
  const regenerate = useRegenerate();
  return (
    <IconButton icon={RefreshCw} label="Regenerate" disabled={useIsBusy()} onClick={() => regenerate.mutate(entry)} />
  );
}

interface AssistantProps {
  entry: Entry<AssistantMessage>;
  results: Results;
  verdict?: Verdict;
}

export const AssistantMessageView = memo(function AssistantMessageView({
  entry,
  results,
  verdict,
}: AssistantProps): ReactElement {
  const isReadOnly = use(ReadOnlyContext);
  const isEditing = useIsEditing(entry.id);
  const { message } = entry;
  const isStep = toolCallsOf(message).length > 0;
  const firstText = message.content.findIndex((block) => block.type === "text" && block.text.trim());
  return (
    <article className={styles.assistant} aria-label="Assistant">
      <EditedMark entry={entry} />
      {isEditing && <MessageEditor entry={entry} />}
      {message.content.map((block, index) => {
        const key = `${entry.id} ${index}`;
        if (block.type === "toolCall")
          return <ToolCard key={key} call={block} result={results.get(block.id)} runId={entry.runId} />;
        if (block.type === "thinking") return <Reasoning key={key} text={block.thinking} foldKey={key} />;
        if (isEditing || !block.text.trim()) return null;
        if (!isStep || index !== firstText) return <Markdown key={key} text={block.text} />;
        return (
          <div key={key} className={styles.remark}>
            <Markdown text={block.text} />
            <div className={styles.actions}>
              <EditButton entry={entry} label="Edit step" />
            </div>
          </div>
        );
      })}
      {isAnswer(message) && firstText < 0 && <p className={styles.waiting}>The model gave no text.</p>}
      {message.stopReason === "length" && (
        <Notice tone="warning" title="Cut off.">
          The reply reached the output limit.
        </Notice>
      )}
      {isAnswer(message) && !isEditing && <AnswerVerdict entry={entry} verdict={verdict} />}
      {!isStep && !isEditing && !isReadOnly && (isAnswer(message) || firstText >= 0) && (
        <div className={styles.actions}>
          <CopyButton text={textOf(message)} label="Copy answer" />
          <EditButton entry={entry} label="Edit answer" />
          {entry.parentId && <RegenerateButton entry={entry} />}
        </div>
      )}
    </article>
  );
});
