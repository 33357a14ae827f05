import type { SessionOverview } from "@coppice/protocol";
import { ArrowLeft } from "lucide-react";
import type { ReactElement } from "react";
import { IS_READER } from "../data/link.ts";
import buttonStyles from "../ui/button.module.css";
import { Link } from "../ui/link.tsx";
import styles from "./grades.module.css";
import { Grades } from "./grades.tsx";
import { urlToReturnTo } from "./place.ts";

const ENDINGS = { passed: "passed", failed: "failed", error: "could not be graded" };

/** Says that the open session is a trial, and how it was graded. */
export function TrialBar({ experimentId, grading }: NonNullable<SessionOverview["trial"]>): ReactElement {
  return (
    <section className={styles.bar} aria-label="Trial">
      <div>
        <strong>This is a trial of an experiment. It {grading ? ENDINGS[grading.outcome] : "has no grade yet"}.</strong>
        {!IS_READER && (
          <Link className={buttonStyles.button} data-variant="plain" href={urlToReturnTo(experimentId)}>
            <ArrowLeft /> Back to the experiment
          </Link>
        )}
      </div>
      {grading && <Grades grades={grading.grades} />}
    </section>
  );
}
