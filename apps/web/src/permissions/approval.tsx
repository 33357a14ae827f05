import type { ReactElement } from "react";
import { useSession } from "../data/session-context.ts";
import { lazyModule } from "../ui/lazy-module.ts";

const useCard = lazyModule(() => import("./approval-card.tsx"));

/** The oldest approval that a run waits for, if any. It never takes the focus, so typing cannot answer it. */
export function Approval({ runId }: { runId: string }): ReactElement | null {
  const [ask, ...later] = useSession((state) => state.live.find((run) => run.runId === runId)?.asks) ?? [];
  const card = useCard();
  return ask && card ? <card.ApprovalCard key={ask.seq} ask={ask} more={later.length} /> : null;
}
