import { isOver, type RunSummary } from "@coppice/protocol";
import { Check, CircleStop, Clock, Hand, Minus, X } from "lucide-react";
import { type ReactElement, useState } from "react";
import { BranchReader } from "../chat/branch-reader.tsx";
import { useDifferences } from "../chat/settings-difference.ts";
import { IS_READER } from "../data/link.ts";
import { useCancelRun } from "../data/run-actions.ts";
import { ForkContext, useForkTipId, useIsRunning, useSession } from "../data/session-context.ts";
import { Approval } from "../permissions/approval.tsx";
import { Button } from "../ui/button.tsx";
import { useCommand } from "../ui/commands.ts";
import letterStyles from "../ui/letter.module.css";
import { Spinner } from "../ui/spinner.tsx";
import { ForkFacts } from "./fork-facts.tsx";
import { useForkView } from "./fork-view.ts";
import styles from "./forks.module.css";

const STATES = {
  queued: { text: "Queued", icon: Clock },
  running: { text: "Running", icon: Spinner },
  waiting: { text: "Waiting for you", icon: Hand },
  passed: { text: "Check passed", icon: Check },
  checkFailed: { text: "Check failed", icon: X },
  completed: { text: "Done", icon: Check },
  failed: { text: "Failed", icon: X },
  cancelled: { text: "Stopped", icon: Minus },
  interrupted: { text: "Interrupted", icon: Minus },
};

export function ForkState({ run, isBrief }: { run: RunSummary; isBrief?: boolean }): ReactElement {
  const { runId, status, check } = run;
  const isWaiting = useSession(({ live }) => live.some((each) => each.runId === runId && each.asks.length));
  const verdict = status === "completed" && check && (check.exitCode ? "checkFailed" : "passed");
  const state = isOver(status) ? verdict || status : status === "queued" ? status : isWaiting ? "waiting" : "running";
  const { text, icon: Icon } = STATES[state];
  return (
    <span className={styles.state} data-state={state} {...(isBrief && { role: "img", "aria-label": text })}>
      <Icon />
      {!isBrief && text}
    </span>
  );
}

interface ForkColumnProps {
  number: number;
  run: RunSummary;
  /** A fork with a different system prompt, to compare this one's with. */
  other: RunSummary | undefined;
  check: string | undefined;
  isChosen: boolean;
  isPicking: boolean;
  onPick(run: RunSummary): void;
}

export function ForkColumn({ number, run, other, check, isChosen, isPicking, onPick }: ForkColumnProps): ReactElement {
  const { runId, parentId, leafId, model } = run;
  const hasEnded = isOver(run.status);
  const tipId = useForkTipId(runId) ?? leafId;
  const isEmpty = leafId === parentId;
  const isCurrent = useSession((state) => state.leafId === leafId) && !isEmpty;
  const isRunning = useIsRunning();
  const cancel = useCancelRun();
  const prompt = useDifferences(run, other).find(({ name }) => name === "systemPrompt");
  const [followsEnd] = useState({});
  const choose = (): void => useForkView.setState({ chosenRunId: runId });
  const canPick = hasEnded && !isRunning && !isPicking && !isEmpty;
  useCommand({ id: `forks.pick${number}`, title: `Pick fork ${number}`, enabled: canPick, run: () => onPick(run) });
  return (
    <section
      className={styles.column}
      aria-label={`Fork ${number}`}
      data-chosen={isChosen}
      onPointerDown={choose}
      onFocus={choose}
    >
      <div className={styles.title}>
        <span className={letterStyles.letter}>{number}</span>
        <h3 className="truncate" title={model}>
          {model}
        </h3>
        {isCurrent && <small>now</small>}
        <ForkState run={run} />
      </div>
      {prompt && (
        <p className={styles.difference} title={run.settings.systemPrompt}>
          <span>{prompt.label}</span> {prompt.own}
        </p>
      )}
      <div className={styles.transcript}>
        <ForkContext value={runId}>
          <BranchReader leafId={tipId} fromId={parentId} followsEnd={followsEnd} />
        </ForkContext>
        <div className={styles.approval}>
          <Approval runId={runId} />
        </div>
      </div>
      <div className={styles.foot}>
        {hasEnded && <ForkFacts number={number} run={run} command={check} />}
        {IS_READER ? null : hasEnded ? (
          <Button
            variant={run.check?.exitCode === 0 ? "primary" : "plain"}
            disabled={!canPick}
            title={isRunning ? "Wait for the others, or stop them" : "Go on from this fork, with its files"}
            onClick={() => onPick(run)}
          >
            Pick fork {number}
          </Button>
        ) : (
          <Button icon={CircleStop} disabled={cancel.isPending} onClick={() => cancel.mutate(runId)}>
            Stop
          </Button>
        )}
      </div>
    </section>
  );
}
