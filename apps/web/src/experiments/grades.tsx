import { type Grade, prosePreviewOf, type Trial, type TrialPlace } from "@coppice/protocol";
import { Check, TriangleAlert, X } from "lucide-react";
import type { ReactElement } from "react";
import { urlOfSession } from "../data/navigation.ts";
import { Link } from "../ui/link.tsx";
import { Spinner } from "../ui/spinner.tsx";
import styles from "./grades.module.css";

const ICONS = { passed: Check, failed: X, error: TriangleAlert };

export const OUTCOME_NAMES = { passed: "Passed", failed: "Failed", error: "Not graded" };

function OutcomeIcon({ outcome }: Pick<Trial, "outcome">): ReactElement {
  const Icon = ICONS[outcome];
  return <Icon className={styles.icon} data-outcome={outcome} role="img" aria-label={OUTCOME_NAMES[outcome]} />;
}

/** Why a trial did not pass, or else what it answered. */
export function gistOf({ grades, answer }: Trial): string {
  return grades.find(({ passed }) => !passed)?.reason ?? (prosePreviewOf(answer) || "No answer");
}

interface TrialMarksProps {
  trials: Trial[];
  running: TrialPlace[];
  /** Off in the grid, where they would add too many tab stops. The keyboard reaches them through their case. */
  isFocusable?: boolean;
}

/** A small square for each trial, which opens it. */
export function TrialMarks({ trials, running, isFocusable }: TrialMarksProps): ReactElement {
  const linkTo = ({ sessionId }: TrialPlace) => ({
    href: urlOfSession(sessionId),
    className: styles.mark,
    tabIndex: isFocusable ? 0 : -1,
  });
  return (
    <span className={styles.marks}>
      {trials.map((trial) => {
        const Icon = ICONS[trial.outcome];
        const label = `Trial ${trial.repeat}: ${OUTCOME_NAMES[trial.outcome]}`;
        return (
          <Link
            key={trial.sessionId}
            {...linkTo(trial)}
            data-outcome={trial.outcome}
            aria-label={label}
            title={`${label}. ${gistOf(trial)}`}
          >
            <Icon />
          </Link>
        );
      })}
      {running.map((trial) => (
        <Link key={trial.sessionId} {...linkTo(trial)} aria-label={`Trial ${trial.repeat}: Running`} title="Running">
          <Spinner />
        </Link>
      ))}
    </span>
  );
}

export function Grades({ grades }: { grades: Grade[] }): ReactElement {
  return (
    <ul className={styles.grades} aria-label="Grades">
      {grades.map(({ passed, isError, grader, reason }, index) => (
        <li key={index}>
          <OutcomeIcon outcome={isError ? "error" : passed ? "passed" : "failed"} />
          <p dir="auto">
            {grader && <code>{grader}</code>} {reason}
          </p>
        </li>
      ))}
    </ul>
  );
}
