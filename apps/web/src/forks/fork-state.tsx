import { isOver, type RunSummary } from "@coppice/protocol";
import { Check, Hand, Minus, X } from "lucide-react";
import type { ReactElement } from "react";
import { useSession } from "../data/session-context.ts";
import { Spinner } from "../ui/spinner.tsx";
import styles from "./forks.module.css";

const STATES = {
  running: { text: "Running", icon: Spinner },
  waiting: { text: "Waiting for you", icon: Hand },
  passed: { text: "Check passed", icon: Check },
  refuted: { text: "Check failed", icon: X },
  completed: { text: "Done", icon: Check },
  failed: { text: "Failed", icon: X },
  cancelled: { text: "Stopped", icon: Minus },
  interrupted: { text: "Interrupted", icon: Minus },
};

export function ForkState({ run, isBrief }: { run: RunSummary; isBrief?: boolean }): ReactElement {
  const { runId, status, check } = run;
  const isWaiting = useSession(({ live }) => live.some((each) => each.runId === runId && each.ask));
  const verdict = status === "completed" && check && (check.exitCode ? "refuted" : "passed");
  const state = isOver(status) ? verdict || status : isWaiting ? "waiting" : "running";
  const { text, icon: Icon } = STATES[state];
  return (
    <span className={styles.state} data-state={state} {...(isBrief && { role: "img", "aria-label": text })}>
      <Icon />
      {!isBrief && text}
    </span>
  );
}
