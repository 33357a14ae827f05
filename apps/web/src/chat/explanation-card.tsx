import type { Explanation, TreeNode } from "@coppice/protocol";
import { FlaskConical, Lightbulb } from "lucide-react";
import type { ReactElement } from "react";
import { IS_READER } from "../data/link.ts";
import { select } from "../data/navigation.ts";
import { KIND_NAMES } from "../data/node-text.ts";
import { bisectRun, testEntry } from "../data/overlays.ts";
import { useSession } from "../data/session-context.ts";
import { Button } from "../ui/button.tsx";
import { Menu, MenuItem } from "../ui/menu.tsx";
import styles from "./explanation.module.css";

/** Retrying at a tool result means retrying the reply that called the tool. */
function replyAt(nodes: ReadonlyMap<string, TreeNode>, entryId: string): TreeNode | undefined {
  let node = nodes.get(entryId);
  while (node?.kind === "toolResult") node = nodes.get(node.parentId ?? "");
  return node;
}

/** What a model makes of a run. Its words stay plain text, since the run's own output may have steered them. */
export function ExplanationCard({ explanation }: { explanation: Explanation }): ReactElement {
  const { runId, model, complaint, entryId, quotation, why, advice } = explanation;
  const { nodes } = useSession((state) => state.tree).current;
  const step = nodes.get(entryId ?? "");
  const reply = entryId && replyAt(nodes, entryId);
  return (
    <section className={styles.card} aria-label="Explanation">
      <header>
        <Lightbulb />
        <span className="truncate">
          <strong>A guess</strong> by {model}
        </span>
        {!IS_READER && (
          <Menu trigger={<Button icon={FlaskConical}>Test this</Button>}>
            <MenuItem onSelect={() => bisectRun(runId)}>Bisect this run…</MenuItem>
            {reply && <MenuItem onSelect={() => testEntry(reply.id)}>Experiment from before this step…</MenuItem>}
          </Menu>
        )}
      </header>
      {complaint && <small dir="auto">You said: {complaint}</small>}
      {step && (
        <button
          type="button"
          className={`${styles.step} truncate`}
          onClick={() => select({ entryId, runId: step.runId, words: quotation })}
        >
          Show the step:{" "}
          {step.toolName ? `the result of ${step.toolName}` : `${KIND_NAMES[step.kind]} · ${step.preview}`}
        </button>
      )}
      {quotation && <blockquote dir="auto">{quotation}</blockquote>}
      {entryId && !quotation && (
        <small className={styles.doubt}>It quoted no words that are in that step, so nothing bears this out.</small>
      )}
      <p dir="auto">{why}</p>
      {advice && (
        <p dir="auto">
          <strong>Try:</strong> {advice}
        </p>
      )}
    </section>
  );
}
