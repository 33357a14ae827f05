import type { Delegation } from "@coppice/protocol";
import { ArrowLeft, Bot, CircleStop } from "lucide-react";
import type { ReactElement } from "react";
import { IS_READER } from "../data/link.ts";
import { select, urlOfSession } from "../data/navigation.ts";
import { useCancelRun } from "../data/run-actions.ts";
import { useLiveRun } from "../data/session-context.ts";
import buttonStyles from "../ui/button.module.css";
import { Button } from "../ui/button.tsx";
import { Link } from "../ui/link.tsx";
import { PositionBar } from "./position-bar.tsx";

/** Stands in the place of the input in a sub-agent's session. */
export function SubagentBar({ sessionId, runId, toolCallId, agent }: Delegation): ReactElement {
  const liveRunId = useLiveRun((run) => run.runId);
  const cancel = useCancelRun();
  return (
    <PositionBar name="Sub-agent's session" icon={Bot} text={`Read-only: the work of ${agent ?? "a sub-agent"}`}>
      {liveRunId && !IS_READER && (
        <Button icon={CircleStop} disabled={cancel.isPending} onClick={() => cancel.mutate(liveRunId)}>
          Stop
        </Button>
      )}
      <Link
        className={buttonStyles.button}
        data-variant="primary"
        href={urlOfSession(sessionId)}
        onOpened={() => select({ runId, toolCallId })}
      >
        <ArrowLeft /> Back to the main agent
      </Link>
    </PositionBar>
  );
}
