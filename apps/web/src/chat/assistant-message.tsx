import { type AssistantMessage, type DraftBlock, type Phase, textOf, toolCallsOf } from "@coppice/protocol";
import { ChevronRight, RefreshCw } from "lucide-react";
import { memo, type ReactElement, type ReactNode, use } from "react";
import { Markdown, useMender } from "../content/markdown.tsx";
import { useIsLost } from "../data/api.ts";
import type { LiveRun } from "../data/live-run.ts";
import { useIsRecordedAt } from "../data/recording.ts";
import { draftOf, useIsQueued, useLiveRun } from "../data/session-context.ts";
import { useRecordingParts } from "../recording/index.ts";
import { IconButton } from "../ui/button.tsx";
import { CopyButton } from "../ui/copy-button.tsx";
import { useDisclosure } from "../ui/disclosure.ts";
import { Notice } from "../ui/notice.tsx";
import { Spinner } from "../ui/spinner.tsx";
import { type Entry, isAnswer, type Results, type Verdict } from "./chat-rows.ts";
import { ReadOnlyContext, useIsBusy, useRegenerate } from "./message-actions.ts";
import { EditButton, EditedMark, MessageEditor, useIsEditing } from "./message-editor.tsx";
import { MessageMenu } from "./message-menu.tsx";
import styles from "./messages.module.css";
import foldStyles from "./steps-line.module.css";
import { ToolCard } from "./tool-card.tsx";
import { AnswerVerdict, VerdictBadge } from "./verdict-badge.tsx";

type Reply = Entry<AssistantMessage>;

interface ReasoningProps {
  text: string;
  foldKey: string;
  isStreaming?: boolean;
}

function Reasoning({ text, foldKey, isStreaming = false }: ReasoningProps): ReactElement | null {
  const [isOpen, toggle] = useDisclosure(`reasoning ${foldKey}`);
  if (!text.trim()) return null;
  return (
    <div className={styles.reasoning}>
      <button type="button" className={foldStyles.line} aria-expanded={isOpen} onClick={toggle}>
        <ChevronRight />
        {isStreaming ? "Reasoning…" : "Reasoning"}
      </button>
      {isOpen && <Markdown text={text} isStreaming={isStreaming} />}
    </div>
  );
}

const WAITS: Record<Exclude<Phase, "tools">, string> = {
  thinking: "Waiting for the model",
  planning: "Planning…",
  validating: "Checking…",
  compacting: "Compacting…",
};

function Waiting(): ReactElement {
  useMender();
  const phase = useLiveRun((run) => run.phase) ?? "thinking";
  const isHeld = useLiveRun((run) => run.heldId);
  const prompt = useLiveRun((run) => run.queuedText);
  const wait = useIsQueued() ? "Queued until a server is free" : phase !== "tools" && WAITS[phase];
  const isLost = useIsLost();
  return (
    <>
      {prompt && (
        <article className={styles.user} data-editing="false" aria-label="You" dir="auto">
          <p className={styles.said}>{prompt}</p>
        </article>
      )}
      {wait && !isLost && !isHeld && (
        <p className={styles.waiting}>
          <Spinner /> {wait}
        </p>
      )}
    </>
  );
}

const LiveCall = memo(function LiveCall({ block }: { block: DraftBlock }): ReactElement {
  const runId = useLiveRun((run) => run.runId);
  const { text, toolCallId: id = "", toolName: name = "" } = block;
  return <ToolCard call={{ type: "toolCall", id, name, arguments: {} }} streamedJson={text} runId={runId} />;
});

/** A block has the key that it will have in the entry, so it stays mounted. */
function drawDraft({ messageId, blocks }: NonNullable<LiveRun["draft"]>): ReactNode[] {
  return blocks.map((block, index) => {
    const key = `${messageId} ${index}`;
    const isLast = index === blocks.length - 1;
    const { kind, text } = block;
    if (kind === "thinking") return <Reasoning key={key} text={text} foldKey={key} isStreaming={isLast} />;
    if (kind === "text") return text.trim() ? <Markdown key={key} text={text} isStreaming={isLast} /> : null;
    return <LiveCall key={key} block={block} />;
  });
}

function firstTextIn({ content }: AssistantMessage): number {
  return content.findIndex((block) => block.type === "text" && block.text.trim());
}

function drawEntry(entry: Reply, results: Results | undefined, isEditing: boolean, isRecorded: boolean): ReactNode[] {
  // A recorded step has all its actions below it.
  const remarkIndex = !isRecorded && toolCallsOf(entry.message).length ? firstTextIn(entry.message) : -1;
  return entry.message.content.map((block, index) => {
    const key = `${entry.id} ${index}`;
    if (block.type === "toolCall")
      return isEditing ? null : (
        <ToolCard
          key={key}
          call={block}
          result={results?.get(block.id)}
          runId={entry.runId}
          beside={toolCallsOf(entry.message)}
          reply={isRecorded || remarkIndex >= 0 ? undefined : entry}
        />
      );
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

function AnswerActions({ entry, isRecorded }: { entry: Reply; isRecorded: boolean }): ReactElement | null {
  const regenerate = useRegenerate(isRecorded);
  const recording = useRecordingParts();
  const isBusy = useIsBusy();
  const { message } = entry;
  const isStep = toolCallsOf(message).length > 0;
  if (use(ReadOnlyContext) || (isStep && !isRecorded)) return null;
  if (!isStep && !isAnswer(message) && firstTextIn(message) < 0) return null;
  return (
    <div className={styles.actions}>
      {!isStep && <CopyButton text={textOf(message)} label="Copy answer" />}
      <EditButton entry={entry} label={isStep ? "Edit step" : "Edit answer"} />
      {entry.parentId && (
        <IconButton icon={RefreshCw} label="Regenerate" disabled={isBusy} onClick={() => regenerate.mutate(entry)} />
      )}
      {isRecorded && recording && <recording.RerunButton entryId={entry.id} />}
      <MessageMenu entry={entry} />
    </div>
  );
}

interface AssistantProps {
  /** Without an entry, it shows the message being streamed, and is the only component that each token redraws. */
  entry?: Reply;
  results?: Results;
  verdict?: Verdict;
}

/** One component for a draft and for its entry, so that a text is not parsed and laid out again when it ends. */
export const AssistantMessageView = memo(function AssistantMessageView(props: AssistantProps): ReactElement {
  const { entry, results, verdict } = props;
  const draft = useLiveRun((run, state) => (entry ? undefined : draftOf(run, state)));
  const isEditing = useIsEditing(entry?.id);
  const isRecorded = useIsRecordedAt(entry?.id);
  const isLost = useIsLost();
  if (!entry && !draft) return <Waiting />;
  return (
    <article className={styles.assistant} aria-label="Assistant" aria-busy={draft && !isLost}>
      {entry && <EditedMark entry={entry} />}
      {entry && isEditing && <MessageEditor entry={entry} />}
      {entry ? drawEntry(entry, results, isEditing, isRecorded) : draft && drawDraft(draft)}
      {entry && <Ending entry={entry} />}
      {entry && !isEditing && isAnswer(entry.message) && <AnswerVerdict entry={entry} verdict={verdict} />}
      {entry && !isEditing && <AnswerActions entry={entry} isRecorded={isRecorded} />}
    </article>
  );
});

/** A reply that is not the answer: a draft that was sent back, a call written as text, or one that broke off. */
export function DiscardedReply({
  entry,
  verdict,
}: {
  entry: Entry<AssistantMessage>;
  verdict?: Verdict;
}): ReactElement {
  const [isOpen, toggle] = useDisclosure(entry.id);
  const fault = entry.message.callInText ? "Tool call written as text, not run" : "Half answer, retried";
  const title = verdict ? `Draft ${verdict.retryCount + 1}, sent back` : fault;
  return (
    <section className={styles.discarded} aria-label={title}>
      <button type="button" className={foldStyles.line} aria-expanded={isOpen} onClick={toggle}>
        <ChevronRight />
        <span className="truncate">
          {title}
          {!isOpen && verdict?.missing && ` · ${verdict.missing}`}
        </span>
      </button>
      {isOpen && (
        <div>
          <Markdown text={textOf(entry.message) || "The model gave no text."} />
          {verdict && <VerdictBadge verdict={verdict} />}
        </div>
      )}
    </section>
  );
}
