import { type AssistantMessage, textOf, toolCallsOf } from "@coppice/protocol";
import { RefreshCw } from "lucide-react";
import { memo, type ReactElement, type ReactNode, use } from "react";
import { Markdown } from "../content/markdown.tsx";
import { useIsLost } from "../data/connection.ts";
import { draftOf, useLiveRun } from "../data/session-context.ts";
import { IconButton } from "../ui/button.tsx";
import { CopyButton } from "../ui/copy-button.tsx";
import { Notice } from "../ui/notice.tsx";
import { type Entry, isAnswer, type Results, type Verdict } from "./chat-rows.ts";
import { EditedMark } from "./edited-mark.tsx";
import { drawDraft, Waiting } from "./live-message.tsx";
import { useIsBusy, useRegenerate } from "./message-actions.ts";
import { EditButton, MessageEditor, useIsEditing } from "./message-editor.tsx";
import styles from "./messages.module.css";
import { ReadOnlyContext } from "./read-only.ts";
import { Reasoning } from "./reasoning.tsx";
import { ToolCard } from "./tool-card.tsx";
import { AnswerVerdict } from "./verdict-badge.tsx";

type Reply = Entry<AssistantMessage>;

function firstTextIn({ content }: AssistantMessage): number {
  return content.findIndex((block) => block.type === "text" && block.text.trim());
}

function drawEntry(entry: Reply, results: Results | undefined, isEditing: boolean): ReactNode[] {
  const remarkIndex = toolCallsOf(entry.message).length ? firstTextIn(entry.message) : -1;
  return entry.message.content.map((block, index) => {
    const key = `${entry.id} ${index}`;
    if (block.type === "toolCall")
      return <ToolCard key={key} call={block} result={results?.get(block.id)} runId={entry.runId} />;
    if (block.type === "thinking") return <Reasoning key={key} text={block.thinking} foldKey={key} />;
    if (isEditing || !block.text.trim()) return null;
    if (index !== remarkIndex) return <Markdown key={key} text={block.text} />;
    return (
      <div key={key} className={styles.remark}>
        <Markdown text={block.text} />
        <div className={styles.actions}>
          <EditButton entry={entry} label="Edit step" />
        </div>
      </div>
    );
  });
}

function Ending({ entry: { message } }: { entry: Reply }): ReactElement {
  return (
    <>
      {isAnswer(message) && firstTextIn(message) < 0 && <p className={styles.waiting}>The model gave no text.</p>}
      {message.stopReason === "length" && (
        <Notice tone="warning" title="Cut off.">
          The reply reached the output limit.
        </Notice>
      )}
    </>
  );
}

function AnswerActions({ entry }: { entry: Reply }): ReactElement | null {
  const regenerate = useRegenerate();
  const isBusy = useIsBusy();
  const { message } = entry;
  if (use(ReadOnlyContext) || toolCallsOf(message).length) return null;
  if (!isAnswer(message) && firstTextIn(message) < 0) return null;
  return (
    <div className={styles.actions}>
      <CopyButton text={textOf(message)} label="Copy answer" />
      <EditButton entry={entry} label="Edit answer" />
      {entry.parentId && (
        <IconButton icon={RefreshCw} label="Regenerate" disabled={isBusy} onClick={() => regenerate.mutate(entry)} />
      )}
    </div>
  );
}

interface AssistantProps {
  /** Without one it shows the message being streamed, and is the only thing that a token redraws. */
  entry?: Reply;
  results?: Results;
  verdict?: Verdict;
}

/** One component for a draft and for its entry, so that a text is not parsed and laid out again when it ends. */
export const AssistantMessageView = memo(function AssistantMessageView(props: AssistantProps): ReactElement {
  const { entry, results, verdict } = props;
  const draft = useLiveRun((run, state) => (entry ? undefined : draftOf(run, state)));
  const isEditing = useIsEditing(entry?.id);
  const isLost = useIsLost();
  if (!entry && !draft) return <Waiting />;
  return (
    <article className={styles.assistant} aria-label="Assistant" aria-busy={draft && !isLost}>
      {entry && <EditedMark entry={entry} />}
      {entry && isEditing && <MessageEditor entry={entry} />}
      {entry ? drawEntry(entry, results, isEditing) : draft && drawDraft(draft)}
      {entry && <Ending entry={entry} />}
      {entry && !isEditing && isAnswer(entry.message) && <AnswerVerdict entry={entry} verdict={verdict} />}
      {entry && !isEditing && <AnswerActions entry={entry} />}
    </article>
  );
});
