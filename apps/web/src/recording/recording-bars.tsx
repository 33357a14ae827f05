import { pathTo, type TreeNode } from "@coppice/protocol";
import { type ReactElement, useEffect, useState } from "react";
import { useShallow } from "zustand/react/shallow";
import { closeView, select, useNavigation, viewNode } from "../data/navigation.ts";
import { titleOf } from "../data/node-text.ts";
import { useChangeRecording, useRecording } from "../data/recording-queries.ts";
import { useLiveRun, useNode, useSession, useSessionStore } from "../data/session-context.ts";
import { Button } from "../ui/button.tsx";
import { formatCount } from "../ui/format.ts";
import { HeldCard } from "./held-card.tsx";
import styles from "./recording.module.css";
import { tipOf, useLastRerun } from "./runs.ts";

function ReplayBar(): ReactElement | null {
  const { replayTo, offline } = useRecording().data ?? {};
  const node = useNode(replayTo);
  const change = useChangeRecording();
  if (!replayTo && !offline) return null;
  return (
    <section className={styles.bar} data-tone="warning" aria-label="Replay">
      <p>
        {replayTo && (
          <>
            The agent gets recorded replies up to <strong>{node ? titleOf(node) : replayTo}</strong>.{" "}
          </>
        )}
        {offline && "Offline: no request goes out."}
      </p>
      <Button disabled={change.isPending} onClick={() => change.mutate({ replayTo: null, offline: false })}>
        Turn off
      </Button>
    </section>
  );
}

function RerunBar(): ReactElement | null {
  const { state } = useSessionStore();
  const run = useLastRerun();
  const [dismissedId, dismiss] = useState<string>();
  const at = useNode(run?.rerun?.left?.at ?? run?.rerun?.lastId);
  if (!run?.rerun || run.runId === dismissedId) return null;
  const { replies, left } = run.rerun;
  function show({ id: entryId, runId }: TreeNode): void {
    const { tree, leafId } = state.getState();
    if (pathTo(tree.current.nodes, leafId ?? null).some(({ id }) => id === entryId)) closeView();
    else viewNode(entryId);
    select({ from: "tree", entryId, runId });
  }
  return (
    <section className={styles.bar} data-tone={run.status === "failed" && "warning"} aria-label="Last rerun">
      <p>
        <strong>Last rerun:</strong> {replies === 1 ? "1 reply" : `${replies} replies`} from the record.
        {left && ` Then it left the record. ${left.reason}`}
      </p>
      {at && <Button onClick={() => show(at)}>Show where</Button>}
      <Button variant="quiet" onClick={() => dismiss(run.runId)}>
        Dismiss
      </Button>
    </section>
  );
}

/** The chat stays with one run. The others are a click away. */
function OtherRunsBar(): ReactElement | null {
  const { state } = useSessionStore();
  const shownId = useLiveRun((run) => run.runId);
  const others = useSession(
    useShallow(({ live }) =>
      live
        .filter((run) => run.recorded?.role === "main" && !run.forkId && run.runId !== shownId)
        .map((run) => run.runId),
    ),
  );
  if (!others.length) return null;
  function showNext(): void {
    const runIds = state.getState().live.map(({ runId }) => runId);
    const next = others.find((runId) => runIds.indexOf(runId) > runIds.indexOf(shownId ?? "")) ?? others[0];
    const tipId = tipOf(state.getState(), next ?? "");
    if (tipId) viewNode(tipId);
  }
  return (
    <section className={styles.bar} aria-label="Other runs">
      <p>{formatCount(others.length, "other run")} going on</p>
      <Button onClick={showNext}>Watch</Button>
    </section>
  );
}

/** Whoever views the end of a run that is going on, such as a sub-agent's, stays at its end. */
function useFollowViewedRun(): void {
  const { state } = useSessionStore();
  useEffect(
    () =>
      state.subscribe((now, before) => {
        const { viewedId, view } = useNavigation.getState();
        const run = viewedId && view === "chat" && before.live.find(({ tipId }) => tipId === viewedId);
        const tipId = run && tipOf(now, run.runId);
        if (tipId && tipId !== viewedId) viewNode(tipId, true);
      }),
    [state],
  );
}

/** What stands between a recording's chat and its input. */
export function RecordingBars(): ReactElement {
  const held = useSession(useShallow(({ live }) => live.filter((run) => run.heldId)));
  useFollowViewedRun();
  return (
    <>
      <ReplayBar />
      <RerunBar />
      <OtherRunsBar />
      {held.map(({ runId, heldId = "" }) => (
        <HeldCard key={heldId} runId={runId} heldId={heldId} />
      ))}
    </>
  );
}
