import type { CaseRow, Experiment, Trial } from "@coppice/protocol";
import { useQuery } from "@tanstack/react-query";
import type { ReactElement } from "react";
import { client, keys } from "../data/api.ts";
import { urlOfSession } from "../data/navigation.ts";
import { Button } from "../ui/button.tsx";
import dialogStyles from "../ui/dialog.module.css";
import { Dialog } from "../ui/dialog.tsx";
import { formatCost, formatDuration } from "../ui/format.ts";
import { Link } from "../ui/link.tsx";
import styles from "./grades.module.css";
import { Grades, OUTCOME_NAMES } from "./grades.tsx";

function TrialCard({ trial }: { trial: Trial }): ReactElement {
  const { sessionId, repeat, outcome, durationMs, usage, answer, grades } = trial;
  return (
    <li className={styles.trial}>
      <div>
        <Link href={urlOfSession(sessionId)}>
          Trial {repeat}: {OUTCOME_NAMES[outcome]}
        </Link>
        {formatDuration(durationMs)}
        {usage.cost !== undefined && ` · ${formatCost(usage.cost)}`}
      </div>
      {answer && <blockquote dir="auto">{answer}</blockquote>}
      <Grades grades={grades} />
    </li>
  );
}

interface CaseDialogProps {
  experiment: Experiment;
  /** As the grid has it, which may be without some trials. */
  row: CaseRow;
  onClose(): void;
}

/** Every trial of a case, with its answer and its grades. */
export function CaseDialog({
  experiment: { experimentId: id, variants },
  row,
  onClose,
}: CaseDialogProps): ReactElement {
  const { data } = useQuery({
    queryKey: [...keys.experiment(id), "case", row.id],
    queryFn: ({ signal }) => client.call("experimentCases", { id, query: { caseId: row.id }, signal }),
    gcTime: 0,
  });
  const { cells } = data?.cases[0] ?? row;
  return (
    <Dialog title={`Case ${row.id}`} isWide onClose={onClose}>
      <p dir="auto">{row.preview}</p>
      {variants.map(({ name }, column) => (
        <section key={name} className={styles.variant} aria-label={name}>
          <h3>{name}</h3>
          <ol>
            {cells[column]?.trials.map((trial) => (
              <TrialCard key={trial.sessionId} trial={trial} />
            ))}
          </ol>
          {!cells[column]?.trials.length && <p>No trial has finished.</p>}
        </section>
      ))}
      <div className={dialogStyles.actions}>
        <Button onClick={onClose}>Close</Button>
      </div>
    </Dialog>
  );
}
