import { type Grader, type KeptCase, NewKeptCase } from "@coppice/protocol";
import { type ReactElement, useState } from "react";
import { client } from "../data/api.ts";
import { useServerInfo } from "../data/server-queries.ts";
import { Button } from "../ui/button.tsx";
import dialogStyles from "../ui/dialog.module.css";
import { Dialog } from "../ui/dialog.tsx";
import { AgentSuite } from "./agent-suite.tsx";
import type { EntryCases, Start } from "./entry-case.ts";
import styles from "./form.module.css";
import { BLANK_GRADER, GradersEditor } from "./graders-editor.tsx";
import { CheckedDialog, Input } from "./problems.tsx";

interface KeepDialogProps extends EntryCases {
  onTry(start: Start, kept: KeptCase): void;
  onClose(): void;
}

export function KeepDialog({
  starts,
  isRecorded,
  agentTask,
  onTry,
  onClose,
}: KeepDialogProps): ReactElement | undefined {
  const [start, setStart] = useState(starts[0]);
  const [name, setName] = useState<string>();
  const [graders, setGraders] = useState<Grader[]>([BLANK_GRADER]);
  const [kept, setKept] = useState<KeptCase>();
  // A variant's command works in a folder of the server, which no user may.
  const task = useServerInfo()?.caller === "administrator" ? agentTask : undefined;
  if (!start) return undefined;
  const testCase = { ...start.testCase, name: name ?? start.testCase.name };

  async function keep(): Promise<void> {
    const isUntouched = graders.length === 1 && graders[0] === BLANK_GRADER;
    setKept(
      await client.call("keepCase", { body: NewKeptCase.parse({ ...testCase, graders: isUntouched ? [] : graders }) }),
    );
  }

  if (kept)
    return (
      <Dialog title="The case is kept" isWide={!!task} onClose={onClose}>
        <div className={dialogStyles.form}>
          <p>
            Every new experiment offers <strong>{kept.name}</strong>, for as long as this session is there.
          </p>
          {task && <AgentSuite task={task} kept={kept} />}
          <div className={dialogStyles.actions}>
            <Button onClick={onClose}>Close</Button>
            <Button variant="primary" data-takes-focus onClick={() => onTry(start, kept)}>
              Try it against a changed prompt
            </Button>
          </div>
        </div>
      </Dialog>
    );
  return (
    <CheckedDialog
      title="Keep as a test case"
      action="Keep"
      fields={["name", "graders"]}
      onSubmit={keep}
      onClose={onClose}
    >
      <Input field="name" label="Name" value={testCase.name} onChange={setName} data-takes-focus />
      <fieldset className={styles.group}>
        <legend>What is tried again</legend>
        {starts.map((each) => (
          <div key={each.label} className={styles.choice}>
            <label>
              <input type="radio" name="start" checked={each === start} onChange={() => setStart(each)} />
              <span className="truncate">{each.label}</span>
            </label>
          </div>
        ))}
        <p className={styles.hint}>
          {isRecorded
            ? "A trial on this page sends that one request again, and runs none of the agent's tools."
            : "A trial starts with the messages and the files as they were there."}
        </p>
      </fieldset>
      <GradersEditor hint="What a good run does. Optional." graders={graders} onChange={setGraders} />
    </CheckedDialog>
  );
}
