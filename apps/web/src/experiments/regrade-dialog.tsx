import { type Grader, type NewExperiment, RegradeRequest } from "@coppice/protocol";
import { type ReactElement, useState } from "react";
import { client, keys, refresh } from "../data/api.ts";
import { formatCount } from "../ui/format.ts";
import styles from "./form.module.css";
import { GradersEditor } from "./graders-editor.tsx";
import { CheckedDialog } from "./problems.tsx";

/** With more cases than this, the graders must be edited in a file. */
const MOST_CASES = 50;

interface RegradeDialogProps {
  id: string;
  spec: NewExperiment;
  onClose(): void;
}

export function RegradeDialog({ id, spec, onClose }: RegradeDialogProps): ReactElement {
  const [graders, setGraders] = useState(spec.graders ?? []);
  const [changed, setChanged] = useState(new Map<string, Grader[]>());
  const graded = spec.cases.filter((each) => each.graders?.length);

  async function regrade(): Promise<void> {
    const body = RegradeRequest.parse({ graders, caseGraders: Object.fromEntries(changed) });
    await client.call("regradeExperiment", { id, body });
    await refresh(keys.experiment(id));
    onClose();
  }

  return (
    <CheckedDialog
      title="Change graders"
      action="Grade again"
      fields={["graders", "caseGraders"]}
      onSubmit={regrade}
      onClose={onClose}
    >
      <p className={styles.lead}>
        The finished trials are graded again, with their answers and files. No new one runs.
      </p>
      <GradersEditor legend="Graders of every case" graders={graders} onChange={setGraders} />
      {graded.length > 0 && (
        <details className={styles.own} open={graded.length === 1}>
          <summary>Graders of single cases ({graded.length.toLocaleString("en")})</summary>
          {graded.slice(0, MOST_CASES).map(({ id: caseId = "", text, graders: own = [] }) => (
            <GradersEditor
              key={caseId}
              legend={`Case ${caseId}${text && text !== caseId ? `: ${text.slice(0, 100)}` : ""}`}
              field={`caseGraders.${caseId}`}
              graders={changed.get(caseId) ?? own}
              onChange={(next) => setChanged(new Map(changed).set(caseId, next))}
            />
          ))}
          {graded.length > MOST_CASES && (
            <p className={styles.hint}>
              Those of {formatCount(graded.length - MOST_CASES, "more case")} stay as they are.
            </p>
          )}
        </details>
      )}
    </CheckedDialog>
  );
}
