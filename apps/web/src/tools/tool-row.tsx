import { previewOf, type ToolDefinition, type TreeNode } from "@coppice/protocol";
import { CircleHelp, CircleX, Eye, Pencil, Play } from "lucide-react";
import { memo, type ReactElement, useRef, useState } from "react";
import { select, showPane } from "../data/navigation.ts";
import { troubleCountsOf } from "../data/node-text.ts";
import { useSessionStore } from "../data/session-context.ts";
import { Button } from "../ui/button.tsx";
import { useDisclosure } from "../ui/disclosure.ts";
import { formatCount } from "../ui/format.ts";
import { argumentsOf } from "./tool-arguments.ts";
import type { ToolUse } from "./tool-use.ts";
import styles from "./tools-pane.module.css";

const FAILURES_AT_A_TIME = 5;

function Failures({ failures }: { failures: readonly TreeNode[] }): ReactElement {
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

function Definition({
  tool,
  reworded,
  isOwn,
}: {
  tool: ToolDefinition;
  reworded?: string;
  isOwn: boolean;
}): ReactElement {
  const args = argumentsOf(tool.parameters);
  return (
    <>
      <p className={styles.description}>{reworded ?? tool.description}</p>
      <p className={styles.note}>
        {isOwn && (tool.readOnly ? "Only reads." : "Makes changes.")}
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

interface ToolRowProps {
  name: string;
  /** Absent for a name that the model called and no tool has. */
  tool?: ToolDefinition;
  use?: ToolUse;
  isSelected: boolean;
  isOff?: boolean;
  /** The description that the user gave it in the settings. */
  reworded?: string;
  onRun?(tool: ToolDefinition): void;
  /** Given for a recorded agent's tool, of which Coppice knows only what the model is told. */
  breakpoint?: ReactElement;
}

export const ToolRow = memo(function ToolRow(props: ToolRowProps): ReactElement {
  const { name, tool, use, isSelected, isOff = false, reworded, onRun, breakpoint } = props;
  const [isOpen, toggle] = useDisclosure(`tool ${name}`);
  const row = useRef<HTMLLIElement>(null);
  const failures = use?.failures ?? [];
  return (
    <li ref={row} className={breakpoint && styles.withBreakpoint}>
      {breakpoint}
      <button
        type="button"
        className={styles.tool}
        aria-expanded={isOpen}
        data-selected={isSelected}
        data-off={isOff}
        onClick={() => {
          toggle();
          // The pane is short, so what has just unfolded would lie below its edge.
          requestAnimationFrame(() => row.current?.scrollIntoView({ block: "nearest" }));
        }}
      >
        {breakpoint ? null : !tool ? (
          <CircleHelp />
        ) : tool.readOnly ? (
          <Eye role="img" aria-label="Only reads" />
        ) : (
          <Pencil role="img" aria-label="Makes changes" />
        )}
        <code title={name}>{previewOf(name.replace(/^mcp__.+?__/, ""), 32)}</code>
        {isOff && <span className={styles.off}>off</span>}
        <span className="truncate">
          {tool ? !isOpen && (reworded ?? tool.description) : !breakpoint && "There is no such tool"}
        </span>
        {use && <span className={styles.calls}>{formatCount(use.calls, "call")}</span>}
        {troubleCountsOf(failures).map(({ text, tone }) => (
          <span key={text} className={styles.failed} data-tone={tone}>
            {text}
          </span>
        ))}
      </button>
      {isOpen && (
        <div className={styles.details}>
          {failures.length > 0 && <Failures failures={failures} />}
          {tool && <Definition tool={tool} reworded={reworded} isOwn={!breakpoint} />}
          {tool && onRun && (
            <Button icon={Play} aria-label={`Run ${name}…`} onClick={() => onRun(tool)}>
              Run…
            </Button>
          )}
        </div>
      )}
    </li>
  );
});
