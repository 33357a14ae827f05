import type { MachineState } from "@coppice/protocol";
import type { ReactElement } from "react";
import styles from "./machines.module.css";

export function StateMark({ state }: { state: MachineState }): ReactElement {
  return (
    <span className={styles.state} data-state={state}>
      <span>{state}</span>
    </span>
  );
}
