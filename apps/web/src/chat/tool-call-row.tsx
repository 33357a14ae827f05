import { mainArgumentOf, previewOf, type ToolCall, type ToolResultMessage, textOf } from "@coppice/protocol";
import { Ban, Check, ChevronRight, Minus, X } from "lucide-react";
import type { ReactElement } from "react";
import { select, useNavigation } from "../data/navigation.ts";
import { useLiveRun } from "../data/session-context.ts";
import { useDisclosure } from "../ui/disclosure.ts";
import { formatDuration } from "../ui/format.ts";
import { Spinner } from "../ui/spinner.tsx";
import type { Entry } from "./chat-rows.ts";
import styles from "./tool-call-row.module.css";

const STATES = {
  running: { Icon: Spinner, label: "running" },
  done: { Icon: Check, label: "done" },
  failed: { Icon: X, label: "failed" },
  blocked: { Icon: Ban, label: "blocked" },
  stopped: { Icon: Minus, label: "stopped" },
  unanswered: { Icon: Minus, label: "no result" },
};

function stateOf({ isError, failure }: Pick<ToolResultMessage, "isError" | "failure">): keyof typeof STATES {
  if (!isError) return "done";
  return failure === "blocked" ? "blocked" : failure === "cancelled" ? "stopped" : "failed";
}

function argumentsText({ arguments: args, rawArguments }: ToolCall): string {
  const lines = Object.entries(args).map(
    ([name, value]) => `${name}: ${typeof value === "string" ? value : JSON.stringify(value)}`,
  );
  return rawArguments ?? lines.join("\n");
}

interface ToolCallRowProps {
  call: ToolCall;
  result?: Entry<ToolResultMessage>;
  /** The run that made the call. */
  runId: string | undefined;
}

export function ToolCallRow({ call, result, runId }: ToolCallRowProps): ReactElement {
  const live = useLiveRun((run) => (result ? undefined : run.calls.get(call.id)));
  const isRunLive = useLiveRun((run) => run.runId === runId);
  const [isOpen, toggle] = useDisclosure(`call ${call.id}`);
  const isSelected = useNavigation(
    ({ selection }) => selection?.toolCallId === call.id || (result !== undefined && selection?.entryId === result.id),
  );
  const outcome = result?.message ?? (live?.end && { ...live.end, ...live.end.result });
  const state = outcome ? stateOf(outcome) : isRunLive ? "running" : "unanswered";
  const { Icon, label } = STATES[state];
  const output = outcome ? textOf(outcome) : live?.output;
  const args = isOpen && argumentsText(call);
  const durationMs = result?.message.durationMs;

  return (
    <div className={styles.call} data-state={state} data-selected={isSelected}>
      <button
        type="button"
        className={styles.summary}
        aria-expanded={isOpen}
        onClick={() => {
          toggle();
          select({ from: "chat", toolCallId: call.id, entryId: result?.id, runId });
        }}
      >
        <span className={styles.state} role="img" aria-label={label}>
          <Icon />
        </span>
        <code className={styles.name}>{call.name}</code>
        <code className={`${styles.argument} truncate`}>{mainArgumentOf(call)}</code>
        <span className={`${styles.outcome} truncate`}>
          {state === "unanswered" ? label : outcome?.isError && previewOf(output ?? "")}
        </span>
        {durationMs !== undefined && <span className={styles.time}>{formatDuration(durationMs)}</span>}
        <ChevronRight className={styles.chevron} />
      </button>
      {args && <pre className={styles.detail}>{args}</pre>}
      {isOpen && output !== undefined && <pre className={styles.detail}>{output || "No text."}</pre>}
    </div>
  );
}
