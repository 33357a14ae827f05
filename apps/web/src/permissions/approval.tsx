import type { ReactElement } from "react";
import { IS_READER } from "../data/link.ts";
import { useSession } from "../data/session-context.ts";
import { lazyModule } from "../ui/lazy-module.ts";
import { Notice } from "../ui/notice.tsx";

function NotLoaded(): ReactElement {
  return (
    <Notice tone="danger">
      The run asks you something, but that could not be shown. Reload the page to answer it.
    </Notice>
  );
}

const useAsks = lazyModule(() => import("./asks.tsx").catch(() => ({ RunAsks: NotLoaded, SubagentAsks: () => null })));

/** The approvals and questions that a run waits for, if any. */
export function Approval({ runId }: { runId: string }): ReactElement | null {
  const isWaiting = useSession(({ live }) => live.some((run) => run.runId === runId && run.asks.length));
  const asks = useAsks();
  return isWaiting && asks && !IS_READER ? <asks.RunAsks runId={runId} /> : null;
}

/** What the sub-agent of one call waits for. */
export function SubagentApproval(props: { runId: string; via: string }): ReactElement | null {
  const asks = useAsks();
  return asks && !IS_READER ? <asks.SubagentAsks {...props} /> : null;
}
