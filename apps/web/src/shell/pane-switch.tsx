import type { ReactElement } from "react";
import { type PaneName, showPane, useNavigation } from "../data/navigation.ts";
import { ViewButtons } from "./main-view.tsx";
import styles from "./pane-switch.module.css";

const PANES: [PaneName, string][] = [
  ["tree", "Tree"],
  ["timeline", "Timeline"],
  ["tools", "Tools"],
];

/** Shown only in a window too narrow for all panes at once. */
export function PaneSwitch(): ReactElement {
  const shown = useNavigation((navigation) => navigation.pane);
  return (
    <nav className={styles.switch} aria-label="Panes">
      <ViewButtons />
      {PANES.map(([pane, label]) => (
        <button key={pane} type="button" aria-pressed={pane === shown} onClick={() => showPane(pane)}>
          {label}
        </button>
      ))}
    </nav>
  );
}
