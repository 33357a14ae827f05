import { Hand } from "lucide-react";
import type { ReactElement } from "react";
import { flushSync } from "react-dom";
import type { Ask } from "../data/live-run.ts";
import { closeView, select, showPane } from "../data/navigation.ts";
import { useSession } from "../data/session-context.ts";
import { Button } from "../ui/button.tsx";
import { useCommand } from "../ui/commands.ts";
import { Notice } from "../ui/notice.tsx";
import { ApprovalCard } from "./approval-card.tsx";
import { QuestionCard } from "./question-card.tsx";

function useAsks(runId: string): readonly Ask[] {
  return useSession((state) => state.live.find((run) => run.runId === runId)?.asks) ?? [];
}

function idOf({ runId, seq }: Ask): string {
  return `ask-${runId}-${seq}`;
}

/** The oldest of these. It never takes the focus, so typing cannot answer it. */
function Card({ asks: [ask, ...later] }: { asks: readonly Ask[] }): ReactElement | null {
  if (!ask) return null;
  const id = idOf(ask);
  if (ask.type === "question") return <QuestionCard key={id} id={id} ask={ask} />;
  return <ApprovalCard key={id} id={id} ask={ask} more={later.length} />;
}

function goTo(ask: Ask): void {
  const card = (): HTMLElement | null => document.getElementById(idOf(ask));
  flushSync(() => showPane("chat"));
  card()?.focus();
  if (card()) return;
  // A sub-agent's card is in its step, which is not drawn while it is far out of view.
  flushSync(() => {
    closeView();
    select({ runId: ask.runId, toolCallId: ask.via });
  });
  requestAnimationFrame(() => requestAnimationFrame(() => card()?.focus()));
}

/** What a run waits for: its own approval or question, and a way to those of its sub-agents. */
export function RunAsks({ runId }: { runId: string }): ReactElement | null {
  const asks = useAsks(runId);
  const own = asks.filter(({ via }) => !via);
  const first = own[0] ?? asks[0];
  const run = (): void => first && goTo(first);
  useCommand({
    id: `approval.${runId}`,
    title: "Go to the call that waits for you",
    shortcut: "g w",
    enabled: first !== undefined,
    run,
  });
  if (!first?.via) return <Card asks={own} />;
  const count = new Set(asks.map(({ via }) => via)).size;
  return (
    <Notice tone="warning" icon={Hand} action={<Button onClick={run}>Show</Button>}>
      {count > 1 ? `${count} sub-agents wait` : "A sub-agent waits"} for you.
    </Notice>
  );
}

/** What the sub-agent of one call waits for. */
export function SubagentAsks({ runId, via }: { runId: string; via: string }): ReactElement {
  return <Card asks={useAsks(runId).filter((ask) => ask.via === via)} />;
}
