import type { Experiment } from "@coppice/protocol";
import { useMutation } from "@tanstack/react-query";
import { Download, ListChecks, RotateCcw, Square, Trash2 } from "lucide-react";
import { type ReactElement, useState } from "react";
import { client, keys, refresh, SHOWS_OWN_ERROR } from "../data/api.ts";
import { openUrl } from "../data/navigation.ts";
import { openExperimentDialog } from "../data/overlays.ts";
import buttonStyles from "../ui/button.module.css";
import { Button, IconButton } from "../ui/button.tsx";
import { useCommand } from "../ui/commands.ts";
import { FormDialog } from "../ui/dialog.tsx";
import { formatCount } from "../ui/format.ts";
import { RegradeDialog } from "./regrade-dialog.tsx";
import styles from "./view.module.css";

function DeleteDialog({ experiment, onClose }: { experiment: Experiment; onClose(): void }): ReactElement {
  const remove = useMutation({
    meta: SHOWS_OWN_ERROR,
    async mutationFn() {
      await client.call("deleteExperiment", { id: experiment.experimentId });
      openUrl("/experiments", true);
    },
  });
  return (
    <FormDialog
      title="Delete experiment?"
      action="Delete"
      isDangerous
      state={remove}
      onSubmit={remove.mutate}
      onClose={onClose}
    >
      <p>
        <strong>{experiment.name}</strong> will be deleted for good, with its{" "}
        {formatCount(experiment.finished, "trial")}. The sessions that its cases came from stay.
      </p>
    </FormDialog>
  );
}

export function Actions({ experiment }: { experiment: Experiment }): ReactElement {
  const { experimentId: id, status, bisect, finished, variants } = experiment;
  const [isDeleting, setIsDeleting] = useState(false);
  const fetchSpec = () => client.call("experimentSpec", { id });
  const stop = useMutation({
    mutationFn: () => client.call("cancelExperiment", { id }),
    onSuccess: () => refresh(keys.experiment(id)),
  });
  const again = useMutation({
    mutationFn: fetchSpec,
    onSuccess: (spec) => openExperimentDialog({ kind: "new", spec }),
  });
  const regrade = useMutation({ mutationFn: fetchSpec });
  const isRunning = status === "running";
  const isOver = !isRunning && !bisect;
  // Only `coppice eval` can run the user's own agent.
  const runsHere = isOver && !variants.some(({ settings }) => settings.external);
  useCommand({ id: "experiment.stop", title: "Stop this experiment", enabled: isRunning, run: stop.mutate });
  useCommand({ id: "experiment.again", title: "Run this experiment again", enabled: runsHere, run: again.mutate });

  return (
    <div className={styles.actions}>
      {isRunning && (
        <Button icon={Square} onClick={() => stop.mutate()}>
          {stop.isPending ? "Stopping…" : "Stop"}
        </Button>
      )}
      {runsHere && (
        <Button icon={RotateCcw} onClick={() => again.mutate()}>
          Run again
        </Button>
      )}
      {isOver && finished > 0 && (
        <Button icon={ListChecks} onClick={() => regrade.mutate()}>
          Change graders
        </Button>
      )}
      {!bisect && (
        <a className={buttonStyles.button} data-variant="plain" href={client.url("experimentSuite", { id })} download>
          <Download /> Save as a file
        </a>
      )}
      <IconButton icon={Trash2} label="Delete experiment" onClick={() => setIsDeleting(true)} />
      {regrade.data && <RegradeDialog id={id} spec={regrade.data} onClose={regrade.reset} />}
      {isDeleting && <DeleteDialog experiment={experiment} onClose={() => setIsDeleting(false)} />}
    </div>
  );
}
