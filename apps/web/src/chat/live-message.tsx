import type { DraftBlock, Phase } from "@coppice/protocol";
import { memo, type ReactElement, type ReactNode } from "react";
import { Markdown } from "../content/markdown.tsx";
import { useIsLost } from "../data/connection.ts";
import type { LiveRun } from "../data/live-run.ts";
import { useLiveRun } from "../data/session-context.ts";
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

export function Waiting(): ReactElement | null {
  const phase = useLiveRun((run) => run.phase) ?? "thinking";
  if (useIsLost() || phase === "tools") return null;
  return (
    <p className={styles.waiting}>
      <Spinner /> {WAITS[phase]}
    </p>
  );
}

const LiveCall = memo(function LiveCall({ block }: { block: DraftBlock }): ReactElement {
  const runId = useLiveRun((run) => run.runId);
  const { text, toolCallId: id = "", toolName: name = "" } = block;
  return <ToolCard call={{ type: "toolCall", id, name, arguments: {} }} streamedJson={text} runId={runId} />;
});

/** A block has the key that it will have in the entry, so it stays mounted. */
export function drawDraft({ messageId, blocks }: NonNullable<LiveRun["draft"]>): ReactNode[] {
  return blocks.map((block, index) => {
    const key = `${messageId} ${index}`;
    const isLast = index === blocks.length - 1;
    const { kind, text } = block;
    if (kind === "thinking") return <Reasoning key={key} text={text} foldKey={key} isStreaming={isLast} />;
    if (kind === "text") return text.trim() ? <Markdown key={key} text={text} isStreaming={isLast} /> : null;
    return <LiveCall key={key} block={block} />;
  });
}
