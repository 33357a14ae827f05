import { BisectRequest, DEFAULT_SAMPLES, type Grader, pathTo } from "@coppice/protocol";
import { Sparkles } from "lucide-react";
import { type ReactElement, useState } from "react";
import { client } from "../data/api.ts";
import { openExperiment } from "../data/navigation.ts";
import { useSession } from "../data/session-context.ts";
import { useTree } from "../data/session-queries.ts";
import { Button } from "../ui/button.tsx";
import { formatCount } from "../ui/format.ts";
import { numberIn } from "./draft.ts";
import { EXAMPLE_BISECT } from "./examples.ts";
import styles from "./form.module.css";
import { BLANK_GRADER, GradersEditor } from "./graders-editor.tsx";
import { CheckedDialog, Input } from "./problems.tsx";

export function BisectDialog({ runId, onClose }: { runId: string; onClose(): void }): ReactElement {
  const [graders, setGraders] = useState<Grader[]>([BLANK_GRADER]);
  const [samples, setSamples] = useState(String(DEFAULT_SAMPLES));
  const [maxCost, setMaxCost] = useState("");
  const run = useSession(({ runs }) => runs.current.get(runId));
  const { nodes } = useTree().tree.current;
  const leafId = run?.leafId ?? [...nodes.values()].findLast((node) => node.runId === runId)?.id;
  const path = pathTo(nodes, leafId ?? null);
  const task = path.slice(
    Math.max(
      0,
      path.findLastIndex(({ kind }) => kind === "user"),
    ),
  );
  const steps = task.filter(({ kind }) => kind === "toolCalls").length;
  const trials = 1 + (numberIn(samples) ?? DEFAULT_SAMPLES) * (1 + Math.ceil(Math.log2(steps + 1)));

  async function start(): Promise<void> {
    const body = BisectRequest.parse({ graders, samples: numberIn(samples), maxCost: numberIn(maxCost) });
    const { experimentId } = await client.call("bisectRun", { id: runId, body });
    onClose();
    openExperiment(experimentId);
  }

  return (
    <CheckedDialog
      title="Bisect this run"
      action="Find the step"
      fields={Object.keys(BisectRequest.shape)}
      onSubmit={start}
      onClose={onClose}
    >
      <p className={styles.lead}>
        Finds the step that spoiled the run. It goes on from some of its steps, each with that step's files, and sees
        from where it still ends well.
      </p>
      <GradersEditor hint="What the run should have done." graders={graders} onChange={setGraders} />
      <div className={styles.numbers}>
        <Input
          field="samples"
          label="Trials from each step"
          inputMode="numeric"
          value={samples}
          onChange={setSamples}
        />
        <Input
          field="maxCost"
          label="Stop at US$"
          inputMode="decimal"
          placeholder="No limit"
          value={maxCost}
          onChange={setMaxCost}
        />
      </div>
      <div className={styles.lead}>
        <p className={styles.count} role="status">
          {trials > 1 && `${formatCount(steps, "step")}, so about ${formatCount(Math.round(trials), "trial")}`}
        </p>
        {run?.model === "demo" && /price the order|订单总价/i.test(task[0]?.preview ?? "") && (
          <Button variant="quiet" icon={Sparkles} onClick={() => setGraders(EXAMPLE_BISECT)}>
            Fill in the example
          </Button>
        )}
      </div>
    </CheckedDialog>
  );
}
