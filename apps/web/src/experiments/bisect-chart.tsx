import type { Experiment } from "@coppice/protocol";
import type { ReactElement } from "react";
import { select, urlOfSession } from "../data/navigation.ts";
import buttonStyles from "../ui/button.module.css";
import { Link } from "../ui/link.tsx";
import styles from "./bisect-chart.module.css";
import { TrialMarks } from "./grades.tsx";
import type { Results } from "./queries.ts";

type Bisect = NonNullable<Experiment["bisect"]>;

/** The pass rate along a run: a row for each point that trials may go on from. */
export function BisectChart({ results, bisect }: { results: Results; bisect: Bisect }): ReactElement {
  const { cause, running } = results.experiment;
  const { sessionId, runId, points } = bisect;
  const causeIndex = points.findIndex(({ entryId }) => entryId === cause?.entryId);
  const rows = new Map(results.cases.map((row) => [row.id, row]));
  const linkTo = (entryId: string | null) => ({
    href: urlOfSession(sessionId, { viewedId: points.at(-1)?.entryId ?? undefined }),
    onOpened: () => select({ from: "tree", runId, entryId: entryId ?? undefined }),
  });
  return (
    <>
      <div>
        <Link
          className={buttonStyles.button}
          data-variant={cause ? "primary" : "plain"}
          {...linkTo(cause?.entryId ?? null)}
        >
          {cause ? `Go to step ${causeIndex}` : "Go to the run"}
        </Link>
      </div>
      <ol className={styles.chart} aria-label="Pass rate along the run">
        {points.map(({ caseId, entryId, preview, passed, total }, index) => {
          const trials = rows.get(caseId)?.cells[0]?.trials ?? [];
          const going = running.filter((each) => each.caseId === caseId);
          return (
            <li key={caseId} data-cause={index === causeIndex} data-tried={total > 0}>
              <Link className={styles.step} title={preview} {...linkTo(entryId)}>
                <strong>
                  {caseId}
                  {index === causeIndex && <em> · the cause</em>}
                </strong>
                <span className="truncate" dir="auto">
                  {preview}
                </span>
              </Link>
              <span className={styles.bar}>{total > 0 && <i style={{ width: `${(100 * passed) / total}%` }} />}</span>
              <span>
                {total
                  ? `${passed} of ${total} pass`
                  : trials.length
                    ? "not graded"
                    : going.length
                      ? "running"
                      : "not tried"}
              </span>
              <TrialMarks trials={trials} running={going} isFocusable />
            </li>
          );
        })}
      </ol>
    </>
  );
}
