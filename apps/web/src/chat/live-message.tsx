import type { DraftBlock, Phase } from "@coppice/protocol";
import { memo, type ReactElement } from "react";
import { Markdown } from "../content/markdown.tsx";
import { useIsLost } from "../data/connection.ts";
import { draftOf, useLiveRun } from "../data/session-context.ts";
import { Spinner } from "../ui/spinner.tsx";
import styles from "./messages.module.css";
import { Reasoning } from "./reasoning.tsx";
import { ToolCard } from "./tool-card.tsx";

const WAITS: Record<Exclude<Phase, "tools">, string> = {
  thinking: "Waiting for the model",
  planning: "Planning…",
  validating: "Checking…",
  compacting: "Compacting…",
};

interface LiveBlockProps {
  block: DraftBlock;
  foldKey: string;
  isLast: boolean;
}

const LiveBlock = memo(function LiveBlock({ block, foldKey, isLast }: LiveBlockProps): ReactElement | null {
  const runId = useLiveRun((run) => run.runId);
  const { kind, text, toolCallId: id = "", toolName: name = "" } = block;
  if (kind === "thinking") return <Reasoning text={text} foldKey={foldKey} isStreaming={isLast} />;
  if (kind === "text") return text.trim() ? <Markdown text={text} isStreaming={isLast} /> : null;
  return <ToolCard call={{ type: "toolCall", id, name, arguments: {} }} streamedJson={text} runId={runId} />;
});

/** The only thing that a token redraws. */
export function LiveMessage(): ReactElement | null {
  const draft = useLiveRun(draftOf);
  const phase = useLiveRun((run) => run.phase) ?? "thinking";
  const isLost = useIsLost();
  if (draft) {
    return (
      <article className={styles.assistant} aria-label="Assistant" aria-busy={!isLost}>
        {draft.blocks.map((block, index) => (
          <LiveBlock
            key={index}
            block={block}
            foldKey={`${draft.messageId} ${index}`}
            isLast={index === draft.blocks.length - 1}
          />
        ))}
      </article>
    );
  }
  if (phase === "tools" || isLost) return null;
  return (
    <p className={styles.waiting}>
      <Spinner /> {WAITS[phase]}
    </p>
  );
}
