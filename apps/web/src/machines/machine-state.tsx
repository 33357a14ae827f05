import type { MachineState } from "@coppice/protocol";
import type { ReactElement } from "react";
import styles from "./machines.module.css";

/** The server's advice has its commands in backticks. */
export function Advice({ text }: { text: string }): ReactElement {
  return <>{text.split(/`([^`]+)`/).map((part, index) => (index % 2 ? <code key={index}>{part}</code> : part))}</>;
}

export function StateMark({ state }: { state: MachineState }): ReactElement {
  return (
    <span className={styles.state} data-state={state}>
      <span>{state}</span>
    </span>
  );
}
