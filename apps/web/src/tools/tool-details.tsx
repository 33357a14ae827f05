import type { ToolDefinition, TreeNode } from "@coppice/protocol";
import { CircleX } from "lucide-react";
import { type ReactElement, useState } from "react";
import { select, showPane } from "../data/navigation.ts";
import { useSessionStore } from "../data/session-context.ts";
import { Button } from "../ui/button.tsx";
import { argumentsOf } from "./tool-arguments.ts";
import styles from "./tool-details.module.css";

const FAILURES_AT_A_TIME = 5;

export function Failures({ failures }: { failures: readonly TreeNode[] }): ReactElement {
  const store = useSessionStore();
  const [shownCount, setShownCount] = useState(FAILURES_AT_A_TIME);

  function show({ id: entryId, runId }: TreeNode): void {
    const entry = store.state.getState().entries.current.get(entryId);
    const result = entry?.type === "message" && entry.message.role === "toolResult" ? entry.message : undefined;
    select({ from: "tools", entryId, runId, toolCallId: result?.toolCallId });
    showPane("chat");
  }

  return (
    <ul className={styles.failures} aria-label="Failures, newest first">
      {failures
        .slice(-shownCount)
        .reverse()
        .map((node) => (
          <li key={node.id}>
            <button type="button" title="Show this call" onClick={() => show(node)}>
              <CircleX />
              <span className="truncate">{node.preview || "Failed"}</span>
            </button>
          </li>
        ))}
      {failures.length > shownCount && (
        <li>
          <Button variant="quiet" onClick={() => setShownCount(shownCount + FAILURES_AT_A_TIME)}>
            Earlier failures
          </Button>
        </li>
      )}
    </ul>
  );
}

export function Definition({ tool, reworded }: { tool: ToolDefinition; reworded?: string }): ReactElement {
  const args = argumentsOf(tool.parameters);
  return (
    <>
      <p className={styles.description}>{reworded ?? tool.description}</p>
      <p className={styles.note}>
        {tool.readOnly ? "Only reads." : "Makes changes."}
        {reworded !== undefined && " The description is yours, from the settings."}
        {!args.length && " It takes no arguments."}
      </p>
      {args.length > 0 && (
        <dl className={styles.arguments}>
          {args.map(({ name, type, isRequired, description, default: fallback }) => (
            <div key={name}>
              <dt>
                <code>{name}</code> {type} · {isRequired ? "required" : "optional"}
                {fallback && ` · default ${fallback}`}
              </dt>
              <dd>{description}</dd>
            </div>
          ))}
        </dl>
      )}
    </>
  );
}
