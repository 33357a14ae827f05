import { CircleStop } from "lucide-react";
import type { ReactElement } from "react";
import { useCancelRun } from "../data/run-actions.ts";
import { useSessionStore } from "../data/session-context.ts";
import { Button } from "../ui/button.tsx";

export function StopAll(): ReactElement {
  const { state } = useSessionStore();
  const cancel = useCancelRun();
  function stop(): void {
    for (const { runId } of state.getState().live) cancel.mutate(runId);
  }
  return (
    <Button icon={CircleStop} disabled={cancel.isPending} onClick={stop}>
      Stop all
    </Button>
  );
}
