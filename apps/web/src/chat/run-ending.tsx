import type { RunSummary } from "@coppice/protocol";
import { CircleStop, Play, RotateCcw } from "lucide-react";
import { type ReactElement, use } from "react";
import { useRetryRun } from "../data/run-actions.ts";
import { ExpiredApproval } from "../permissions/expired-approval.tsx";
import { Button } from "../ui/button.tsx";
import { Notice } from "../ui/notice.tsx";
import { useIsBusy } from "./message-actions.ts";
import { ReadOnlyContext } from "./read-only.ts";

/** Why a run stopped short, and a way on if nothing follows it. */
export function RunEnding({ run, isLast }: { run: RunSummary; isLast: boolean }): ReactElement {
  const retry = useRetryRun();
  const hasFailed = run.status === "failed";
  const isBusy = useIsBusy();
  const isReadOnly = use(ReadOnlyContext);
  const action = isLast && !isReadOnly && (
    <Button icon={hasFailed ? RotateCcw : Play} disabled={isBusy} onClick={() => retry.mutate({ runId: run.runId })}>
      {hasFailed ? "Retry" : "Continue"}
    </Button>
  );
  if (hasFailed) {
    return (
      <Notice tone="danger" title="Failed." action={action}>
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
