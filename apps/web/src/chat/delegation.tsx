import {
  addUsage,
  type ChildRun,
  mainArgumentOf,
  NO_USAGE,
  type OutlineEvent,
  prosePreviewOf,
  textOf,
} from "@coppice/protocol";
import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { ArrowUpRight, Bot, CircleStop, RotateCcw } from "lucide-react";
import { type ReactElement, use } from "react";
import { client, hasStatus } from "../data/api.ts";
import { IS_READER } from "../data/link.ts";
import { urlOfSession } from "../data/navigation.ts";
import { useCancelRun, useRetryRun } from "../data/run-actions.ts";
import { useSession } from "../data/session-context.ts";
import { SubagentApproval } from "../permissions/approval.tsx";
import buttonStyles from "../ui/button.module.css";
import { Button } from "../ui/button.tsx";
import { formatCost, formatCount, formatUsage } from "../ui/format.ts";
import { Link } from "../ui/link.tsx";
import type { CallOutcome } from "./chat-rows.ts";
import styles from "./delegation.module.css";
import { ReadOnlyContext, useIsBusy } from "./message-actions.ts";

const POLL_MS = 1000;

/** Polled, since a stream for each of eight sub-agents would take more connections than a browser allows. */
function useChildOutline(id: string, isLive: boolean): { events?: readonly OutlineEvent[]; isMissing: boolean } {
  const { data, error } = useQuery({
    queryKey: ["child outline", id, isLive],
    queryFn: ({ signal }) => client.call("runOutline", { id, signal }),
    placeholderData: keepPreviousData,
    refetchInterval: isLive && POLL_MS,
  });
  // Of all exports, only a bundle brings a session's sub-agents.
  return { events: data?.events, isMissing: !isLive && hasStatus(error, 404) };
}

function activityIn(events: readonly OutlineEvent[]): string {
  const ended = new Set(events.flatMap((event) => (event.type === "tool_execution_end" ? event.toolCallId : [])));
  const call = events
    .filter((event) => event.type === "tool_execution_start")
    .findLast((e) => !ended.has(e.toolCallId));
  return call ? `${call.toolName} ${mainArgumentOf({ arguments: call.args })}` : "Thinking…";
}

interface DelegationProps {
  toolCallId: string;
  child: ChildRun;
  /** The run that makes, or made, the call. */
  runId: string;
  isLive: boolean;
  outcome: CallOutcome | undefined;
  /** The entry above its result, from which a retry branches. */
  parentId: string | null | undefined;
  showsAnswer: boolean;
}

/** What a call of `delegate` shows of its sub-agent. */
export function Delegation(props: DelegationProps): ReactElement {
  const { toolCallId, child, runId, isLive, outcome, parentId } = props;
  const { childRunId, childSessionId, agent } = child;
  const { events, isMissing } = useChildOutline(childRunId, isLive);
  const isWaiting = useSession(({ live }) => live.some(({ asks }) => asks.some(({ via }) => via === toolCallId)));
  const cancel = useCancelRun();
  const retry = useRetryRun();
  const isBusy = useIsBusy();
  const isReadOnly = use(ReadOnlyContext);
  const steps = events?.filter(({ type }) => type === "tool_execution_end").length;
  const spent = events?.flatMap((event) => ("usage" in event && event.usage) || []).reduce(addUsage, NO_USAGE);
  const usage = outcome?.details?.subagent?.usage ?? spent ?? NO_USAGE;
  const tokens = usage.input + usage.output;
  const facts = [
    isMissing && "its steps are not here",
    steps !== undefined && formatCount(steps, "step"),
    tokens > 0 && (usage.cost === undefined ? formatCount(tokens, "token") : formatCost(usage.cost)),
  ];
  return (
    <section className={styles.delegation} aria-label={`Sub-agent ${agent ?? ""}`.trim()}>
      <div className={styles.line}>
        <Bot />
        <strong className="truncate">{agent ?? "Sub-agent"}</strong>
        <span className={styles.facts} title={formatUsage(usage)}>
          {facts.filter(Boolean).join(" · ")}
        </span>
        <code className="truncate">{isLive && !isWaiting && activityIn(events ?? [])}</code>
        <div className={styles.actions}>
          {isLive && !IS_READER && (
            <Button
              variant="quiet"
              icon={CircleStop}
              aria-label="Stop this sub-agent"
              disabled={cancel.isPending}
              onClick={() => cancel.mutate(childRunId)}
            >
              <span>Stop</span>
            </Button>
          )}
          {!isLive && !isReadOnly && !isMissing && (
            <Button
              variant="quiet"
              icon={RotateCcw}
              aria-label="Retry this sub-agent"
              title="Do this task again, on a new branch"
              disabled={isBusy}
              onClick={() => retry.mutate({ runId: childRunId, parentId })}
            >
              <span>Retry</span>
            </Button>
          )}
          {!isMissing && (
            <Link className={buttonStyles.button} data-variant="quiet" href={urlOfSession(childSessionId)}>
              <ArrowUpRight /> <span>Open</span>
            </Link>
          )}
        </div>
      </div>
      {outcome && props.showsAnswer && (
        <p className={styles.answer} dir="auto" data-failed={outcome.isError}>
          {outcome.isError ? textOf(outcome) : prosePreviewOf(textOf(outcome))}
        </p>
      )}
      {isWaiting && <SubagentApproval runId={runId} via={toolCallId} />}
    </section>
  );
}
