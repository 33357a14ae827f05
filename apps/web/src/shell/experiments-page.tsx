import { ArrowLeft } from "lucide-react";
import type { ReactElement } from "react";
import { openExperiment } from "../data/navigation.ts";
import { openExperimentDialog } from "../data/overlays.ts";
import { ExperimentList } from "../experiments/experiment-list.tsx";
import { ExperimentView } from "../experiments/experiment-view.tsx";
import { IconButton } from "../ui/button.tsx";
import { useCommand } from "../ui/commands.ts";
import { HeaderBar } from "./header.tsx";
import styles from "./panes.module.css";
import { LostBanner } from "./panes.tsx";

/** Takes the place of a session's panes. With an empty id it lists the experiments. */
export function ExperimentsPage({ id }: { id: string }): ReactElement {
  useCommand({ id: "experiment.new", title: "New experiment", run: () => openExperimentDialog({ kind: "new" }) });
  return (
    <main className={styles.main}>
      <HeaderBar>
        {id && <IconButton icon={ArrowLeft} label="All experiments" onClick={() => openExperiment()} />}
        <h1>Experiments</h1>
      </HeaderBar>
      <LostBanner />
      {id ? <ExperimentView key={id} id={id} /> : <ExperimentList />}
    </main>
  );
}
