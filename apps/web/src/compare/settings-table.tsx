import type { RunSummary } from "@coppice/protocol";
import type { ReactElement } from "react";
import { useDifferences } from "../chat/settings-difference.ts";
import styles from "./settings-table.module.css";

export function SettingsTable({ first, second }: { first: RunSummary; second: RunSummary }): ReactElement {
  const differences = useDifferences(first, second);
  if (!differences.length) return <p className={styles.settings}>Both ran with the same settings.</p>;
  return (
    <div className={styles.settings}>
      <table aria-label="Settings that differ">
        <thead>
          <tr>
            <th scope="col">Setting</th>
            <th scope="col">A</th>
            <th scope="col">B</th>
          </tr>
        </thead>
        <tbody>
          {differences.map(({ label, own, other }) => (
            <tr key={label}>
              <th scope="row">{label}</th>
              <td>{own}</td>
              <td>{other}</td>
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}
