import type { ReactElement } from "react";
import { Logo } from "../ui/logo.tsx";
import styles from "./welcome.module.css";

export function Welcome(): ReactElement {
  return (
    <div className={styles.welcome}>
      <Logo size={36} />
      <h2>Give the agent something to do</h2>
      <p>Every step shows as it happens. Click any of them in the tree to go back and try another way.</p>
    </div>
  );
}
