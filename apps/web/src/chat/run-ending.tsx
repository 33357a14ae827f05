import type { RunSummary } from "@coppice/protocol";
import { CircleStop, Footprints, KeyRound, Lightbulb, Play, RotateCcw } from "lucide-react";
import { type ReactElement, type ReactNode, use } from "react";
import { bisectRun, explainRun, showOverlay } from "../data/overlays.ts";
import { useResends } from "../data/recording.ts";
import { useRetryRun } from "../data/run-actions.ts";
import { useIsAdministrator } from "../data/server-queries.ts";
import { useSession } from "../data/session-context.ts";
import { useOutlineFetch } from "../data/session-queries.ts";
import { SETTING_LABELS, type SettingName } from "../data/settings-form.ts";
import { Button } from "../ui/button.tsx";
import { Notice } from "../ui/notice.tsx";
import { ReadOnlyContext, useIsBusy } from "./message-actions.ts";

const LIMITS: Record<string, SettingName> = {
  max_turns: "maxTurns",
  max_run_tokens: "maxRunTokens",
  max_cost: "maxCost",
};

/** Says so if a run that was interrupted had a question open. */
function ExpiredApproval({ runId }: { runId: string }): ReactNode {
  useOutlineFetch(runId);
  const last = useSession(({ outlines }) =>
    outlines.current.get(runId)?.findLast((event) => event.type === "tool_permission"),
  );
  return last?.action === "ask" && ` The request to allow ${last.toolName} has expired, and the call did not run.`;
}

/** Why a run ended early, with Retry or Continue if nothing follows it. */
export function RunEnding({ run, isLast }: { run: RunSummary; isLast: boolean }): ReactElement {
  const isAdministrator = useIsAdministrator();
  const retry = useRetryRun();
  const limit = LIMITS[run.error?.code ?? ""];
  const hasFailed = run.status === "failed" && !limit;
  const resends = useResends();
  const isBusy = useIsBusy();
  const isReadOnly = use(ReadOnlyContext);
  const action = isLast && !isReadOnly && (
    <Button icon={hasFailed ? RotateCcw : Play} disabled={isBusy} onClick={() => retry.mutate({ runId: run.runId })}>
      {resends ? "Ask the model" : hasFailed ? "Retry" : "Continue"}
    </Button>
  );
  const hasSteps = useSession(({ tree }) =>
    ["toolCalls", "toolResult"].includes(tree.current.nodes.get(run.leafId ?? "")?.kind ?? ""),
  );
  const bisectButton = hasSteps && !isReadOnly && !run.recorded && (
    <Button icon={Footprints} title="Find the step that spoiled this run" onClick={() => bisectRun(run.runId)}>
      Bisect
    </Button>
  );
  // A provider's error already says all there is to know, so no explanation is offered.
  const explainButton = !isReadOnly && run.leafId && run.error?.code !== "provider_error" && (
    <Button icon={Lightbulb} disabled={isBusy} onClick={() => explainRun(run.runId)}>
      Explain
    </Button>
  );
  if (limit) {
    const label = SETTING_LABELS[limit];
    return (
      <Notice
        tone="warning"
        title={`${label}.`}
        action={
          <>
            {explainButton}
            {bisectButton}
            {action}
          </>
        }
      >
        {run.error?.message.replace(limit, `the ${label.toLowerCase()}`)}
      </Notice>
    );
  }
  if (run.error?.code === "nothing_to_compact") return <Notice>{run.error.message}</Notice>;
  if (run.error?.code === "cost_limit")
    return (
      <Notice tone="warning" title="Stopped." action={action}>
        {run.error.message}
      </Notice>
    );
  if (hasFailed) {
    // A wrong key or address fails again however often it is retried.
    const settingsButton = action && isAdministrator && run.error?.code === "provider_error" && (
      <Button icon={KeyRound} onClick={() => showOverlay("connect")}>
        Provider settings
      </Button>
    );
    return (
      <Notice
        tone="danger"
        title="Failed."
        action={
          <>
            {explainButton}
            {settingsButton || bisectButton}
            {action}
          </>
        }
      >
        {run.error?.message}
      </Notice>
    );
  }
  if (run.status === "cancelled") return <Notice icon={CircleStop} title="Stopped." action={action} />;
  return (
    <Notice tone="warning" title="Interrupted." action={action}>
      The server went down during this run.
      <ExpiredApproval runId={run.runId} />
    </Notice>
  );
}
