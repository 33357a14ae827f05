import type { DraftBlock } from "@coppice/protocol";
import { memo, type ReactElement } from "react";
import { useIsLost } from "../data/connection.ts";
import { draftOf, useLiveRun, useSession } from "../data/session-context.ts";
import { Spinner } from "../ui/spinner.tsx";
import styles from "./messages.module.css";
import { Prose } from "./prose.tsx";
import { ToolCallRow } from "./tool-call-row.tsx";

const LiveBlock = memo(function LiveBlock({ block }: { block: DraftBlock }): ReactElement {
  const runId = useLiveRun((run) => run.runId);
  const { kind, text, toolCallId = "", toolName = "" } = block;
  if (kind !== "toolCall") return <Prose text={text} isThinking={kind === "thinking"} />;
  return (
    <ToolCallRow
      call={{ type: "toolCall", id: toolCallId, name: toolName, arguments: {}, rawArguments: text }}
      runId={runId}
    />
  );
});

/** The only thing that a token redraws. */
export function LiveMessage(): ReactElement | null {
  const draft = useSession(draftOf);
  const isUsingTools = useLiveRun((run) => run.phase === "tools");
  const isLost = useIsLost();
  if (draft) {
    return (
      <article className={styles.assistant} aria-label="Assistant" aria-busy={!isLost}>
        {draft.blocks.map((block, index) => (
          <LiveBlock key={index} block={block} />
        ))}
      </article>
    );
  }
  if (isUsingTools || isLost) return null;
  return (
    <p className={styles.waiting}>
      <Spinner /> Waiting for the model
    </p>
  );
}
