import {
  type AssistantMessage,
  type MessageEntry,
  type SessionEntry,
  textOf,
  treeNodeOf,
  type UserMessage,
} from "@coppice/protocol";
import { memo, type ReactElement } from "react";
import { Notice } from "../ui/notice.tsx";
import type { Entry, Results } from "./chat-rows.ts";
import styles from "./messages.module.css";
import { Prose } from "./prose.tsx";
import { ToolCallRow } from "./tool-call-row.tsx";

export const UserMessageView = memo(function UserMessageView({ entry }: { entry: Entry<UserMessage> }): ReactElement {
  return (
    <article className={styles.user} aria-label="You" dir="auto">
      {textOf(entry.message) || "Image"}
    </article>
  );
});

interface AssistantProps {
  entry: Entry<AssistantMessage>;
  results: Results;
}

export const AssistantMessageView = memo(function AssistantMessageView({
  entry,
  results,
}: AssistantProps): ReactElement {
  const { content, stopReason } = entry.message;
  return (
    <article className={styles.assistant} aria-label="Assistant">
      {content.map((block, index) => {
        const key = `${block.type} ${index}`;
        if (block.type === "toolCall")
          return <ToolCallRow key={key} call={block} result={results.get(block.id)} runId={entry.runId} />;
        if (block.type === "thinking") return <Prose key={key} text={block.thinking} isThinking />;
        return <Prose key={key} text={block.text} />;
      })}
      {stopReason === "length" && (
        <Notice tone="warning" title="Cut off.">
          The reply reached the output limit.
        </Notice>
      )}
    </article>
  );
});

const NOTE_TITLES = { plan: "Plan", verdict: "Verdict", compaction: "Compacted", branch_summary: "Branch summary" };

export function NoteView({ entry }: { entry: Exclude<SessionEntry, MessageEntry> }): ReactElement {
  return <Notice title={`${NOTE_TITLES[entry.type]}.`}>{treeNodeOf(entry).preview}</Notice>;
}
